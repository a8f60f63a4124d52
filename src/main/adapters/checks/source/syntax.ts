/** A node of a tree-sitter tree. Types and fields are named as in its grammar. */
export class SyntaxNode {
  readonly children: SyntaxNode[] = []

  constructor(
    private readonly source: string,
    readonly type: string,
    readonly isNamed: boolean,
    /** Its role in its parent. */
    readonly field: string | null,
    readonly start: number,
    readonly end: number,
    readonly line: number,
    readonly parent: SyntaxNode | null,
  ) {}

  get text(): string {
    return this.source.slice(this.start, this.end)
  }

  get isComment(): boolean {
    return this.type.endsWith('comment')
  }

  /** Its children without punctuation, keywords and comments. */
  get parts(): SyntaxNode[] {
    return this.children.filter((child) => child.isNamed && !child.isComment)
  }

  child(field: string): SyntaxNode | undefined {
    return this.children.find((child) => child.field === field)
  }

  /** The nodes of a type at or below this one, in source order. */
  find(type: RegExp, found: SyntaxNode[] = []): SyntaxNode[] {
    if (this.isNamed && type.test(this.type)) found.push(this)
    for (const child of this.children) child.find(type, found)
    return found
  }

  /** The nearest ancestor of a type that starts at or after `from`. */
  closest(type: RegExp, from = 0): SyntaxNode | undefined {
    if (!this.parent || this.parent.start < from) return undefined
    return type.test(this.parent.type) ? this.parent : this.parent.closest(type, from)
  }

  /** The file's text between two offsets. */
  between(start: number, end?: number): string {
    return this.source.slice(start, end)
  }

  /** Where a line of the file starts. */
  offsetOfLine(line: number): number {
    return this.source.split('\n', line - 1).reduce((offset, text) => offset + text.length + 1, 0)
  }

  /** The innermost node that covers a range. */
  covering(start: number, end: number): SyntaxNode {
    return this.children.find((child) => child.start <= start && end <= child.end)?.covering(start, end) ?? this
  }
}
