import type { TestCase } from '../languages/test-case'
import { spelling } from '../source/code'

export interface FileTest extends TestCase {
  file: string
  /** The file's path after the iteration. */
  home: string
  /** Its body and table, without formatting. */
  fingerprint: string
}

export interface Matches {
  /** What each old test became. Several old tests can share a successor; one with none is gone. */
  successors: Map<FileTest, FileTest>
  added: FileTest[]
}

/** Words that any test has, and that say nothing about which test it is. */
const BOILERPLATE =
  /^(?:expect|assert\w*|to[A-Z]\w*|to|eq|\w*[eE]qual|ok|const|let|var|await|async|new|self|if|t|Errorf?|Fatalf?|got|want|err|nil|require)$/
/** A term in more tests than this points to none of them, and following it would be quadratic. */
const MAX_POSTINGS = 40
const SAME_TEST_SHARE = 0.7
const SAME_NAME_SHARE = 0.6
const SPLIT_SHARE = 0.85

export function fileTest(test: TestCase, file: string, home: string): FileTest {
  return { ...test, file, home, fingerprint: spelling([...test.table, ...test.body]).join('\0') }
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

function wordsOf(name: string): Set<string> {
  const words = name
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^\p{L}\p{N}]+/u)
  return new Set(words.filter((word) => !['', 'test', 'should'].includes(word)))
}

function share(wanted: Set<string>, within: { has(item: string): boolean } | undefined): number {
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
