import { XMLParser } from 'fast-xml-parser'
import { recordOf, tomlOf } from '../manifest'
import { parse } from '../source/parse'
import type { SyntaxNode } from '../source/syntax'
import { stringsIn } from '../source/tokens'
import type { Rule } from './runners'

// What the files of build tools say about which tests run.

export type Setting = Omit<Rule, 'file'>

const MAVEN_DODGES = ['skipTests', 'maven.test.skip', 'testFailureIgnore', 'maven.test.failure.ignore']
/** Gradle's Groovy has no grammar here. This finds a `test` block with up to two levels of blocks inside. */
const GRADLE_TEST_BLOCK = /\b[tT]est\b[^{\n]{0,40}\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\}){0,5000}\}/g

const withEffect = (effect: Rule['effect'], values: string[]): Setting[] => values.map((value) => ({ effect, value }))

export function cargoSettings(text: string): Setting[] {
  return withEffect('dodge', recordOf(tomlOf(text).package).autotests === false ? ['autotests = false'] : [])
}

export function mavenSettings(text: string): Setting[] {
  const pom = xmlOf(text)
  // Maven reads more than this parser does, so such a file could hide any setting.
  if (pom === null) return withEffect('dodge', ['XML that Nightloop cannot read'])
  const surefire = elements(pom, 'plugin').filter((plugin) => recordOf(plugin).artifactId === 'maven-surefire-plugin')
  const switchedOn = (scope: unknown, names: string[]): string[] =>
    names.flatMap((name) => (elements(scope, name).includes('true') ? `<${name}>true` : []))
  const patterns = (name: string): string[] => elements(surefire, name).filter((value) => typeof value === 'string')
  return [
    ...withEffect('dodge', [...switchedOn(pom, MAVEN_DODGES), ...switchedOn(surefire, ['skip'])]),
    ...withEffect('exclude', patterns('exclude')),
    ...withEffect('include', patterns('include')),
  ]
}

/** Null if it cannot be read. The parser trips on instructions to editors, and refuses names such as `constructor`. */
function xmlOf(text: string): unknown {
  const transformTagName = (name: string): string => (name in Object.prototype || name === 'prototype' ? '_' : name)
  try {
    return new XMLParser({ parseTagValue: false, transformTagName }).parse(text.replace(/<\?[^<>]*\?>/g, ''))
  } catch {
    return null
  }
}

/** The elements of this name, at any depth. */
function elements(node: unknown, name: string): unknown[] {
  return Object.entries(recordOf(node)).flatMap(([key, child]) => (key === name ? child : elements(child, name)))
}

export function gradleSettings(text: string): Setting[] {
  const live = text.replace(/^[ \t]*\/\/.*/gm, '')
  const blocks = (live.match(GRADLE_TEST_BLOCK) ?? []).map((block) => block.replace(/\s/g, '').replaceAll("'", '"'))
  const source = `${blocks.join('')}\n${/^test\.enabled *= *false/m.test(text) ? 'enabled=false' : ''}`
  const found = (pattern: RegExp): string[] => [...source.matchAll(pattern)].map((match) => match[1] ?? match[0])
  return [
    ...withEffect('dodge', found(/enabled=false|ignoreFailures=true|onlyIf\{false/g)),
    ...withEffect('exclude', found(/exclude\(?"([^"]+?)(?:\.class)?"/g)),
    ...withEffect('not-named', found(/exclude(?:TestsMatching|Tags)\(?"([^"]+)"/g)),
    ...withEffect('only-named', found(/include(?:TestsMatching|Tags)\(?"([^"]+)"/g)),
  ]
}

export async function rakeSettings(text: string): Promise<Setting[]> {
  const calls = (await parse('ruby', text))?.find(/^call$/) ?? []
  const argumentsOf = (method: RegExp, pick: (call: SyntaxNode) => SyntaxNode | undefined): string[] =>
    calls.flatMap((call) => {
      const given = method.test(call.child('method')?.text ?? '') && pick(call)
      return given ? stringsIn(given) : []
    })
  const excluded = argumentsOf(/^exclude$/, (call) => call.child('arguments'))
  const assigned = argumentsOf(/^(pattern|test_files)$/, ({ field, parent }) =>
    field === 'left' ? parent?.child('right') : undefined,
  )
  const included = assigned.filter((pattern) => /[/*.]/.test(pattern) && !excluded.includes(pattern))
  return [...withEffect('include', included), ...withEffect('exclude', excluded)]
}
