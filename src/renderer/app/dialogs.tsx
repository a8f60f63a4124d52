import { lazy, Suspense, type ReactElement } from 'react'
import { useConsoles } from '../features/consoles/store'
import { Palette } from '../features/palette/palette'
import { ShortcutsDialog } from '../features/palette/shortcuts-dialog'
import { usePalette } from '../features/palette/store'
import { PreflightDialog } from '../features/preflight/preflight-dialog'
import { usePreflightDialog } from '../features/preflight/store'
import { RepoDialogs } from '../features/repos/repo-dialogs'
import { useRepoDialog } from '../features/repos/store'
import { StartDialog } from '../features/start/start-dialog'
import { useStartDialog } from '../features/start/store'

const ConsoleDialog = lazy(async () => ({
  default: (await import('../features/consoles/console-dialog')).ConsoleDialog,
}))

/** The dialogs that can open over any screen. */
export function Dialogs(): ReactElement {
  const start = useStartDialog((state) => state.open)
  const preflight = usePreflightDialog((state) => state.open)
  const repoDialog = useRepoDialog((state) => state.open)
  const consoleRequest = useConsoles((state) => state.open)
  const palette = usePalette((state) => state.open)
  return (
    <>
      {start && <StartDialog key={start.repoId} {...start} />}
      {preflight && <PreflightDialog {...preflight} />}
      {repoDialog && <RepoDialogs {...repoDialog} />}
      <Suspense>{consoleRequest && <ConsoleDialog request={consoleRequest} />}</Suspense>
      {palette === 'commands' && <Palette />}
      {palette === 'shortcuts' && <ShortcutsDialog />}
    </>
  )
}
