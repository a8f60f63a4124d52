import { MAKEFILES, parseMakefile } from './definitions/makefile'
import type { Folder } from './detect-checks-folder'
import { REWRITES, SHIPS } from './detect-checks-scripts'

export type IsInstalled = (program: string) => boolean

interface Toolchain {
  /** Any of these makes a folder a project of this kind. */
  manifest: RegExp
  /** Run at the top, it also checks the projects of its kind below. */
  reachesDown: boolean
  checks(folder: Folder, isInstalled: IsInstalled): string[]
}

/** Where `build` is not ignored, the output goes to a folder that ignores itself, so that no agent commits it. */
const CMAKE_FOLDER = '.cmake-check'

const SHELL_WORDS = /^(cd|if|then|else|elif|fi|for|while|do|done|case|esac|set|export|source|command|exec|exit)$/

export const TOOLCHAINS: Toolchain[] = [
  { manifest: /^Cargo\.toml$/, reachesDown: true, checks: ({ names }) => when(names.has('Cargo.toml'), 'cargo test') },
  {
    manifest: /^go\.mod$/,
    reachesDown: false,
    checks: ({ names }) => when(names.has('go.mod'), 'go vet ./...', 'go test ./...'),
  },
  {
    manifest: /^(pyproject\.toml|setup\.(py|cfg)|requirements\.txt|(tox|pytest)\.ini)$/,
    reachesDown: true,
    checks: pythonChecks,
  },
  { manifest: /^(pom\.xml|build\.gradle(\.kts)?)$/, reachesDown: true, checks: javaChecks },
  { manifest: /^Gemfile$/, reachesDown: false, checks: rubyChecks },
  { manifest: /^mix\.exs$/, reachesDown: true, checks: ({ names }) => when(names.has('mix.exs'), 'mix test') },
  { manifest: /^Package\.swift$/, reachesDown: false, checks: swiftChecks },
  { manifest: /\.slnx?$/, reachesDown: true, checks: dotnetChecks },
  { manifest: /^composer\.json$/, reachesDown: false, checks: phpChecks },
]

/** Other ecosystems keep a CMakeLists.txt for an extension that they build themselves, so this one is tried last. */
export const CMAKE: Toolchain = { manifest: /^CMakeLists\.txt$/, reachesDown: true, checks: cmakeChecks }

function when(condition: boolean, ...commands: string[]): string[] {
  return condition ? commands : []
}

function pythonChecks({ names, read, list }: Folder, isInstalled: IsInstalled): string[] {
  const configured = ['pyproject.toml', 'setup.cfg', 'tox.ini'].some((file) =>
    /^\[(?:tool[.:])?pytest/m.test(read(file) ?? ''),
  )
  const tops = ['tests', 'test'].filter((dir) => names.has(dir))
  const folders = tops.flatMap((top) => [
    top,
    ...list(top).flatMap((name) => (name.includes('.') ? [] : `${top}/${name}`)),
  ])
  const hasTests = [...names, ...folders.flatMap((dir) => list(dir))].some((name) =>
    /^(?:test_.*|.*_test|conftest)\.py$/.test(name),
  )
  const hasPytest = configured || hasTests || names.has('pytest.ini')
  const inVenv = (program: string): string | undefined =>
    ['.venv', 'venv']
      .filter((dir) => names.has(dir) && list(`${dir}/bin`).includes(program))
      .map((dir) => `${dir}/bin/${program}`)[0]
  const manager = ['uv', 'poetry'].find((tool) => names.has(`${tool}.lock`) && isInstalled(tool))
  const inProject = (program: string): string | undefined => (manager ? `${manager} run ${program}` : inVenv(program))

  const pytest = hasPytest && inProject('pytest')
  if (pytest) return [pytest]
  const hasTox =
    names.has('tox.toml') || /^\[(?:tox|testenv|tool\.tox)\b/m.test(`${read('tox.ini')}\n${read('pyproject.toml')}`)
  // One interpreter: the whole matrix names some that few machines have.
  if (hasTox && (!hasPytest || inVenv('tox') || isInstalled('tox'))) return [`${inVenv('tox') ?? 'tox'} -e py`]
  if (hasPytest) return ['pytest']
  return when(names.has('manage.py'), `${inProject('python') ?? 'python3'} manage.py test`)
}

function javaChecks({ names }: Folder): string[] {
  const launcher = (wrapper: string, tool: string): string => (names.has(wrapper) ? `./${wrapper}` : tool)
  if (names.has('pom.xml')) return [`${launcher('mvnw', 'mvn')} -B test`]
  return names.has('build.gradle') || names.has('build.gradle.kts') ? [`${launcher('gradlew', 'gradle')} test`] : []
}

function rubyChecks({ names, read }: Folder): string[] {
  const bundle = names.has('Gemfile') ? 'bundle exec ' : ''
  if (names.has('.rspec') || (names.has('spec') && read('Gemfile')?.includes('rspec'))) return [`${bundle}rspec`]
  return names.has('Rakefile') && names.has('test') ? [`${bundle}rake test`] : []
}

function swiftChecks({ names }: Folder): string[] {
  return when(names.has('Package.swift'), names.has('Tests') ? 'swift test' : 'swift build')
}

function dotnetChecks({ names }: Folder): string[] {
  return when([...names].filter((name) => /\.slnx?$/.test(name)).length === 1, 'dotnet build', 'dotnet test --no-build')
}

function phpChecks({ names }: Folder): string[] {
  return when(names.has('phpunit.xml') || names.has('phpunit.xml.dist'), 'vendor/bin/phpunit')
}

function cmakeChecks({ read, list, ignores }: Folder): string[] {
  const text = read('CMakeLists.txt') ?? ''
  if (!/^\s*project\s*\(/im.test(text)) return []
  const dir = ignores('build') ? 'build' : CMAKE_FOLDER
  const hide = when(dir === CMAKE_FOLDER, `mkdir -p ${dir}`, `echo '*' > ${dir}/.gitignore`)
  const hasTests =
    /\b(?:enable_testing\s*\(|include\s*\(\s*CTest\b)/i.test(text) || list(dir).includes('CTestTestfile.cmake')
  // One command, so that tests never run on the programs of an earlier build.
  const steps = [
    ...hide,
    `cmake -S . -B ${dir}`,
    `cmake --build ${dir}`,
    ...when(hasTests, `ctest --test-dir ${dir} --output-on-failure`),
  ]
  return [steps.join(' && ')]
}

/**
 * A Makefile or a justfile usually wraps the tools above, so a recipe is taken only for a job that none of them does.
 * `text` is the file's, if a recipe was taken.
 */
export function recipeChecks(
  { names, read }: Folder,
  found: string[],
  isInstalled: IsInstalled,
): { commands: string[]; text: string } {
  const makefile = MAKEFILES.map(read).find((text) => text !== null) ?? ''
  const justfile = read([...names].find((name) => /^\.?justfile$/i.test(name)) ?? '') ?? ''
  const runners = [
    { name: 'make', recipes: new Map([...parseMakefile(makefile)].map(([name, { recipe }]) => [name, recipe])) },
    { name: 'just', recipes: parseJustfile(justfile) },
  ]
  const isUsable = (recipe: string, line: string): boolean => {
    // A linter is optional, and one that the user lacks would keep all work from being verified.
    const program = recipe === 'lint' ? /^\s*@?([a-z][\w-]*)(\s|$)/.exec(line)?.[1] : undefined
    if (program && !SHELL_WORDS.test(program) && !isInstalled(program)) return false
    return !REWRITES.test(line) && !(recipe === 'build' && SHIPS.test(line))
  }
  const pick = (done: boolean, candidates: string[]): string[] => {
    const usable = runners.flatMap(({ name, recipes }) =>
      candidates
        .filter((recipe) => recipes.get(recipe)?.every((line) => isUsable(recipe, line)))
        .map((recipe) => `${name} ${recipe}`),
    )
    return done ? [] : usable.slice(0, 1)
  }
  const does = (job: RegExp): boolean => found.some((command) => job.test(command))
  const commands = [
    ...pick(does(/lint/), ['lint']),
    ...pick(found.length > 0, ['build']),
    ...pick(does(/test|rspec|unit|tox/), ['test', 'check']),
  ]
  return { commands, text: commands.length > 0 ? `${makefile}\n${justfile}` : '' }
}

/** The recipes that need no argument, with their lines. */
function parseJustfile(text: string): Map<string, string[]> {
  const recipes = new Map<string, string[]>()
  let lines: string[] = []
  for (const line of text.replace(/^\uFEFF/, '').split(/\r?\n/)) {
    if (/^\s|^$/.test(line)) {
      lines.push(line)
      continue
    }
    lines = []
    const [, name, parameters = ''] = /^@?([\w-]+)([^:]*):(?!=)/.exec(line.replace(/"[^"]*"|'[^']*'/g, '""')) ?? []
    const optional = (parameters.match(/\S+/g) ?? []).every((word) => word.startsWith('*') || word.includes('='))
    if (name && optional) recipes.set(name, lines)
  }
  return recipes
}
