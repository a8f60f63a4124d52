import { CALL, CASE, CATCH, IF } from '../source/shapes'
import type { SyntaxNode } from '../source/syntax'
import { codeOf } from '../source/tokens'

export interface Skip {
  line: number
  /** The source of what it depends on; null when the test is always skipped. */
  condition: string | null
}

export interface TestCase {
  name: string
  /** The innermost suite, class or module. */
  suite: string
  line: number
  /** The whole declaration. */
  node: SyntaxNode
  /** Its statements. */
  body: SyntaxNode[]
  /** The cases that a parameterised test runs with, and the failure that it declares. */
  table: SyntaxNode[]
  skip: Skip | null
  /** The line of the `.only`, or the like, that picks this test out. */
  focusLine: number | null
}

const BRANCH = new RegExp([IF, CASE, CATCH].map(({ source }) => source).join('|'))

export function skipAt({ line }: SyntaxNode, condition: string | null = null): Skip {
  return { line, condition }
}

export function isAlways(skip: Skip | null): boolean {
  return skip?.condition === null
}

export function stronger(first: Skip | null, second: Skip | null): Skip | null {
  return !first || (isAlways(second) && !isAlways(first)) ? second : first
}

/** A file, suite, class or module. What is set on one holds for all that it contains, above and below. */
export class Scope {
  private readonly members: (Scope | TestCase)[] = []

  constructor(
    readonly name = '',
    private skip: Skip | null = null,
    private readonly focusLine: number | null = null,
  ) {}

  open(name: string, skip: Skip | null, focusLine: number | null = null): Scope {
    const scope = new Scope(name, skip, focusLine)
    this.members.push(scope)
    return scope
  }

  skipAll(skip: Skip | null): void {
    this.skip = stronger(this.skip, skip)
  }

  add(test: Pick<TestCase, 'name' | 'node' | 'body' | 'skip'> & Partial<TestCase>): void {
    this.members.push({ suite: this.name, line: test.node.line, table: [], focusLine: null, ...test })
  }

  tests(): TestCase[] {
    return this.members
      .flatMap((member) => (member instanceof Scope ? member.tests() : member))
      .map((test) => ({ ...test, skip: stronger(test.skip, this.skip), focusLine: test.focusLine ?? this.focusLine }))
  }
}

/** The skip that statements ask for as they run: by a node that `skipOf` knows, or by returning before anything else. */
export function skipInBody(body: SyntaxNode[], skipOf: (node: SyntaxNode) => Skip | null, types = CALL): Skip | null {
  const [first] = body
  if (!first) return null
  if (body.length > 1 && /^return;?$/.test(first.text)) return skipAt(first)
  return body
    .flatMap((statement) => statement.find(types))
    .map((node) => {
      const skip = skipOf(node)
      const branch = skip && node.closest(BRANCH, first.start)
      const condition = branch && (branch.child('condition') ?? branch.parts[0])
      return condition && !/^\(?true\)?$/i.test(codeOf(condition)) ? skipAt(node, condition.text) : skip
    })
    .reduce(stronger, null)
}
