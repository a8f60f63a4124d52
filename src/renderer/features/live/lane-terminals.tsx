import type { SearchAddon } from '@xterm/addon-search'
import type { ReactElement } from 'react'
import type { RepoStatus } from '@shared/model/status'
import { taskName } from '@shared/task-names'
import { Tabs } from '../../ui'
import { LaneMark } from '../lanes/lane-mark'
import { LiveTerminal } from './live-terminal'
import styles from './live.module.css'
import type { View } from './store'

/** Every lane side by side, Nightloop's own lines from all of them, or one lane. */
export type LaneTab = 'all' | 'summary' | `${number}`

interface PaneProps {
  repo: RepoStatus
  view: View
  onSearch?: (search: SearchAddon) => void
}

function LanePane({ lane, ...props }: PaneProps & { lane: number }): ReactElement {
  const status = props.repo.run?.lanes[lane - 1]
  const task = status?.current ? taskName(status.current) : ''
  return (
    <section aria-label={`Lane ${lane}`} className={styles.lane}>
      <div className={styles.laneHead}>
        <h3>Lane {lane}</h3>
        <span className="truncate" title={task}>
          {task}
        </span>
        {status && <LaneMark lane={status} />}
      </div>
      <LiveTerminal {...props} lane={lane} />
    </section>
  )
}

interface LaneTerminalsProps extends PaneProps {
  count: number
  /** There is room for the lanes side by side. */
  isRoomy: boolean
  tab: LaneTab
  onTab: (tab: LaneTab) => void
}

export function LaneTerminals({ count, isRoomy, tab, onTab, ...pane }: LaneTerminalsProps): ReactElement {
  const lanes = Array.from({ length: count }, (_, index) => index + 1)
  const tabs: { id: LaneTab; label: string }[] = [
    ...(isRoomy ? [{ id: 'all' as const, label: 'All lanes' }] : []),
    { id: 'summary', label: 'Summary' },
    ...lanes.map((lane) => ({ id: `${lane}` as const, label: `Lane ${lane}` })),
  ]
  return (
    <Tabs aria-label="Lanes" tabs={tabs} value={tab} onChange={onTab} className={styles.lanes}>
      {tab === 'all' ? (
        <div className={styles.grid}>
          {lanes.map((lane) => (
            <LanePane key={lane} repo={pane.repo} view={pane.view} lane={lane} />
          ))}
        </div>
      ) : tab === 'summary' ? (
        <LiveTerminal {...pane} view="readable" />
      ) : (
        <LanePane {...pane} lane={Number(tab)} />
      )}
    </Tabs>
  )
}
