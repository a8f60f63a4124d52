import { MessageSquareOff, Pause, Play } from 'lucide-react'
import { useCallback, useRef, useState, type ReactElement } from 'react'
import { formatDuration } from '@shared/format'
import { client } from '../../client'
import { Button, EmptyState, IconButton, toastError } from '../../ui'
import { RESET_SCREEN, TerminalView, type TerminalHandle } from '../../ui/terminal-view'
import type { IterationKey } from '../iteration/names'
import { Player, type PlayerState } from './player'
import styles from './transcript.module.css'

const SPEEDS = [1, 4, 16]

/** Opens on the last screen, which tells most; Play then starts from the beginning. */
export function Replay({ repoId, iteration, view }: IterationKey & { view: 'readable' | 'raw' }): ReactElement {
  const player = useRef<Player>(null)
  const [state, setState] = useState<PlayerState>()
  const [speed, setSpeed] = useState(1)
  const attach = useCallback(
    ({ terminal }: TerminalHandle) => {
      const attached = new Player({
        read: (place) => client.call('transcript.replay', { repoId, iteration, view, ...place }),
        clear: () => terminal.write(RESET_SCREEN),
        write: (text) => new Promise((resolve) => (text ? terminal.write(text, resolve) : resolve())),
        onState: setState,
        onError: toastError,
      })
      player.current = attached
      attached.seek(Number.MAX_SAFE_INTEGER)
      terminal.element?.closest(`.${styles.replay}`)?.scrollIntoView({ block: 'nearest' })
      return () => attached.close()
    },
    [repoId, iteration, view],
  )
  const speedUp = (): void => {
    const next = SPEEDS[SPEEDS.indexOf(speed) + 1] ?? 1
    setSpeed(next)
    if (player.current) player.current.speed = next
  }

  if (state?.missing) {
    return (
      <EmptyState icon={MessageSquareOff} title="There is nothing to replay">
        {state.missing}
      </EmptyState>
    )
  }
  const { playing = false, durationMs = 0 } = state ?? {}
  const ms = Math.min(state?.ms ?? 0, durationMs)
  return (
    <div className={styles.replay}>
      <TerminalView label="Replay" attach={attach} />
      <div className={styles.controls}>
        <IconButton
          icon={playing ? Pause : Play}
          label={playing ? 'Pause' : 'Play'}
          onPress={() => player.current?.toggle()}
        />
        <input
          type="range"
          aria-label="Position"
          aria-valuetext={formatDuration(ms)}
          step="any"
          max={durationMs}
          value={ms}
          onChange={({ target }) => player.current?.seek(target.valueAsNumber)}
        />
        <span className="dim numeric">
          {formatDuration(ms)} of {formatDuration(durationMs)}
        </span>
        <Button size="sm" variant="ghost" aria-label={`Speed: ${speed}×`} onPress={speedUp}>
          {speed}×
        </Button>
      </div>
    </div>
  )
}
