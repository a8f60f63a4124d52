import { Search, X } from 'lucide-react'
import { useRef, type ReactElement } from 'react'
import { AGENT_LABELS, VERDICT_LABELS } from '@shared/labels'
import { AgentId } from '@shared/model/agent'
import { Verdict } from '@shared/model/iteration'
import type { HistoryFilters } from '@shared/model/review'
import { Button, optionsOf, Select, TextField } from '../../ui'
import { useKeys } from '../iteration/use-keys'
import styles from './history.module.css'

const SHOWN = optionsOf({
  all: 'All',
  unreviewed: 'Not reviewed',
  flagged: 'Flagged',
  ...VERDICT_LABELS,
  blocked: 'Blocked or needs a decision',
})
const AGENTS = optionsOf({ all: 'Any agent', ...AGENT_LABELS })

/** The filters that an address holds. Values that mean nothing filter nothing. */
export function filtersOf(query: URLSearchParams, text: string): HistoryFilters {
  const show = query.get('show')
  const verdict = Verdict.safeParse(show).data
  return {
    verdicts: verdict && [verdict],
    flagged: show === 'flagged' || undefined,
    unreviewed: show === 'unreviewed' || undefined,
    agent: AgentId.safeParse(query.get('agent')).data,
    taskId: query.get('task') ?? undefined,
    text: text.trim() || undefined,
  }
}

interface FiltersProps {
  query: URLSearchParams
  onChange: (change: Record<string, string | null>) => void
  text: string
  onText: (text: string) => void
  onSearch: () => void
}

export function Filters({ query, onChange, text, onText, onSearch }: FiltersProps): ReactElement {
  const field = useRef<HTMLInputElement>(null)
  useKeys({ '/': () => field.current?.focus() })
  const task = query.get('task')
  const select = (name: string, label: string, options: typeof SHOWN | typeof AGENTS): ReactElement => (
    <Select
      aria-label={label}
      options={options}
      value={options.find(({ value }) => value === query.get(name))?.value ?? 'all'}
      onChange={(value) => onChange({ [name]: value === 'all' ? null : value })}
    />
  )
  return (
    <div className={styles.filters}>
      <TextField
        aria-label="Filter by task or reason"
        placeholder="Filter or search…"
        icon={Search}
        maxLength={500}
        inputRef={field}
        value={text}
        onChange={onText}
        onKeyDown={(event) => {
          if (event.key === 'Enter') onSearch()
          else if (event.key === 'Escape') field.current?.blur()
          else event.continuePropagation()
        }}
      />
      <div className={styles.selects}>
        {select('show', 'Show', SHOWN)}
        {select('agent', 'Agent', AGENTS)}
      </div>
      {task && (
        <Button size="sm" icon={X} onPress={() => onChange({ task: null })}>
          <span className="truncate">Only {task}</span>
        </Button>
      )}
      {text.trim() && (
        <Button size="sm" variant="ghost" icon={Search} onPress={onSearch}>
          Search the transcripts too
        </Button>
      )}
    </div>
  )
}
