import type { SearchAddon } from '@xterm/addon-search'
import { useCallback, useState, type ReactElement } from 'react'
import type { Failure } from '@shared/errors'
import type { RepoStatus } from '@shared/model/status'
import { follow } from '../../client'
import { RESET_SCREEN, TerminalView, type TerminalHandle } from '../../ui/terminal-view'
import styles from './live.module.css'
import type { View } from './store'

interface LiveTerminalProps {
  repo: RepoStatus
  view: View
  lane?: number
  onSearch?: (search: SearchAddon) => void
}

function whyBlank({ run }: RepoStatus, lane?: number): string {
  if (lane !== undefined && !run?.lanes[lane - 1]?.current) return 'This lane has had no task.'
  return run ? 'Waiting for the first output…' : 'Press Start, and the agent’s work appears here as it happens.'
}

export function LiveTerminal({ repo, view, lane, onSearch }: LiveTerminalProps): ReactElement {
  const [isBlank, setBlank] = useState(false)
  const [failure, setFailure] = useState<Failure | null>(null)
  const attach = useCallback(
    (handle: TerminalHandle) => {
      onSearch?.(handle.search)
      return follow(
        'terminal',
        { repoId: repo.id, view, lane },
        ({ kind, text }) => {
          handle.terminal.write(kind === 'screen' ? RESET_SCREEN + text : text)
          setBlank(kind === 'screen' && text === '')
          setFailure(null)
        },
        setFailure,
      )
    },
    [repo.id, view, lane, onSearch],
  )
  const note = failure?.message ?? (isBlank && whyBlank(repo, lane))
  return (
    <div className={styles.screen}>
      <TerminalView label={lane ? `Output of lane ${lane}` : 'Agent output'} attach={attach} />
      {note && <p className={styles.note}>{note}</p>}
    </div>
  )
}
