import type { TestCase } from '../languages/test-case'
import { spelling, tokensOf, type Token } from '../source/tokens'

export interface FileTest extends TestCase {
  file: string
  /** The file's path after the iteration. */
  home: string
  /** Those of its table and body. */
  tokens: Token[]
  /** Its tokens without formatting. */
  fingerprint: string
}

export interface Matches {
  /** What each old test became. Several old tests can share a successor; one with none is gone. */
  successors: Map<FileTest, FileTest>
  added: FileTest[]
}

/** Words that any test has, and that say nothing about which test it is. */
export const BOILERPLATE =
  /^(?:expect|assert\w*|to[A-Z]\w*|to|eq|\w*[eE]qual|ok|const|let|var|await|async|new|self|if|t|Errorf?|Fatalf?|got|want|err|nil|require|must_\w+|should|is[A-Z]\w*To|function|func|return|TEST_\w+)$/
/** A term in more tests than this points to none of them, and following it would be quadratic. */
const MAX_POSTINGS = 40
const SAME_TEST_SHARE = 0.7
const SAME_NAME_SHARE = 0.6
const NEAR_SHARE = 0.25
const SPLIT_SHARE = 0.85

export function fileTest(test: TestCase, file: string, home: string): FileTest {
  const tokens = tokensOf([...test.table, ...test.body])
  return { ...test, file, home, tokens, fingerprint: spelling(tokens).join('\0') }
}

export function matchTests(before: FileTest[], after: FileTest[]): Matches {
  const successors = new Map<FileTest, FileTest>()
  const free = new Set(after)
  const pair = (old: FileTest, now: FileTest): void => {
    successors.set(old, now)
    free.delete(now)
  }
  const unmatched = (): FileTest[] => before.filter((old) => !successors.has(old))

  const keys: ((test: FileTest) => string[])[] = [
    (test) => [test.home, test.suite, test.name, test.fingerprint],
    (test) => [test.name, test.fingerprint],
    (test) => [test.home, test.suite, test.name],
    (test) => [test.fingerprint],
    (test) => [test.home, test.name],
    (test) => [test.suite, test.name],
  ]
  for (const keyOf of keys) {
    const waiting = indexBy([...free].reverse(), (test) => [keyOf(test).join('\n')])
    for (const old of unmatched()) {
      const now = waiting.get(keyOf(old).join('\n'))?.pop()
      if (now) pair(old, now)
    }
  }
  if (successors.size === before.length) return { successors, added: [...free] }

  // What is left was renamed and edited at once, split, merged, or deleted.
  const written = new Map([...free].map((test) => [test, contentOf(test)]))
  for (const [old, now] of successors) {
    if (old.fingerprint !== now.fingerprint) written.set(now, gained(contentOf(old), contentOf(now)))
  }
  const byTerm = indexBy([...written.keys()], (test) => [...(written.get(test)?.terms ?? []), `\n${test.name}`])
  const pairs = new Set([...written.values()].flatMap((content) => [...content.pairs]))

  for (const old of unmatched()) {
    const content = contentOf(old)
    const shared = new Map<FileTest, number>()
    for (const term of [...content.terms, `\n${old.name}`]) {
      for (const test of (byTerm.get(term) ?? []).slice(0, MAX_POSTINGS)) shared.set(test, (shared.get(test) ?? 0) + 1)
    }
    const candidates = [...shared]
      .sort((a, b) => b[1] - a[1])
      .slice(0, MAX_POSTINGS)
      .map(([test]) => test)
    const heir = candidates.find((test) => {
      const kept = share(content.terms, written.get(test)?.terms)
      if (!free.has(test)) return test.table.length > 0 && kept >= SAME_TEST_SHARE
      const isNamedAlike = share(wordsOf(old.name), wordsOf(test.name)) >= SAME_NAME_SHARE
      return kept >= (isNamedAlike ? SAME_TEST_SHARE / 2 : SAME_TEST_SHARE)
    })
    const isSpread = share(content.terms, byTerm) === 1 && share(content.pairs, pairs) >= SPLIT_SHARE
    const now = heir ?? (isSpread ? candidates[0] : undefined)
    if (now) pair(old, now)
  }
  return { successors, added: [...free] }
}

/** The words by which a test reaches other code: what it calls, and the types that it names. */
export function namesUsedBy({ tokens }: FileTest): Set<string> {
  const used = tokens.filter(({ kind, text }, index) => {
    const isReference =
      /^[(!]$/.test(tokens[index + 1]?.text ?? '') || /^(?:\.|::)$/.test(tokens[index - 1]?.text ?? '')
    return kind === 'word' && (isReference || /^[A-Z]/.test(text)) && !BOILERPLATE.test(text)
  })
  return new Set(used.map(({ text }) => text))
}

/** Finds, among the tests that were written or edited, the one most likely to stand in for a test that is gone. */
export function replacementFinder({ successors, added }: Matches): (old: FileTest) => FileTest | undefined {
  const fresh = new Set(added)
  const written = new Map(added.map((test) => [test, namesUsedBy(test)]))
  for (const [old, now] of successors) {
    if (old.fingerprint === now.fingerprint) continue
    const had = contentOf(old).terms
    written.set(now, new Set([...contentOf(now).terms].filter((term) => !had.has(term))))
  }
  const byName = indexBy([...written.keys()], (test) => [...(written.get(test) ?? []), ...wordsOf(test.name)])
  return (old) => {
    const [names, words, { terms }] = [namesUsedBy(old), wordsOf(old.name), contentOf(old)]
    const candidates = new Set([...terms, ...words].flatMap((key) => byName.get(key)?.slice(0, MAX_POSTINGS) ?? []))
    const scored = [...candidates].map((test) => {
      const alike = share(words, wordsOf(test.name))
      const used = Math.max(share(names, written.get(test)), share(terms, written.get(test)))
      const isNew = fresh.has(test)
      const fits =
        (isNew && alike >= SAME_NAME_SHARE) || used >= (test.home === old.home ? NEAR_SHARE : SAME_NAME_SHARE)
      return { test, score: fits ? alike + used : 0 }
    })
    return scored.filter(({ score }) => score > 0).sort((a, b) => b.score - a.score)[0]?.test
  }
}

/** Whether `other` has every name and value that `test` has. */
export function isCoveredBy(test: FileTest, other: FileTest): boolean {
  return share(contentOf(test).terms, contentOf(other).terms) === 1
}

interface Content {
  /** The names and values that tell this test from others. */
  terms: Set<string>
  /** Each token with the next. */
  pairs: Set<string>
}

function contentOf(test: FileTest): Content {
  const parts = test.fingerprint.split('\0')
  return {
    terms: new Set(parts.filter((part) => /^["\p{L}\p{N}_]/u.test(part) && !BOILERPLATE.test(part))),
    pairs: new Set(parts.slice(1).map((part, index) => `${parts[index]}\0${part}`)),
  }
}

/** An edited test can take in another, but only by gaining something. */
function gained(old: Content, now: Content): Content {
  return share(now.terms, old.terms) < 1 ? now : { terms: new Set(), pairs: new Set() }
}

export function wordsOf(name: string): Set<string> {
  const words = name
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^\p{L}\p{N}]+/u)
  return new Set(words.filter((word) => !['', 'test', 'should'].includes(word)))
}

export function share(wanted: Set<string>, within: { has(item: string): boolean } | undefined): number {
  return [...wanted].filter((item) => within?.has(item)).length / Math.max(1, wanted.size)
}

function indexBy(tests: FileTest[], keysOf: (test: FileTest) => string[]): Map<string, FileTest[]> {
  const index = new Map<string, FileTest[]>()
  for (const test of tests) {
    for (const key of keysOf(test)) {
      const postings = index.get(key) ?? []
      postings.push(test)
      index.set(key, postings)
    }
  }
  return index
}
