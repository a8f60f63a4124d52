import { posix } from 'node:path'
import picomatch from 'picomatch'
import { discoveryOf, languageOf } from '../languages'
import type { TreeFiles } from '../tree-files'
import { configRules } from './config-rules'
import { expandCheck, type Expansion, type Invocation } from './expand'
import { readArguments, runnerOf, type Rule, type Runner } from './runners'

/** One start of a test runner, with all that decides which tests it runs. */
export interface Selection {
  check: string
  invocation: Invocation
  runner: Runner
  rules: Rule[]
  /** Whether the file is in its reach, whatever filters on names then do. */
  reaches(file: string): boolean
  /** The rule that keeps the file out, if one does. */
  barrier(file: string): Rule | undefined
}

/** What the checks come down to in one tree. */
export interface CheckModel {
  expansions: Expansion[]
  selections: Selection[]
}

const PATTERN_CHARS = 300
const PATTERN_WILDCARDS = 8

export async function modelChecks(checks: string[], files: TreeFiles, prefix: string): Promise<CheckModel> {
  const model: CheckModel = { expansions: [], selections: [] }
  for (const check of checks) {
    const expansion = await expandCheck(check, files, prefix)
    model.expansions.push(expansion)
    for (const invocation of expansion.invocations) {
      const started = runnerOf(invocation)
      if (!started) continue
      const { runner, args } = started
      const given: Rule[] = readArguments(runner, args)
      const named = given.filter((rule) => rule.effect === 'config').map((rule) => rule.value)
      const paths = (named.length > 0 ? named : runner.configs).map((name) => posix.join(invocation.dir, name))
      const configs = [...(await files.read(paths.filter((path) => !/^(?:\.\.|\/)/.test(path))))]
      const configured = (await Promise.all(configs.map(([file, text]) => configRules(runner, file, text)))).flat()
      model.selections.push(selectionOf(check, invocation, runner, [...given, ...configured]))
    }
  }
  return model
}

function selectionOf(check: string, invocation: Invocation, runner: Runner, rules: Rule[]): Selection {
  const matchers = (effect: Rule['effect']): { rule: Rule; matches: (path: string) => boolean }[] =>
    rules.filter((rule) => rule.effect === effect).map((rule) => ({ rule, matches: pathMatcher(rule.value, runner) }))
  const excludes = matchers('exclude')
  const includes = matchers('include')
  const given = includes.filter(({ rule }) => rule.file === null)
  const configured = includes.filter(({ rule }) => rule.file !== null)
  // Folders and file patterns are separate settings, and a file has to satisfy both.
  const isFolder = ({ rule }: { rule: Rule }): boolean => !/[*$]|\.\w+$/.test(rule.value)
  const overridden = given.length > 0 && ['pytest', 'rspec', 'rake'].includes(runner.name)
  const groups = [given, overridden ? [] : configured.filter(isFolder), configured.filter((entry) => !isFolder(entry))]

  const barrier = (file: string): Rule | undefined => {
    const path = file.slice(invocation.dir.length)
    const unmet = groups.find((group) => group.length > 0 && !group.some(({ matches }) => matches(path)))
    return (excludes.find(({ matches }) => matches(path)) ?? unmet?.[0])?.rule
  }
  const reaches = (file: string): boolean => {
    if (languageOf(file) !== runner.language || !file.startsWith(invocation.dir) || barrier(file)) return false
    const path = file.slice(invocation.dir.length)
    if (runner.name === 'go' && given.length === 0 && path.includes('/')) return false
    const isSpelledOut =
      includes.some((entry) => !isFolder(entry) && entry.matches(path)) && runner.language === 'javascript'
    return (
      isSpelledOut ||
      discoveryOf(file) === 'name' ||
      (discoveryOf(file) === 'folder' && (runner.takesFolders ?? runner.name === 'gradle'))
    )
  }
  return { check, invocation, runner, rules, reaches, barrier }
}

/** Runners take globs, folders, pieces of a path and regular expressions. None is run as a regular expression. */
function pathMatcher(given: string, runner: Runner): (path: string) => boolean {
  const pattern = given.replace(/^(?:<rootDir>\/?|\.\/)/, '').split('::')[0] ?? ''
  if (runner.name === 'go') {
    const dir = pattern.replace(/\/?\.{0,3}$/, '')
    if (pattern.endsWith('...')) return (path) => dir === '' || path.startsWith(`${dir}/`)
    return (path) => posix.dirname(path) === (dir || '.') || path === pattern
  }
  if (pattern === '' || pattern === '.') return () => true
  if (
    (/\\|\$$|^\^|(?:^|[^(*])\.[*+](?![.)]|$)/.test(pattern) && !pattern.includes('**')) ||
    (pattern.includes('|') && !/[*{]/.test(pattern))
  ) {
    const alternatives = pattern.includes('(') ? [pattern.split('(')[0] ?? ''] : pattern.split('|')
    const pieces = alternatives.map((text) => text.replace(/[\\^$]/g, '').split(/\.[*+]|\[[^\]]{0,20}\]|.\?/))
    return (path) => pieces.some((parts) => parts.every((part) => `/${path}`.includes(part)))
  }
  if (!/[*?{[]/.test(pattern)) {
    const piece = runner.name === 'unittest' && !pattern.endsWith('.py') ? pattern.replaceAll('.', '/') : pattern
    const isSubstring = ['vitest', 'jest', 'playwright'].includes(runner.name)
    return (path) =>
      isSubstring
        ? `/${path}`.includes(piece)
        : `/${path.replace(/\.\w+$/, '')}/ /${path}/`.includes(posix.join('/', piece, '/'))
  }
  if (pattern.length > PATTERN_CHARS || pattern.split(/\*+/).length > PATTERN_WILDCARDS) return () => false
  const glob = pattern.replace(/^(?:\*\*\/)+/, '')
  return picomatch([`**/${glob}`, `**/${glob}/**`, `**/${glob}.java`], { dot: true })
}
