import type { SearchAddon } from '@xterm/addon-search'
import { SquareTerminal } from 'lucide-react'
import { useCallback, useState, type ReactElement, type ReactNode } from 'react'
import type { Failure } from '@shared/errors'
import { formatAgo } from '@shared/format'
import type { RepoStatus } from '@shared/model/status'
import { client, follow, useAction } from '../../client'
import { Composer, IconButton, SegmentedControl, toast, useNow } from '../../ui'
import { RESET_SCREEN, TerminalView, type TerminalHandle } from '../../ui/terminal-view'
import { openShell } from '../consoles/store'
import styles from './live.module.css'
import { useLive } from './store'
import { TerminalSearch } from './terminal-search'

const VIEWS = [
  { value: 'readable', label: 'Readable' },
  { value: 'raw', label: 'Raw' },
] as const

function LastOutput({ at }: { at: string }): ReactNode {
  return `last output ${formatAgo(at, useNow())}`
}

export function LiveBar({ repo, children }: { repo: RepoStatus; children: ReactNode }): ReactElement {
  const at = repo.run?.current?.lastOutputAt
  return (
    <div className={styles.bar}>
      <h2>Live</h2>
      <span className={`${styles.status} dim truncate numeric`}>
        {at ? <LastOutput at={at} /> : 'no agent is running'}
      </span>
      {children}
    </div>
  )
}

function Steering({ repo }: { repo: RepoStatus }): ReactElement {
  const steer = useAction(async (text: string, sent: () => void) => {
    await client.call('runs.steer', { repoId: repo.id, text })
    sent()
    toast('Sent. The next iteration does this before any task.')
  })
  return (
    <div className={styles.steering}>
      <Composer
        draftKey={`steer:${repo.id}`}
        label="Steer the next iteration"
        placeholder="Steer the next iteration…"
        action="Send"
        pending={steer.pending}
        onSend={steer.run}
      />
    </div>
  )
}

/** The agent's output as it comes, with search and steering. `children` are further controls for its bar. */
export function LivePanel({ repo, children }: { repo: RepoStatus; children?: ReactNode }): ReactElement {
  const view = useLive((live) => live.view)
  const [search, setSearch] = useState<SearchAddon | null>(null)
  const [isBlank, setBlank] = useState(false)
  const [failure, setFailure] = useState<Failure | null>(null)
  const attach = useCallback(
    (handle: TerminalHandle) => {
      setSearch(handle.search)
      return follow(
        'terminal',
        { repoId: repo.id, view },
        ({ kind, text }) => {
          handle.terminal.write(kind === 'screen' ? RESET_SCREEN + text : text)
          setBlank(kind === 'screen' && text === '')
          setFailure(null)
        },
        setFailure,
      )
    },
    [repo.id, view],
  )
  const note =
    failure?.message ??
    (isBlank &&
      (repo.run ? 'Waiting for the first output…' : 'Press Start, and the agent’s work appears here as it happens.'))
  return (
    <section aria-label="Live output" className={styles.panel}>
      <LiveBar repo={repo}>
        {search && <TerminalSearch search={search} />}
        <SegmentedControl
          aria-label="View"
          options={[...VIEWS]}
          value={view}
          onChange={(view) => useLive.setState({ view })}
        />
        <IconButton size="sm" icon={SquareTerminal} label="Open a shell" onPress={() => openShell(repo.id)} />
        {children}
      </LiveBar>
      <div className={styles.screen}>
        <TerminalView label="Agent output" attach={attach} />
        {note && <p className={styles.note}>{note}</p>}
      </div>
      <Steering repo={repo} />
    </section>
  )
}
