export interface ListedTask {
  title: string
  criteria: string[]
}

const MARKER = /^(?:[-*+•◦▪–]\s+|\d{1,4}[.)]\s+)?(?:\[[ xX]?\]\s*)?/
const HEADING_OR_RULE = /^(#{1,6}\s|[-=*_]{3,}$)/

/** A pasted list: a task on each line, and its criteria indented below. Bullets, numbers and boxes are dropped. */
export function parseTaskList(text: string): ListedTask[] {
  const tasks: ListedTask[] = []
  let taskIndent = Infinity
  for (const line of text.split(/\r\n?|\n/)) {
    const words = line.trim().replace(MARKER, '')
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
