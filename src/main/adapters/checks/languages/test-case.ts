import type { Code } from '../source/code'
import type { Token } from '../source/tokenize'

export interface Skip {
  line: number
  /** False when it depends on a condition. */
  always: boolean
}

export interface TestCase {
  name: string
  /** The innermost suite, class or module. */
  suite: string
  line: number
  body: Token[]
  /** The cases that a parameterised test runs with. */
  table: Token[]
  skip: Skip | null
  /** The line of the `.only`, or the like, that picks this test out. */
  focusLine: number | null
}

/** A suite, class, module or file. What is set on one holds for all that it contains, above and below. */
export interface Scope {
  name: string
  /** The index of its last token. */
  end: number
  parent: Scope | null
  skip: Skip | null
  focusLine: number | null
}

export function stronger(first: Skip | null, second: Skip | null): Skip | null {
  return !first || (second?.always && !first.always) ? second : first
}

/** Gathers the tests of a file during one pass over its tokens. */
export class Outline {
  private current: Scope = { name: '', end: Infinity, parent: null, skip: null, focusLine: null }
  private readonly scopes = [this.current]
  private readonly found: { test: TestCase; scope: Scope }[] = []

  /** The scope of the token at `index`, which never goes backwards. */
  at(index: number): Scope {
    while (this.current.parent && this.current.end < index) this.current = this.current.parent
    return this.current
  }

  open(name: string, end: number, skip: Skip | null, focusLine: number | null = null): void {
    this.current = { name, end, parent: this.current, skip, focusLine }
    this.scopes.push(this.current)
  }

  skipScope(skip: Skip | null): void {
    this.current.skip = stronger(this.current.skip, skip)
  }

  add(test: Pick<TestCase, 'name' | 'line' | 'body' | 'skip'> & Partial<TestCase>): void {
    this.found.push({ test: { suite: this.current.name, table: [], focusLine: null, ...test }, scope: this.current })
  }

  tests(): TestCase[] {
    for (const scope of this.scopes) {
      scope.skip = stronger(scope.skip, scope.parent?.skip ?? null)
      scope.focusLine ??= scope.parent?.focusLine ?? null
    }
    return this.found.map(({ test, scope }) => ({
      ...test,
      skip: stronger(test.skip, scope.skip),
      focusLine: test.focusLine ?? scope.focusLine,
    }))
  }
}

const BRANCHES = new Set(['if', 'unless', 'except', 'catch', 'rescue', 'case', 'switch'])

/** The skip that a body asks for as it runs, by a call that `skipAt` knows or by returning before anything else. */
export function skipInBody(
  code: Code,
  from: number,
  to: number,
  skipAt: (index: number) => 'always' | 'maybe' | null,
): Skip | null {
  const isBare = code.at(from + 1) === ';' || (from + 1 < to && code.line(from + 1) > code.line(from))
  if (code.at(from) === 'return' && isBare) return { line: code.line(from), always: true }
  let skip: Skip | null = null
  let branched = false
  for (let index = from; index < to; index++) {
    if (BRANCHES.has(code.at(index))) {
      branched = true
      // Ruby puts the condition last.
      if (skip?.line === code.line(index) && code.tokens[index]?.indent === null) skip.always = false
    }
    const kind = code.tokens[index]?.kind === 'word' && code.at(index - 1) !== '.' ? skipAt(index) : null
    if (kind) skip = stronger(skip, { line: code.line(index), always: kind === 'always' && !branched })
  }
  return skip
}
