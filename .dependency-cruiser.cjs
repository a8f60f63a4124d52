const INDEPENDENT = 'plans|agents|sandbox|terminal|git|storage'

const forbid = (name, comment, from, to) => ({ name, comment, severity: 'error', from, to })

/** @type {import('dependency-cruiser').IConfiguration} */
module.exports = {
  forbidden: [
    forbid('no-cycles', 'No module may depend on itself.', {}, { circular: true }),
    forbid(
      'resolvable',
      'Every import leads somewhere.',
      {},
      { couldNotResolve: true, pathNot: '\\?(raw|inline|url)$' },
    ),
    forbid(
      'independent-modules',
      'These know nothing of each other; the engine joins them.',
      { path: `^src/main/(${INDEPENDENT})/` },
      { path: '^src/main/', pathNot: '^src/main/($1|process)/' },
    ),
    forbid(
      'process-is-a-leaf',
      'Every module may use process, so it uses none of them.',
      { path: '^src/main/process/' },
      { path: '^src/main/', pathNot: '^src/main/process/' },
    ),
    forbid(
      'pure-loop',
      'The loop only decides; the engine acts.',
      { path: '^src/main/loop/' },
      { pathNot: '^src/(main/loop|shared)/', dependencyTypesNot: ['type-only'] },
    ),
    forbid(
      'shared-stands-alone',
      'Both sides import shared, so it imports neither.',
      { path: '^src/shared/' },
      { path: '^(src|electron)/', pathNot: '^src/shared/' },
    ),
    forbid(
      'renderer-imports-only-shared',
      'The page reaches the engine through the contract alone.',
      { path: '^src/renderer/' },
      { path: '^(src|electron)/', pathNot: '^src/(renderer|shared)/' },
    ),
    forbid(
      'no-node-in-the-page',
      'These run in a browser.',
      { path: '^src/(renderer|shared)/' },
      { dependencyTypes: ['core'] },
    ),
    forbid(
      'engine-has-no-front-end',
      'The app, the command and the page use the engine, never the reverse.',
      { path: '^src/main/' },
      { path: '^(electron|src/cli|src/renderer)/' },
    ),
    forbid(
      'electron-stays-in-its-folder',
      'Everything under src runs without Electron.',
      { path: '^src/' },
      { path: '^electron/|node_modules/electron/' },
    ),
    forbid(
      'no-page-code-outside',
      'The page is built on its own.',
      { path: '^(electron|src/cli)/' },
      { path: '^src/renderer/' },
    ),
    forbid('no-test-code', 'The product does not import its tests.', {}, { path: '^test/' }),
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    exclude: { path: '\\.test\\.tsx?$' },
    tsConfig: { fileName: 'tsconfig.base.json' },
    enhancedResolveOptions: {
      exportsFields: ['exports'],
      conditionNames: ['import', 'require', 'node', 'default'],
      mainFields: ['module', 'main'],
    },
  },
}
