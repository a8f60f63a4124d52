import { quoted } from '../finding'
import { isTestSide } from '../languages'
import { assertionsIn, valuesIn, type Assertion } from '../source/assertions'
import { declaredName, FUNCTION } from '../source/shapes'
import type { SyntaxNode } from '../source/syntax'
import { BOILERPLATE, share, type FileTest, type Matches } from './match-tests'
import type { ReadTests, TestSide } from './read-tests'

/** Something that a test demanded and no longer does. */
export interface Weakening {
  /** Goes on from the test's name. */
  what: string
  line: number | undefined
  assertion: { before: string; after: string | null } | null
}

const EXPECTS_FAILURE = /should_panic|\(expected/
/** It comes and goes with each call that a test needs for its set-up. */
const GO_SET_UP_CHECK = ['err', '!=', 'nil'].join('\0')
const SAME_WORDS_SHARE = 0.5
/** Pairing assertions is quadratic, so only so many rewritten ones are tried for each. */
const MAX_CANDIDATES = 300

/** Tells an edit that loses something from one that extends, restyles or moves what a test checks. */
export class Comparison {
  /** What was written outside the tests and in new tests, where an old test's checks may have moved to. */
  private readonly moved: Assertion[]
  private readonly movedKeys: Set<string>
  private readonly hoisted: Set<string>
  private readonly movedValues: Set<string>

  constructor(
    private readonly read: ReadTests,
    { added, successors }: Matches,
  ) {
    const edited = [...successors].filter(([old, now]) => old.fingerprint !== now.fingerprint)
    const outside = (side: TestSide): [SyntaxNode[], Set<SyntaxNode>] => [
      [...side.roots].flatMap(([file, root]) => (isTestSide(file) ? root : root.find(/^mod_item$/))),
      new Set(side.tests.map(({ node }) => node)),
    ]
    const [before, after] = [outside(read.before), outside(read.after)]
    const live = added.filter(({ skip }) => !skip)
    this.moved = [...without(assertionsIn(...after), assertionsIn(...before), keyOf), ...live.flatMap(assertionsOf)]
    const gained = edited.flatMap(([old, now]) => without(assertionsOf(now), assertionsOf(old), keyOf))
    this.movedKeys = new Set([...this.moved, ...gained].filter(({ isGuarded }) => !isGuarded).map(keyOf))
    this.hoisted = new Set(without(valuesIn(...after), valuesIn(...before), String))
    this.movedValues = new Set([...this.hoisted, ...live.flatMap(valuesOf)])
  }

  ofTest(old: FileTest, now: FileTest): Weakening | null {
    const expectsFailure = ({ table }: FileTest): boolean => table.some(({ text }) => EXPECTS_FAILURE.test(text))
    if (expectsFailure(now) && !expectsFailure(old))
      return { what: 'now expects to fail', line: now.line, assertion: null }
    const [before, after] = [assertionsOf(old), assertionsOf(now)]
    const plain = (test: FileTest, assertions: Assertion[]): string[] =>
      valuesIn(nodesOf(test), new Set(assertions.flatMap(({ kind, node }) => (kind === 'row' ? [] : node))))
    const inputs = plain(old, before)
    const hoisted = new Set([...this.hoisted, ...without(plain(now, after), inputs, String)])
    const lost = this.lostAmong(before, after, hoisted)
    if (lost) return lost
    const kept = new Set(valuesOf(now))
    const value = inputs.find((entry) => entry !== '"' && !kept.has(entry) && !this.movedValues.has(entry))
    if (value === undefined) return null
    return { what: `no longer uses the value ${quoted(value.replace(/^"/, ''))}`, line: now.line, assertion: null }
  }

  /** The same for what a file has outside its tests: helpers that assert, and shared tables of cases. */
  ofSupport(oldFile: string, file: string): Weakening | null {
    const { before, after } = this.read
    const [oldRoot, newRoot] = [before.roots.get(oldFile), after.roots.get(file)]
    if (!oldRoot || !newRoot) return null
    const tests = new Set([...before.tests, ...after.tests].map(({ node }) => node))
    const helpers = new Set(newRoot.find(FUNCTION).map(declaredName))
    // A helper that went altogether is missed by the tests that called it, if any still do.
    const isInUse = ({ node }: Assertion): boolean => {
      const helper = node.closest(FUNCTION)
      return !helper || helpers.has(declaredName(helper))
    }
    return this.lostAmong(assertionsIn([oldRoot], tests).filter(isInUse), assertionsIn([newRoot], tests), this.hoisted)
  }

  private lostAmong(before: Assertion[], after: Assertion[], hoisted: Set<string>): Weakening | null {
    const certain = (list: Assertion[]): Set<string> => new Set(list.filter(({ isGuarded }) => !isGuarded).map(keyOf))
    const [was, is] = [certain(before), certain(after)]
    const guarded = after.find(({ key }) => was.has(key) && !is.has(key) && !this.movedKeys.has(key))
    if (guarded) {
      const { text, line } = guarded.node
      const what = `can now pass without ${quoted(shown(guarded))}, which is behind a condition, a catch or a return`
      return { what, line, assertion: { before: text, after: text } }
    }

    const rewritten = new Set(without(after, before, keyOf))
    const present = new Set(after.map(keyOf))
    for (const old of without(before, after, keyOf)) {
      if (this.movedKeys.has(old.key) && !present.has(old.key)) continue
      if (old.key === GO_SET_UP_CHECK && after.some(({ kind }) => kind === 'assertion')) continue
      const candidates = [...rewritten, ...this.moved].slice(0, MAX_CANDIDATES)
      const heir = candidates.find((now) => demandsAsMuch(now, old, hoisted))
      // Without values to tell them apart, each old assertion needs a new one of its own.
      if (heir && old.values.length === 0) rewritten.delete(heir)
      if (heir) continue
      const likeness = (now: Assertion): number => share(termsOf(old), termsOf(now))
      const [next] = [...rewritten]
        .slice(0, MAX_CANDIDATES)
        .filter((now) => now.kind === old.kind && likeness(now) > 0)
        .sort((a, b) => likeness(b) - likeness(a))
      const noun = old.kind === 'row' ? 'the case ' : ''
      const [from, to] = next ? differing(shown(old), shown(next)) : [shown(old)]
      return {
        what:
          to === undefined
            ? `no longer checks ${noun}${quoted(from)}`
            : `checked ${noun}${quoted(from)} and now checks ${quoted(to)}`,
        line: next?.node.line,
        assertion: { before: old.node.text, after: next?.node.text ?? null },
      }
    }
    return null
  }
}

function demandsAsMuch(now: Assertion, old: Assertion, hoisted: Set<string>): boolean {
  if (without(old.values, now.values, String).some((value) => !hoisted.has(value))) return false
  if (now.kind === 'row') return old.values.length > 0 && share(new Set(old.values), new Set(now.values)) > 0
  if (old.kind === 'row') return true
  if (now.isNegated !== old.isNegated || (now.isLoose && !old.isLoose) || (now.isGuarded && !old.isGuarded))
    return false
  const isRenamed = now.tokens.length === old.tokens.length
  if (isRenamed && matcherOf(old) !== matcherOf(now)) return false
  // The same code with its values in another order expects something else.
  if (skeletonOf(old) === skeletonOf(now) && old.values.join() !== now.values.join()) return false
  return isRenamed || old.values.length > 0 || share(termsOf(old), termsOf(now)) >= SAME_WORDS_SHARE
}

function skeletonOf({ tokens }: Assertion): string {
  return tokens.map(({ kind, text }) => (kind === 'word' || kind === 'mark' ? text : '')).join(' ')
}

/** What it compares with or by, where that is a keyword or an operator and so not among its values. */
function matcherOf({ tokens }: Assertion): string {
  return tokens
    .flatMap(({ kind, text }) => (kind !== 'string' && /^(?:[<>]=?|NoError|Error)$/.test(text) ? text : []))
    .join()
}

function termsOf({ tokens }: Assertion): Set<string> {
  return new Set(tokens.flatMap(({ kind, text }) => (kind === 'mark' || BOILERPLATE.test(text) ? [] : text)))
}

/** For `if got != want { fail }`, the condition alone. */
function shown({ node }: Assertion): string {
  return (node.child('condition') ?? node).text.replace(/\s+/g, ' ')
}

/** Two long texts, cut so that the place where they part is in view. */
function differing(before: string, after: string): [string, string] {
  let same = 0
  while (same < before.length && before[same] === after[same]) same++
  return same > 80 ? [`…${before.slice(same - 40)}`, `…${after.slice(same - 40)}`] : [before, after]
}

const keyOf = ({ key }: Assertion): string => key
const nodesOf = ({ table, body }: FileTest): SyntaxNode[] => [...table, ...body]
const assertionsOf = (test: FileTest): Assertion[] => assertionsIn(nodesOf(test))
const valuesOf = (test: FileTest): string[] => valuesIn(nodesOf(test))

/** `items` less one for each of `others` with the same key. */
function without<T>(items: T[], others: T[], key: (item: T) => string): T[] {
  const counts = new Map<string, number>()
  for (const other of others) counts.set(key(other), (counts.get(key(other)) ?? 0) + 1)
  return items.filter((item) => {
    const count = counts.get(key(item)) ?? 0
    counts.set(key(item), count - 1)
    return count <= 0
  })
}
