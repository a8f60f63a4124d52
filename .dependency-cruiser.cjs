const LAYERS = ['api', 'features', 'engine', 'adapters', 'rules']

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
    ...LAYERS.slice(1).map((layer, index) =>
      forbid(
        `${layer}-imports-point-down`,
        `The layers are ${LAYERS.join(', ')}. Each may import only those after it.`,
        { path: `^src/main/${layer}/` },
        { path: `^src/main/(${LAYERS.slice(0, index + 1).join('|')})/` },
      ),
    ),
    forbid(
      'engine-has-one-surface',
      'Others reach the engine through its index.',
      { pathNot: '^src/main/engine/' },
      { path: '^src/main/engine/', pathNot: '^src/main/engine/index\\.ts$' },
    ),
    forbid(
      'independent-adapters',
      'Adapters know nothing of each other, except that all may use process. The engine joins them.',
      { path: '^src/main/adapters/([^/]+)/' },
      { path: '^src/main/adapters/', pathNot: '^src/main/adapters/($1|process)/' },
    ),
    forbid(
      'pure-rules',
      'The rules only decide; the engine acts.',
      { path: '^src/main/rules/' },
      { pathNot: '^src/(main/rules|shared)/|node_modules/zod/' },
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
