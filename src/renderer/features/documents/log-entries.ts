import { sectionsOf } from './sections'

export interface LogEntry {
  title: string
  date: string | null
  body: string
}

const DATE = /\d{4}-\d\d-\d\d(?:[ T]\d\d:\d\d)?/
/** Logs end an entry with a rule, which Markdown would take for the underline of a heading. */
const RULE = /^(?:-{3,}|={3,})[ \t]*$/gm

/** Undated notes above the entries stay first. Entries follow newest first, whichever end the agent writes at. */
export function logEntriesOf(log: string): LogEntry[] {
  const sections = sectionsOf(log.replace(RULE, ''))
  const hasTitle = sections.filter(({ level }) => level === 1).length === 1
  const levels = sections.map(({ level }) => level).filter((level) => level > (hasTitle ? 1 : 0))
  const entryLevel = sections.find(({ title }) => DATE.test(title))?.level ?? Math.min(...new Set(levels))

  const entries: LogEntry[] = []
  let firstEntry = 0
  for (const { level, title, text } of sections) {
    const last = entries.at(-1)
    if (last && level > entryLevel) {
      last.body += `\n\n${text.trim()}`
      continue
    }
    const body = (level === 0 ? text : text.replace(/^.*/, '')).trim()
    if (level < entryLevel && body === '') continue
    if (level < entryLevel && firstEntry === entries.length) firstEntry++
    const date = DATE.exec(title)?.[0] ?? null
    const words = title.replace(new RegExp(`^\\[?${DATE.source}[\\d:Z]*\\]?[\\s:·|–—-]*`), '')
    entries.push({ title: words, date: date?.replace('T', ' ') ?? null, body })
  }

  const dates = entries.flatMap(({ date }) => date ?? [])
  if ((dates[0] ?? '') > (dates.at(-1) ?? '')) return entries
  const start = dates.length > 0 ? entries.findIndex(({ date }) => date !== null) : firstEntry
  return [...entries.slice(0, start), ...entries.slice(start).reverse()]
}
