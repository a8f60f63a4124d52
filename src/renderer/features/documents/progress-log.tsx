import { ScrollText, Search } from 'lucide-react'
import { type ReactElement, useDeferredValue, useMemo, useState } from 'react'
import { dotted, plural } from '@shared/format'
import { Button, EmptyState, Row, TextField, AgentText } from '../../ui'
import { logEntriesOf } from './log-entries'
import styles from './progress-log.module.css'

const ENTRIES_AT_ONCE = 30

/** Of a longer log both ends are read, since either may hold the latest entries. */
const END_CHARS = 250_000

export function ProgressLog({ log }: { log: string }): ReactElement {
  const [filter, setFilter] = useState('')
  const [count, setCount] = useState(ENTRIES_AT_ONCE)
  const isCut = log.length > 2 * END_CHARS
  const entries = useMemo(
    () => logEntriesOf(isCut ? `${log.slice(0, END_CHARS)}\n\n…\n\n${log.slice(-END_CHARS)}` : log),
    [log, isCut],
  )
  const wanted = useDeferredValue(filter.trim().toLowerCase())
  if (entries.length === 0) {
    return (
      <EmptyState icon={ScrollText} title="Nothing is logged yet">
        Each iteration adds a note here before it commits.
      </EmptyState>
    )
  }
  const found = entries.filter(({ title, date, body }) =>
    `${date ?? ''} ${title} ${body}`.toLowerCase().includes(wanted),
  )
  return (
    <div className={styles.log}>
      <Row>
        <TextField aria-label="Filter the log" placeholder="Filter" icon={Search} value={filter} onChange={setFilter} />
        <span role="status" className="dim">
          {dotted(plural(found.length, 'entry', 'entries'), isCut && 'the middle of this long log is left out')}
        </span>
      </Row>
      <ol className={styles.entries}>
        {found.slice(0, count).map(({ title, date, body }, index) => (
          <li key={index}>
            <div className={styles.title}>
              <h3>{title || 'Notes'}</h3>
              {date && <time className="dim numeric">{date}</time>}
            </div>
            <AgentText>{body}</AgentText>
          </li>
        ))}
      </ol>
      {found.length > count && <Button onPress={() => setCount(count + ENTRIES_AT_ONCE)}>Show earlier entries</Button>}
    </div>
  )
}
