import { PanelBottomClose, PanelBottomOpen } from 'lucide-react'
import { useState, type KeyboardEvent, type PointerEvent, type ReactElement } from 'react'
import type { RepoStatus } from '@shared/model/status'
import { IconButton, usePhone } from '../../ui'
import { LiveBar, LivePanel } from './live-panel'
import styles from './live.module.css'
import { useLive } from './store'

const MIN_HEIGHT_PX = 160
const MAX_HEIGHT_PX = 700
const STEP_PX: Record<string, number> = { ArrowUp: 24, ArrowDown: -24 }

function resize(heightPx: number): void {
  useLive.setState({ dockHeightPx: Math.round(Math.min(MAX_HEIGHT_PX, Math.max(MIN_HEIGHT_PX, heightPx))) })
}

/** The live panel below the board, where it can be resized or folded away. */
export function LiveDock({ repo }: { repo: RepoStatus }): ReactElement {
  const { dockOpen, dockHeightPx } = useLive()
  // An idle terminal leaves its room to the board. Once open it stays, so that a run's last lines can be read.
  const [isWanted, setWanted] = useState(false)
  const isPhone = usePhone()
  if (repo.run && !isWanted && !isPhone) setWanted(true)
  const isOpen = dockOpen && isWanted
  const toggle = (
    <IconButton
      size="sm"
      icon={isOpen ? PanelBottomClose : PanelBottomOpen}
      label={isOpen ? 'Hide the terminal' : 'Show the terminal'}
      onPress={() => {
        setWanted(true)
        useLive.setState({ dockOpen: !isOpen })
      }}
    />
  )
  if (!isOpen) {
    return (
      <div className={styles.dock}>
        <LiveBar repo={repo}>{toggle}</LiveBar>
      </div>
    )
  }
  const drag = (event: PointerEvent): void => {
    if (event.currentTarget.hasPointerCapture(event.pointerId)) resize(window.innerHeight - event.clientY)
  }
  const step = (event: KeyboardEvent): void => resize(dockHeightPx + (STEP_PX[event.key] ?? 0))
  return (
    <div className={styles.dock} style={{ height: dockHeightPx }}>
      <div
        role="separator"
        aria-label="Height of the terminal"
        aria-valuenow={dockHeightPx}
        aria-valuemin={MIN_HEIGHT_PX}
        aria-valuemax={MAX_HEIGHT_PX}
        tabIndex={0}
        className={styles.grip}
        onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
        onPointerMove={drag}
        onKeyDown={step}
      />
      <LivePanel repo={repo} isDocked>
        {toggle}
      </LivePanel>
    </div>
  )
}
