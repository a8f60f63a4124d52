import { posix } from 'node:path'
import type { Language } from '../languages'
import type { Invocation } from './expand'

/** What an option, or a setting of a configuration file, does to the choice of tests. */
export type Effect = 'include' | 'exclude' | 'only-named' | 'not-named' | 'config' | 'value'

export interface Runner {
  name: string
  language: Language
  /** Matches the start of its command line. */
  command: RegExp
  /** Its options that take a value. */
  options: Record<string, Effect>
  /** What a bare argument does. */
  operand: Effect
  /** An option that keeps it from running all tests, or from failing. */
  dodge?: RegExp
  configs: string[]
  /** It also runs files whose names do not say that they are tests. */
  takesFolders?: boolean
}

const options = (effects: Partial<Record<Effect, string>>): Record<string, Effect> =>
  Object.fromEntries(
    Object.entries(effects).flatMap(([effect, names]) => names.split(' ').map((name) => [name, effect as Effect])),
  )
const scripts = (...stems: string[]): string[] =>
  stems.flatMap((stem) => ['ts', 'mts', 'js', 'mjs', 'cjs', 'json'].map((extension) => `${stem}.${extension}`))

const RUNNERS: Runner[] = [
  {
    name: 'vitest',
    language: 'javascript',
    command: /^vitest(?: run)?/,
    options: options({
      include: '--dir',
      exclude: '--exclude',
      'only-named': '-t --testNamePattern',
      config: '-c --config',
      value: '--project --reporter --environment --pool --root -r --mode --outputFile',
    }),
    operand: 'include',
    dodge: /^(?:list|related|--changed|--shard)/,
    configs: scripts('vitest.config', 'vite.config'),
  },
  {
    name: 'jest',
    language: 'javascript',
    command: /^(?:jest|react-scripts test|node (?:-\S+ )*\S*\/jest(?:\.js)?)/,
    options: options({
      include: '--testPathPattern --testPathPatterns --testMatch --roots',
      exclude: '--testPathIgnorePatterns --modulePathIgnorePatterns',
      'only-named': '-t --testNamePattern',
      config: '-c --config',
      value: '--reporters --env --coverageDirectory --coverageReporters --selectProjects --outputFile',
    }),
    operand: 'include',
    dodge: /^(?:--listTests|--onlyChanged|-o$|--changedSince|--findRelatedTests|--shard|--testFailureExitCode=0)/,
    configs: [...scripts('jest.config'), 'package.json'],
  },
  {
    name: 'playwright',
    language: 'javascript',
    command: /^playwright test/,
    options: options({
      'only-named': '-g --grep',
      'not-named': '--grep-invert',
      config: '-c --config',
      value: '--project --reporter --output --trace',
    }),
    operand: 'include',
    dodge: /^(?:--list$|--only-changed|--last-failed|--shard)/,
    configs: scripts('playwright.config'),
  },
  {
    name: 'mocha',
    language: 'javascript',
    command: /^_?mocha/,
    options: options({
      include: '--spec',
      exclude: '--ignore --exclude',
      'only-named': '-g --grep -f --fgrep',
      config: '--config',
      value: '-r --require -R --reporter -u --ui --import --loader --extension --file',
    }),
    operand: 'include',
    dodge: /^--(?:dry-run|pass-on-failing-test-suite)/,
    configs: [...scripts('.mocharc'), 'package.json'],
    takesFolders: true,
  },
  {
    name: 'node',
    language: 'javascript',
    command: /^(?:node|tsx)(?=(?: \S+){0,8} --test(?: |$))/,
    options: options({
      'only-named': '--test-name-pattern',
      'not-named': '--test-skip-pattern',
      value: '--import -r --require --loader --test-reporter --test-reporter-destination --env-file',
    }),
    operand: 'include',
    dodge: /^--test-(?:only|shard)/,
    configs: [],
    takesFolders: true,
  },
  {
    name: 'other',
    language: 'javascript',
    command: /^(?:ava|tap|uvu|jasmine|bun test|deno test)/,
    options: options({ 'only-named': '-t -m --match --filter', value: '-r --preload --reporter' }),
    operand: 'include',
    configs: [],
    takesFolders: true,
  },
  {
    name: 'pytest',
    language: 'python',
    command: /^py\.?test/,
    options: options({
      exclude: '--ignore --ignore-glob',
      'only-named': '-k -m',
      'not-named': '--deselect',
      config: '-c',
      value:
        '-p -n -W -o -r --cov --cov-report --cov-config --tb --junitxml --rootdir --dist --color --import-mode --log-level',
    }),
    operand: 'include',
    dodge: /^--(?:collect-only|co|lf|last-failed|setup-only|setup-plan)$/,
    configs: ['pytest.ini', 'pyproject.toml', 'tox.ini', 'setup.cfg', 'conftest.py', 'tests/conftest.py'],
  },
  {
    name: 'unittest',
    language: 'python',
    command: /^unittest(?: discover)?/,
    options: options({ include: '-s -p', 'only-named': '-k', value: '-t' }),
    operand: 'include',
    configs: [],
  },
  {
    name: 'go',
    language: 'go',
    command: /^(?:go test|gotestsum)/,
    options: options({
      'only-named': '-run',
      'not-named': '-skip',
      value: '-tags -coverprofile -covermode -coverpkg -ldflags -mod -shuffle -bench --format',
    }),
    operand: 'include',
    dodge: /^-(?:list|c$|n$|short$|count=0$)/,
    configs: [],
  },
  {
    name: 'cargo',
    language: 'rust',
    command: /^cargo (?:\+\S+ )?(?:test|nextest run)/,
    options: options({
      'only-named': '--test -p --package -E',
      'not-named': '--skip --exclude',
      value: '--features -F --target --profile --manifest-path --color',
    }),
    operand: 'only-named',
    dodge: /^--(?:no-run|list|doc|lib|bins|ignored)$/,
    configs: ['Cargo.toml'],
  },
  {
    name: 'maven',
    language: 'java',
    command: /^mvnw?(?:\.cmd)?(?=.* (?:test|verify|package|install)(?: |$))/,
    options: options({ 'only-named': '-Dtest -Dgroups -pl', 'not-named': '-DexcludedGroups' }),
    operand: 'value',
    dodge: /^(?:-D(?:skipTests|maven\.test\.skip|maven\.test\.failure\.ignore)(?:=true)?|-fn|--fail-never)$/,
    configs: ['pom.xml', '.mvn/maven.config'],
  },
  {
    name: 'gradle',
    language: 'java',
    command: /^gradlew?(?:\.bat)?(?=.*[ :](?:test|check|build)(?: |$))/,
    options: options({ 'only-named': '--tests', value: '-x --exclude-task' }),
    operand: 'value',
    dodge: /^(?:(?:-x|--exclude-task)=:?test|--dry-run|-m)$/,
    configs: ['build.gradle', 'build.gradle.kts'],
  },
  {
    name: 'rspec',
    language: 'ruby',
    command: /^rspec/,
    options: options({
      include: '-P --pattern',
      exclude: '--exclude-pattern',
      'only-named': '-e --example -t --tag',
      value: '-r --require -f --format -o --out --order -I',
    }),
    operand: 'include',
    dodge: /^--(?:dry-run|only-failures|failure-exit-code=0)$/,
    configs: ['.rspec'],
  },
  {
    name: 'rake',
    language: 'ruby',
    command: /^(?:rake|rails) (?:test|spec)/,
    options: options({ include: 'TEST', 'only-named': '-n --name', 'not-named': '-e --exclude' }),
    operand: 'include',
    configs: ['Rakefile'],
  },
]

/** Programs that are known, and known not to run tests. */
export const NOT_TESTS =
  /^(?:tsc|vue-tsc|eslint|prettier|biome|ruff|mypy|black|flake8|vite|next|webpack|rollup|esbuild|rimraf|rubocop|go|cargo|mvnw?|gradlew?|pip3?|install|ci|false|test|\[)$/

export interface Rule {
  effect: Effect | 'dodge'
  value: string
  /** The configuration file that holds it; null on a command line. */
  file: string | null
}

/** The runner that an invocation starts: the words that name it, and its arguments. */
export function runnerOf({ words }: Invocation): { runner: Runner; head: string[]; args: string[] } | undefined {
  const line = [posix.basename(words[0] ?? ''), ...words.slice(1, 40)].join(' ').slice(0, 2000)
  for (const runner of RUNNERS) {
    const head = runner.command.exec(line)?.[0]
    if (head === undefined || (line[head.length] ?? ' ') !== ' ') continue
    const count = head.split(' ').length
    return { runner, head: words.slice(0, count), args: words.slice(count) }
  }
  return undefined
}

/** Each argument with the words that spell it. */
export function readArguments(runner: Runner, args: string[]): (Rule & { words: string[] })[] {
  const rules = []
  for (let index = 0; index < args.length; index++) {
    const word = args[index] ?? ''
    const [name = '', attached] = word.split(/=(.*)/s)
    const known = Object.hasOwn(runner.options, name) ? runner.options[name] : undefined
    // The value of an option that is not listed is most often a number or a duration.
    const takesNext =
      attached === undefined &&
      (known !== undefined ||
        (word.startsWith('-') && /^(?:\d[\d.]*[a-z%]{0,2}|true|false)$/.test(args[index + 1] ?? '')))
    const next = takesNext && !args[index + 1]?.startsWith('-') ? args[++index] : undefined
    const words = next === undefined ? [word] : [word, next]
    const isDodge = runner.dodge?.test(words.join('=')) || /^--(?:help|version)$|^-h$/.test(word)
    const effect = known ?? (word.startsWith('-') || word.includes('$') ? 'value' : runner.operand)
    const value = isDodge ? words.join(' ') : known ? (attached ?? next ?? '') : word
    rules.push({ effect: isDodge ? ('dodge' as const) : effect, value, file: null, words })
  }
  return rules
}
