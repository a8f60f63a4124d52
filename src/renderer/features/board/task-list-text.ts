export interface ListedTask {
  title: string
  criteria: string[]
}

const MARKER = /^(?:[-*+•◦▪–]\s+|\d{1,4}[.)]\s+)?(?:\[[ xX]?\]\s*)?/
const HEADING_OR_RULE = /^(#{1,6}\s|[-=*_]{3,}$)/

export const onOneLine = (text: string): string => text.replace(/\s+/g, ' ').trim()

/**
 * A pasted list: a task on each line, and its criteria indented below. Bullets, numbers and boxes are dropped.
 * A list that was written from tasks has `own` texts: there only one bullet goes, and such a text comes back whole.
 */
export function parseTaskList(text: string, own?: string[]): ListedTask[] {
  const originals = new Map(own?.map((original) => [onOneLine(original), original]))
  const tasks: ListedTask[] = []
  let taskIndent = Infinity
  for (const line of text.split(/\r\n?|\n/)) {
    const bare = line.trim().replace(own ? /^[-*+•](\s+|$)/ : MARKER, '')
    const words = originals.get(bare) ?? bare
    if (words === '' || HEADING_OR_RULE.test(line.trim())) continue
    const indent = line.replaceAll('\t', '    ').search(/\S/)
    // One stray space does not make a criterion.
    if (indent > taskIndent + 1) {
      tasks.at(-1)?.criteria.push(words)
    } else {
      taskIndent = indent
      tasks.push({ title: words, criteria: [] })
    }
  }
  return tasks
}
