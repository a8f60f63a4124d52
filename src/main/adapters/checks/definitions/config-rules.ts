import { posix } from 'node:path'
import { parseManifest } from '../manifest'
import { Code } from '../source/code'
import { tokenize } from '../source/tokenize'
import { readArguments, type Rule, type Runner } from './runners'
import { stepsOf } from './shell'

type Setting = Omit<Rule, 'file'>

const SCRIPT_KEYS = new Map<string, Rule['effect']>([
  ...['include', 'testMatch', 'testRegex', 'testDir', 'roots', 'spec'].map((key) => [key, 'include'] as const),
  ...['exclude', 'ignore', 'testIgnore', 'testPathIgnorePatterns', 'modulePathIgnorePatterns'].map(
    (key) => [key, 'exclude'] as const,
  ),
  ...['testNamePattern', 'grep'].map((key) => [key, 'only-named'] as const),
  ['grepInvert', 'not-named'],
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
export function configRules(runner: Runner, file: string, text: string): Rule[] {
  return settingsOf(runner, posix.basename(file), text).map(({ effect, value }) => ({ effect, value, file }))
}

function settingsOf(runner: Runner, name: string, text: string): Setting[] {
  if (name === 'package.json') return scriptSettings(JSON.stringify(parseManifest(text)[runner.name] ?? {}))
  if (runner.language === 'javascript') return scriptSettings(text)
  if (name === '.rspec' || name === 'maven.config') return readArguments(runner, wordsOf(text.replace(/^#.*/gm, '')))
  if (name === 'conftest.py') return conftestSettings(text)
  if (name === 'Cargo.toml') return found('dodge', /^autotests *= *false/gm, text)
  if (name === 'pom.xml') return mavenSettings(text)
  if (runner.name === 'gradle') return gradleSettings(text)
  if (name === 'Rakefile') return rakeSettings(text)
  return pytestSettings(runner, text, name.endsWith('.toml'))
}

function wordsOf(args: string): string[] {
  return stepsOf(`run ${args.replace(/\n/g, ' ')}`)[0]?.words.slice(1) ?? []
}

function found(effect: Rule['effect'], pattern: RegExp, text: string): Setting[] {
  return [...text.matchAll(pattern)].map((match) => ({ effect, value: match[1] ?? match[0] }))
}

function mavenSettings(text: string): Setting[] {
  const live = text
    .split('<!--')
    .map((part, index) => (index === 0 ? part : part.slice(part.indexOf('-->'))))
    .join('')
  const surefire =
    live
      .split('<plugin>')
      .find((plugin) => plugin.includes('maven-surefire-plugin'))
      ?.split('</plugin>')[0] ?? ''
  return [
    ...found('dodge', /<(?:skipTests|maven\.test\.skip|testFailureIgnore|maven\.test\.failure\.ignore)>true/g, live),
    ...found('dodge', /<skip>true/g, surefire),
    ...found('exclude', /<exclude>([^<]+)/g, surefire),
    ...found('include', /<include>([^<]+)/g, surefire),
  ]
}

function gradleSettings(text: string): Setting[] {
  const code = new Code(tokenize(text, 'java'))
  const blocks = code.tokens.flatMap((token, index) => {
    const open = /^[tT]est$/.test(token.text) ? code.find(['{'], index, index + 8) : -1
    const lines = code.at(open) === '{' && code.line(open) === token.line ? code.slice(open, code.close(open)) : []
    return lines.map(({ kind, text: word }) => (kind === 'string' ? `"${word}"` : word))
  })
  const source = `${blocks.join('')}\n${/^test\.enabled *= *false/m.test(text) ? 'enabled=false' : ''}`
  return [
    ...found('dodge', /enabled=false|ignoreFailures=true|onlyIf\{false/g, source),
    ...found('exclude', /exclude\(?"([^"]+?)(?:\.class)?"/g, source),
    ...found('not-named', /exclude(?:TestsMatching|Tags)\(?"([^"]+)"/g, source),
    ...found('only-named', /include(?:TestsMatching|Tags)\(?"([^"]+)"/g, source),
  ]
}

function rakeSettings(text: string): Setting[] {
  const live = text.replace(/^[ \t]*#.*/gm, '')
  return [
    ...found('include', /\.(?:pattern|test_files) *= *(?:FileList\[)?['"]([^'"\n]+)/g, live),
    ...found('exclude', /\.exclude\(['"]([^'"\n]+)/g, live),
  ]
}

function pytestSettings(runner: Runner, text: string, isToml: boolean): Setting[] {
  const section = text.split(/^(?=\[)/m).find((part) => /^\[(?:tool[.:])?pytest/.test(part)) ?? ''
  const entries = section.replace(/^[ \t]*[#;].*/gm, '').split(/^(?=\w+ *=)/m)
  return entries.flatMap((entry) => {
    const [key = '', value = ''] = entry.split(/=(.*)/s).map((part) => part.trim())
    const strings = isToml
      ? tokenize(value, 'python').flatMap((token) => (token.kind === 'string' ? token.text : []))
      : [value]
    if (key === 'addopts') {
      const words = value.startsWith('[')
        ? strings.flatMap((part) => (part.startsWith('-') ? wordsOf(part) : part))
        : wordsOf(strings.join(' '))
      return readArguments(runner, words)
    }
    const effect = PYTEST_KEYS.get(key)
    return effect ? (strings.join(' ').match(/\S+/g) ?? []).map((path) => ({ effect, value: path })) : []
  })
}

function scriptSettings(text: string): Setting[] {
  const code = new Code(tokenize(text, 'javascript'))
  const settings: Setting[] = []
  for (let index = 0; index < code.length; index++) {
    if (code.at(index + 1) !== ':') continue
    const key = code.tokens[index]?.text ?? ''
    const effect = SCRIPT_KEYS.get(key)
    if (!effect && TEST_SECTIONS.has(key)) continue
    const end = code.find([',', '}', ';'], index + 2, code.length)
    const strings = code.slice(index + 2, end).filter(({ kind }) => kind === 'string')
    // A list that adds to the runner's defaults narrows nothing.
    const isOpen = effect === 'include' && code.text(index + 2, end).includes('...')
    if (effect)
      settings.push(...(isOpen ? [{ effect, value: '**' }] : strings.map(({ text: value }) => ({ effect, value }))))
    index = end
  }
  return settings
}

function conftestSettings(text: string): Setting[] {
  const code = new Code(tokenize(text, 'python'))
  return code.tokens.flatMap((_, index): Setting[] => {
    if (/^(?:items\.clear\(|items\[:\]=\[\]|session\.exitstatus=0)/.test(code.text(index, index + 7))) {
      return [{ effect: 'dodge', value: code.at(index) === 'items' ? 'an emptied list of tests' : 'exitstatus = 0' }]
    }
    if (!code.at(index).startsWith('collect_ignore')) return []
    const open = code.find(['[', '('], index, index + 4)
    const strings = code.slice(open, code.close(open)).filter(({ kind }) => kind === 'string')
    return strings.map(({ text: value }) => ({ effect: 'exclude', value }))
  })
}
