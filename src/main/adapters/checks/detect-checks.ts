import { MAKEFILES, parseMakefile } from './definitions/makefile'
import { parseManifest, scriptsOf } from './manifest'

/** Paths are relative to the project folder. */
export interface ProjectFiles {
  read(file: string): string | null
  list(dir: string): string[]
}

const LOCKFILES = { 'pnpm-lock.yaml': 'pnpm', 'yarn.lock': 'yarn', 'bun.lock': 'bun', 'bun.lockb': 'bun' }

/** Quick checks come first. Of each row, the first script that is safe to run unattended is taken. */
const SCRIPT_NAMES = [
  ['typecheck', 'type-check', 'check-types', 'check:types', 'types:check', 'test:types', 'types', 'tsc'],
  ['lint', 'lint:check', 'check:lint', 'lint:ci', 'eslint'],
  ['format:check', 'check:format', 'format-check', 'check-format', 'fmt:check', 'prettier:check', 'format', 'fmt'],
  ['test', 'test:unit', 'test:ci', 'test:run', 'unit'],
]
const PLAYWRIGHT_NAMES = ['test:e2e', 'e2e', 'test:playwright', 'playwright']

const REWRITES = /\s(?:--write|--fix|--apply|--update\w*|--update-snapshots|-u)(?![\w-]|=false)|\bprettier\b.*\s-w\b/
const WAITS =
  /\s(?:--watch|--watchAll|--ui|--headed|--debug)(?![\w-]|[= ]false)|\b(?:nodemon|vitest (?:watch|dev)|cypress open)\b|\b(?:tsc|mocha|vitest)\b.*\s-w\b/
const ONLY_COMPARES = /\s(?:--check|-c|--list-different|-l|check|ci)(?![\w-])/
const SCRIPT_CHARS = 4000

export function detectChecks(files: ProjectFiles): string[] {
  const names = new Set(files.list('.'))
  const found = [
    ...packageChecks(files, names),
    ...(names.has('Cargo.toml') ? ['cargo test'] : []),
    ...(names.has('go.mod') ? ['go vet ./...', 'go test ./...'] : []),
    ...pythonChecks(files, names),
    ...javaChecks(names),
    ...rubyChecks(files, names),
  ]
  return [...found, ...makeChecks(files, found)]
}

function packageChecks(files: ProjectFiles, names: Set<string>): string[] {
  const manifest = files.read('package.json')
  const scripts = scriptsOf(manifest)
  const declared = /^(npm|pnpm|yarn|bun)@/.exec(String(parseManifest(manifest).packageManager))?.[1]
  const manager = declared ?? Object.entries(LOCKFILES).find(([file]) => names.has(file))?.[1] ?? 'npm'

  const isSafe = (name: string): boolean => {
    const text = textWithCallees(name, scripts)
    if (!text.trim() || text.includes('no test specified') || REWRITES.test(text) || WAITS.test(text)) return false
    return !['format', 'fmt'].includes(name) || ONLY_COMPARES.test(text)
  }
  const runsPlaywright = (name: string): boolean => textWithCallees(name, scripts).includes('playwright test')

  const chosen = SCRIPT_NAMES.flatMap((row) => row.find(isSafe) ?? [])
  if (!chosen.some(runsPlaywright)) {
    const candidates = [...PLAYWRIGHT_NAMES, ...scripts.keys()].filter((name) => /^\w[\w:.-]*$/.test(name))
    chosen.push(...candidates.filter((name) => runsPlaywright(name) && isSafe(name)).slice(0, 1))
  }
  // `bun test` is Bun's own runner, not the script.
  return chosen.map((name) => (name === 'test' && manager !== 'bun' ? `${manager} test` : `${manager} run ${name}`))
}

function textWithCallees(name: string, scripts: Map<string, string>): string {
  const reached = new Set([name])
  const texts = []
  for (const script of reached) {
    const text = (scripts.get(script) ?? '').slice(0, SCRIPT_CHARS)
    texts.push(text)
    for (const call of text.matchAll(/\b(?:npm|pnpm|yarn|bun) (?:run )?([\w:.-]+)/g)) reached.add(call[1] ?? '')
  }
  return texts.join('\n')
}

function pythonChecks(files: ProjectFiles, names: Set<string>): string[] {
  const configured = ['pyproject.toml', 'setup.cfg', 'tox.ini'].some((file) =>
    /^\[(?:tool[.:])?pytest/m.test(files.read(file) ?? ''),
  )
  const tops = ['tests', 'test'].filter((dir) => names.has(dir))
  const folders = tops.flatMap((top) => [
    top,
    ...files.list(top).flatMap((name) => (name.includes('.') ? [] : `${top}/${name}`)),
  ])
  const hasTests = [...names, ...folders.flatMap((dir) => files.list(dir))].some((name) =>
    /^(?:test_.*|.*_test|conftest)\.py$/.test(name),
  )
  if (!configured && !hasTests && !names.has('pytest.ini')) return []
  if (names.has('uv.lock')) return ['uv run pytest']
  if (names.has('poetry.lock')) return ['poetry run pytest']
  const venv = ['.venv', 'venv'].find((dir) => names.has(dir) && files.list(`${dir}/bin`).includes('pytest'))
  return [venv ? `${venv}/bin/pytest` : 'pytest']
}

function javaChecks(names: Set<string>): string[] {
  const launcher = (wrapper: string, tool: string): string => (names.has(wrapper) ? `./${wrapper}` : tool)
  if (names.has('pom.xml')) return [`${launcher('mvnw', 'mvn')} -B test`]
  return names.has('build.gradle') || names.has('build.gradle.kts') ? [`${launcher('gradlew', 'gradle')} test`] : []
}

function rubyChecks(files: ProjectFiles, names: Set<string>): string[] {
  const bundle = names.has('Gemfile') ? 'bundle exec ' : ''
  if (names.has('.rspec') || (names.has('spec') && files.read('Gemfile')?.includes('rspec'))) return [`${bundle}rspec`]
  return names.has('Rakefile') && names.has('test') ? [`${bundle}rake test`] : []
}

/** A Makefile usually wraps the tools above, so a target is taken only for a job that none of them does. */
function makeChecks(files: ProjectFiles, found: string[]): string[] {
  const targets = parseMakefile(MAKEFILES.map((file) => files.read(file)).find((text) => text !== null) ?? '')
  const pick = (job: RegExp, candidates: string[]): string[] => {
    if (found.some((command) => job.test(command))) return []
    const target = candidates.find((name) => targets.get(name)?.recipe.every((line) => !REWRITES.test(line)))
    return target ? [`make ${target}`] : []
  }
  return [...pick(/lint/, ['lint']), ...pick(/test|rspec|unit/, ['test', 'check'])]
}
