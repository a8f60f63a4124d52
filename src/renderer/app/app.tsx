import { KeyRound, Unplug } from 'lucide-react'
import { useEffect, type ReactElement } from 'react'
import type { Failure } from '@shared/errors'
import { formatTime } from '@shared/format'
import { desktop, useFromOverview } from '../client'
import { useOutage } from '../client/outage'
import { storedToken } from '../client/token'
import { useUnsavedLoaded } from '../client/unsaved'
import { applyTheme, EmptyState, ErrorState, LoadingState, Toasts, Sentence } from '../ui'
import styles from './app.module.css'
import { Overlays } from './overlays'
import { Screen } from './screen'
import { Sidebar } from './sidebar'

function Unreachable({ failure }: { failure: Failure }): ReactElement {
  if (desktop || failure.code !== 'disconnected')
    return <ErrorState title="The engine cannot be used" error={failure} />
  return storedToken() ? (
    <EmptyState icon={Unplug} title="The engine does not answer">
      It has stopped, or this link is out of date. Run <code>nightloop serve</code> and open the address that it prints.
    </EmptyState>
  ) : (
    <EmptyState icon={KeyRound} title="This page needs its token">
      Open the whole address that <code>nightloop serve</code> printed, including the part after the #.
    </EmptyState>
  )
}

function OutageNotice(): ReactElement | null {
  const { failure, since, isRefused } = useOutage()
  if (!failure) return null
  const advice = isRefused
    ? 'Nightloop was restarted, and this link no longer works. Open the new address that `nightloop serve` printed.'
    : failure.code !== 'disconnected'
      ? failure.message
      : `The engine does not answer. Reconnecting…${desktop ? '' : ' If you restarted `nightloop serve`, open the new address that it printed.'}`
  return (
    <p role="alert" data-tone="attention" className={styles.offline}>
      <Unplug size={15} aria-hidden />
      <span>
        <strong>This is how things stood at {formatTime(since)}.</strong> <Sentence>{advice}</Sentence>
      </span>
    </p>
  )
}

export function App(): ReactElement {
  const theme = useFromOverview(({ settings }) => settings.theme)
  const failure = useOutage((outage) => outage.failure)
  const hasUnsaved = useUnsavedLoaded()
  useEffect(() => applyTheme(theme), [theme])

  if (!theme || !hasUnsaved) {
    return (
      <main className={styles.main}>
        {failure ? <Unreachable failure={failure} /> : <LoadingState>Connecting to the engine…</LoadingState>}
      </main>
    )
  }
  return (
    <div className={styles.app} data-stale={failure ? '' : undefined}>
      <Sidebar />
      <main className={styles.main}>
        <OutageNotice />
        <Screen />
      </main>
      <Overlays />
      <Toasts />
    </div>
  )
}
