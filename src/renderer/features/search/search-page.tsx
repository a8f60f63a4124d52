import { Search, SearchX } from 'lucide-react'
import { useEffect, useRef, useState, type KeyboardEvent, type ReactElement } from 'react'
import { plural } from '@shared/format'
import { routes } from '@shared/routes'
import { useCall } from '../../client'
import { navigate, useRoute, withQuery } from '../../router'
import { Button, EmptyState, ErrorState, LoadingState, Page, PageHeader, Row, Spinner, TextField } from '../../ui'
import { RepoSelect } from '../review/repo-select'
import { Hits } from './hits'
import styles from './search.module.css'

const TYPING_PAUSE_MS = 150
const INDEXING_POLL_MS = 700
const FIRST_HITS = 50
const MOST_HITS = 500
const STEPS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1 }

function moveAmongHits(event: KeyboardEvent<HTMLElement>): void {
  const stops = [...event.currentTarget.querySelectorAll<HTMLElement>('input[type=search], a')]
  const at = stops.indexOf(event.target as HTMLElement)
  const step = STEPS[event.key] ?? (event.key === 'Enter' && at === 0 ? 1 : 0)
  if (!step || at < 0) return
  event.preventDefault()
  stops[at + step]?.focus()
}

function Results({ search, repoId }: { search: string; repoId?: string }): ReactElement {
  const [limit, setLimit] = useState(FIRST_HITS)
  const { data, error, reload } = useCall(
    'search.find',
    { query: search, repoId, limit },
    { askAgainMs: ({ unindexed }) => unindexed > 0 && INDEXING_POLL_MS },
  )
  if (!data) return error ? <ErrorState error={error} onRetry={reload} /> : <LoadingState>Searching…</LoadingState>
  const { hits, more, unindexed } = data
  if (hits.length === 0 && unindexed === 0) {
    return (
      <EmptyState icon={SearchX} title="Nothing matches">
        Every word has to be in the same message or tool call. Try fewer words{repoId && ', or all repositories'}.
      </EmptyState>
    )
  }
  return (
    <>
      <div role="status">
        <Row className="dim">
          {more ? `The newest ${hits.length} matches` : plural(hits.length, 'match', 'matches')}
          {unindexed > 0 && (
            <>
              <Spinner /> Still reading {plural(unindexed, 'transcript')}
            </>
          )}
        </Row>
      </div>
      <Hits hits={hits} search={search} />
      {more && limit < MOST_HITS && <Button onPress={() => setLimit(MOST_HITS)}>Show more</Button>}
    </>
  )
}

export function SearchPage(): ReactElement {
  const { query } = useRoute()
  const search = query.get('q') ?? ''
  const repoId = query.get('repo') ?? undefined
  const show = (q: string, repo?: string): void => navigate(withQuery(routes.search, { q, repo }), { replace: true })

  // The field runs ahead of the address for as long as the user types.
  const [typed, setTyped] = useState<string | null>(null)
  if (typed === search) setTyped(null)
  const pause = useRef<number>(undefined)
  useEffect(() => () => clearTimeout(pause.current), [])
  const type = (text: string): void => {
    setTyped(text)
    clearTimeout(pause.current)
    pause.current = window.setTimeout(() => show(text, repoId), TYPING_PAUSE_MS)
  }

  return (
    <Page narrow>
      <PageHeader title="Search" subtitle="Every task, verdict and transcript" />
      <div className={styles.search} onKeyDownCapture={moveAmongHits}>
        <div className={styles.fields}>
          <TextField
            autoFocus
            type="search"
            aria-label="Search for"
            placeholder="An error, a file, a command, something the agent said…"
            icon={Search}
            maxLength={500}
            value={typed ?? search}
            onChange={type}
          />
          <RepoSelect value={repoId} onChange={(chosen) => show(search, chosen)} />
        </div>
        {search.trim() ? (
          <Results key={search} search={search} repoId={repoId} />
        ) : (
          <EmptyState icon={Search} title="Find what an agent said or did">
            Put a phrase in &quot;quotes&quot;. A result opens the transcript at the match.
          </EmptyState>
        )}
      </div>
    </Page>
  )
}
