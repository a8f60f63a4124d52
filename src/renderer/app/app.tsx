import { KeyRound, Unplug } from 'lucide-react'
import { useEffect, type ReactElement } from 'react'
import type { Failure } from '@shared/errors'
import { desktop } from '../client'
import { useEngine } from '../client/overview'
import { storedToken } from '../client/token'
import { applyTheme, EmptyState, ErrorState, LoadingState, Toasts } from '../ui'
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

export function App(): ReactElement {
  const theme = useEngine((state) => state.overview?.settings.theme)
  const failure = useEngine((state) => state.failure)
  useEffect(() => applyTheme(theme), [theme])

  if (!theme) {
    return (
      <main className={styles.main}>
        {failure ? <Unreachable failure={failure} /> : <LoadingState>Connecting to the engine…</LoadingState>}
      </main>
    )
  }
  return (
    <div className={styles.app}>
      <Sidebar />
      <main className={styles.main}>
        {failure && (
          <p role="alert" data-tone="attention" className={styles.offline}>
            <Unplug size={15} aria-hidden />
            {failure.message} What you see may be out of date. {failure.code === 'disconnected' && 'Reconnecting…'}
          </p>
        )}
        <Screen />
      </main>
      <Overlays />
      <Toasts />
    </div>
  )
}
