import { posix } from 'node:path'
import { parseManifest, recordOf, tomlOf } from '../manifest'
import { parse } from '../source/parse'
import { nameOf } from '../source/shapes'
import type { SyntaxNode } from '../source/syntax'
import { codeOf, stringsIn } from '../source/tokens'
import { cargoSettings, gradleSettings, mavenSettings, rakeSettings, type Setting } from './build-files'
import { readArguments, type Rule, type Runner } from './runners'
import { stepsOf } from './shell'

const SCRIPT_KEYS = new Map<string, Rule['effect']>([
  ...['include', 'testMatch', 'testRegex', 'testDir', 'roots', 'spec'].map((key) => [key, 'include'] as const),
  ...['exclude', 'ignore', 'testIgnore', 'testPathIgnorePatterns', 'modulePathIgnorePatterns'].map(
    (key) => [key, 'exclude'] as const,
  ),
  ...['testNamePattern', 'grep'].map((key) => [key, 'only-named'] as const),
  ['grepInvert', 'not-named'],
  ...['setupFiles', 'setupFilesAfterEnv', 'globalSetup', 'require'].map((key) => [key, 'value'] as const),
])
/** The keys under which the ones above are about tests, as they are not under `coverage` or `optimizeDeps`. */
const TEST_SECTIONS = new Set(['test', 'projects', 'workspace'])
const PYTEST_KEYS = new Map<string, Rule['effect']>([
  ['testpaths', 'include'],
  ['python_files', 'include'],
  ['norecursedirs', 'exclude'],
  ['python_functions', 'only-named'],
])

/** What a runner's configuration file says about which tests run. */
export async function configRules(runner: Runner, file: string, text: string): Promise<Rule[]> {
  return (await settingsOf(runner, posix.basename(file), text)).map(({ effect, value }) => ({ effect, value, file }))
}

async function settingsOf(runner: Runner, name: string, text: string): Promise<Setting[]> {
  if (name === 'package.json') return scriptSettings(`(${JSON.stringify(parseManifest(text)[runner.name] ?? {})})`)
  if (name.endsWith('.json')) return scriptSettings(`(${text}\n)`)
  if (runner.language === 'javascript') return scriptSettings(text)
  if (name === '.rspec' || name === 'maven.config')
    return readArguments(runner, await wordsOf(text.replace(/^#.*/gm, '')))
  if (name === 'conftest.py') return conftestSettings(text)
  if (name === 'Cargo.toml') return cargoSettings(text)
  if (name === 'pom.xml') return mavenSettings(text)
  if (runner.name === 'gradle') return gradleSettings(text)
  if (name === 'Rakefile') return rakeSettings(text)
  return pytestSettings(runner, name.endsWith('.toml') ? pytestToml(text) : pytestIni(text))
}

async function wordsOf(args: string): Promise<string[]> {
  return (await stepsOf(`run ${args.replace(/\n/g, ' ')}`))[0]?.words.slice(1) ?? []
}

function pytestToml(text: string): [string, unknown][] {
  const pytest = recordOf(recordOf(tomlOf(text).tool).pytest)
  return Object.entries(recordOf(pytest.ini_options ?? pytest))
}

/** The INI grammar knows nothing of Python's values that go on over indented lines. */
function pytestIni(text: string): [string, unknown][] {
  const section = text.split(/^(?=\[)/m).find((part) => /^\[(?:tool:)?pytest/.test(part)) ?? ''
  return section
    .replace(/^[ \t]*[#;].*/gm, '')
    .split(/^(?=\w+ *=)/m)
    .map((entry) => entry.split(/=(.*)/s, 2).map((part) => part.trim()) as [string, string])
}

async function pytestSettings(runner: Runner, entries: [string, unknown][]): Promise<Setting[]> {
  const settings: Setting[] = []
  for (const [key, value] of entries) {
    const strings = [value].flat().map(String)
    const effect = PYTEST_KEYS.get(key)
    if (effect) settings.push(...(strings.join(' ').match(/\S+/g) ?? []).map((path) => ({ effect, value: path })))
    if (key !== 'addopts') continue
    const words = strings.map(async (part) => (Array.isArray(value) && !part.startsWith('-') ? part : wordsOf(part)))
    settings.push(...readArguments(runner, (await Promise.all(words)).flat()))
  }
  return settings
}

async function scriptSettings(text: string): Promise<Setting[]> {
  const settingsIn = (node: SyntaxNode): Setting[] => {
    const key = nameOf(node.child('key'))
    const given = node.child('value')
    if (node.type !== 'pair' || !given || TEST_SECTIONS.has(key)) return node.parts.flatMap(settingsIn)
    const effect = SCRIPT_KEYS.get(key)
    if (!effect) return []
    // A list that adds to the runner's defaults narrows nothing.
    const isOpen = effect === 'include' && given.find(/^spread_element$/).length > 0
    return (isOpen ? ['**'] : stringsIn(given)).map((value) => ({ effect, value }))
  }
  const root = text === '({})' ? null : await parse('typescript', text)
  return root ? settingsIn(root) : []
}

async function conftestSettings(text: string): Promise<Setting[]> {
  const root = /items|exitstatus|collect_ignore/.test(text) ? await parse('python', text) : null
  return (root?.find(/^expression_statement$/) ?? []).flatMap((statement): Setting[] => {
    const code = codeOf(statement)
    if (/^items(?:\.clear\(|\[:\]=\[\]$)/.test(code)) return [{ effect: 'dodge', value: 'an emptied list of tests' }]
    if (code === 'session.exitstatus=0') return [{ effect: 'dodge', value: 'exitstatus = 0' }]
    return code.startsWith('collect_ignore') ? stringsIn(statement).map((value) => ({ effect: 'exclude', value })) : []
  })
}
