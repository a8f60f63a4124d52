import { createScanner, type Node } from 'jsonc-parser'
import { lineEndOf } from '@shared/text'

/** How a file lays out its JSON. */
export interface Layout {
  eol: string
  unit: string
}

export function layoutOf(text: string): Layout {
  return { eol: lineEndOf(text), unit: /^[ \t]+(?=["{])/m.exec(text)?.[0] ?? '  ' }
}

export const sourceOf = (text: string, node: Node): string => text.slice(node.offset, node.offset + node.length)
export const spansLines = (text: string): boolean => /[\r\n]/.test(text)

export function replaceNode(text: string, node: Node, source: string): string {
  return text.slice(0, node.offset) + source + text.slice(node.offset + node.length)
}

/** The indentation of the line that holds this offset. */
export function indentAt(text: string, offset: number): string {
  const start = Math.max(text.lastIndexOf('\n', offset), text.lastIndexOf('\r', offset)) + 1
  return /^[ \t]*/.exec(text.slice(start, offset))?.[0] ?? ''
}

/** A value as JSON for a line with this indentation, or all on one line when there is none. */
export function render(value: unknown, layout: Layout, indent: string | null): string {
  if (indent === null)
    return JSON.stringify(value, null, 1)
      .replace(/\n */g, ' ')
      .replace(/^\[ (.*) \]$/s, '[$1]')
  return JSON.stringify(value, null, layout.unit).replaceAll('\n', layout.eol + indent)
}

/** What lies between two members, cut at its comma and at the end of that line. */
function splitGap(gap: string): { beforeComma: string; comma: boolean; sameLine: string; rest: string } {
  const scanner = createScanner(gap)
  let comma = -1
  let lineEnd = -1
  while (scanner.getPosition() < gap.length) {
    scanner.scan()
    const at = scanner.getTokenOffset()
    if (gap[at] === ',') [comma, lineEnd] = [at, -1]
    else if (lineEnd === -1 && spansLines(gap.charAt(at))) lineEnd = at
  }
  const cut = lineEnd === -1 ? comma + 1 : lineEnd
  return {
    beforeComma: gap.slice(0, Math.max(comma, 0)),
    comma: comma !== -1,
    sameLine: gap.slice(comma + 1, cut),
    rest: gap.slice(cut),
  }
}

/** A member of an array or object. `from` is its old place, whose comments go with it. */
export interface Member {
  source: string
  from?: number
}

export function membersOf(text: string, container: Node): Member[] {
  return (container.children ?? []).map((child, from) => ({ source: sourceOf(text, child), from }))
}

/** The indentation that a container's members have or would get; null where they share a line. */
export function memberIndent(text: string, container: Node, layout: Layout): string | null {
  const last = container.children?.at(-1)
  if (!last) return indentAt(text, container.offset) + layout.unit
  const previous = container.children?.at(-2)
  const gapStart = previous ? previous.offset + previous.length : container.offset
  return spansLines(text.slice(gapStart, last.offset)) ? indentAt(text, last.offset) : null
}

/** Gives an array or object new members, keeping its spacing, comments and trailing comma. */
export function rewriteMembers(text: string, container: Node, members: Member[], layout: Layout): string {
  const children = container.children ?? []
  const close = container.offset + container.length - 1
  const starts = [container.offset + 1, ...children.map((child) => child.offset + child.length)]
  const gaps = starts.map((start, index) => splitGap(text.slice(start, children[index]?.offset ?? close)))
  const [first = splitGap(''), last = first] = [gaps[0], gaps.at(-1)]

  const indent = memberIndent(text, container, layout)
  const separator = indent === null ? ' ' : layout.eol + indent
  const leadOf = ({ from }: Member, index: number): string => {
    const own = from === undefined ? undefined : gaps[from]?.rest
    if (own?.trim() || (own !== undefined && (from === 0) === (index === 0))) return own
    return index === 0 && children.length > 0 && !spansLines(first.rest)
      ? (/^\s*/.exec(first.rest)?.[0] ?? '')
      : separator
  }

  const parts = [first.sameLine]
  // A line comment swallows whatever follows it on its line.
  const append = (lead: string, rest: string): void => {
    parts.push(parts.at(-1)?.includes('//') && !/^[\r\n]/.test(lead) ? layout.eol + lead : lead, rest)
  }
  for (const [index, member] of members.entries()) {
    const after = member.from === undefined ? undefined : gaps[member.from + 1]
    const comma = index < members.length - 1 || last.comma ? ',' : ''
    append(leadOf(member, index), member.source + (after?.beforeComma ?? '') + comma)
    parts.push(after?.sameLine ?? '')
  }
  const opened = children.length === 0 && members.length > 0 && !spansLines(last.rest)
  const emptied = children.length > 0 && members.length === 0 && last.rest.trim() === ''
  append(emptied ? '' : opened ? last.rest + layout.eol + indentAt(text, container.offset) : last.rest, '')
  return text.slice(0, container.offset + 1) + parts.join('') + text.slice(close)
}
