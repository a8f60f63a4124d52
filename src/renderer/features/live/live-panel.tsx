import type { SearchAddon } from '@xterm/addon-search'
import { SquareTerminal } from 'lucide-react'
import { useState, type ReactElement, type ReactNode } from 'react'
import { formatAgo } from '@shared/format'
import { iterationsInHand } from '@shared/lanes'
import type { RepoStatus } from '@shared/model/status'
import { client, useAction } from '../../client'
import { Composer, IconButton, SegmentedControl, toast, useNow, usePhone } from '../../ui'
import { openShell } from '../consoles/store'
import { LaneTerminals, type LaneTab } from './lane-terminals'
import { LiveTerminal } from './live-terminal'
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
  const at = iterationsInHand(repo.run)
    .map(({ lastOutputAt }) => lastOutputAt)
    .sort()
    .at(-1)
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

interface PanelProps {
  repo: RepoStatus
  isDocked?: boolean
  /** Further controls for its bar. */
  children?: ReactNode
}

function Panel({ repo, isDocked = false, children }: PanelProps): ReactElement {
  const view = useLive((live) => live.view)
  const [search, setSearch] = useState<SearchAddon | null>(null)
  // The lanes stay once their run has ended, so that their last lines can be read.
  const [lanes, setLanes] = useState(0)
  if (repo.run && repo.run.lanes.length !== lanes) setLanes(repo.run.lanes.length)
  const [chosen, choose] = useState<LaneTab>('all')
  const isRoomy = !usePhone() && !isDocked && lanes > 1
  const fallback = lanes === 1 ? '1' : 'summary'
  const tab = (chosen === 'all' && !isRoomy) || Number(chosen) > lanes ? fallback : chosen
  const shown = lanes > 0 ? tab : null
  const pane = { repo, view, onSearch: setSearch }
  return (
    <section aria-label="Live output" className={styles.panel}>
      <LiveBar repo={repo}>
        {search && shown !== 'all' && <TerminalSearch key={shown} search={search} />}
        {shown !== 'summary' && (
          <SegmentedControl
            aria-label="View"
            options={[...VIEWS]}
            value={view}
            onChange={(view) => useLive.setState({ view })}
          />
        )}
        <IconButton size="sm" icon={SquareTerminal} label="Open a shell" onPress={() => openShell(repo.id)} />
        {children}
      </LiveBar>
      {lanes > 0 ? (
        <LaneTerminals {...pane} count={lanes} isRoomy={isRoomy} tab={tab} onTab={choose} />
      ) : (
        <LiveTerminal {...pane} />
      )}
      <Steering repo={repo} />
    </section>
  )
}

/** The agents' output as it comes, with search and steering. */
export function LivePanel(props: PanelProps): ReactElement {
  return <Panel key={props.repo.id} {...props} />
}
