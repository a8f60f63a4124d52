import { lazy, Suspense, useEffect, type ReactElement } from 'react'
import { desktop } from '../client'
import { useConsoles } from '../features/consoles/store'
import { useFolderDrop } from '../features/first-run/use-folder-drop'
import { useBrowserNotices } from '../features/notices/browser-notices'
import { Palette } from '../features/palette/palette'
import { useShortcuts } from '../features/palette/shortcuts'
import { ShortcutsDialog } from '../features/palette/shortcuts-dialog'
import { openPalette, usePalette } from '../features/palette/store'
import { PreflightDialog } from '../features/preflight/preflight-dialog'
import { openPreflight, usePreflightDialog } from '../features/preflight/store'
import { RepoDialogs } from '../features/repos/repo-dialogs'
import { useRepoDialog } from '../features/repos/store'
import { StartDialog } from '../features/start/start-dialog'
import { openStart, useStartDialog } from '../features/start/store'
import { navigate } from '../router'

const ConsoleDialog = lazy(async () => ({
  default: (await import('../features/consoles/console-dialog')).ConsoleDialog,
}))

const DESKTOP_COMMANDS = { palette: openPalette, 'start-all': openStart, preflight: openPreflight }

/** The dialogs that can open over any screen, and the keys, menus and drops that open them. */
export function Overlays(): ReactElement {
  useShortcuts()
  useFolderDrop()
  useBrowserNotices()
  useEffect(() => desktop?.onNavigate((route) => navigate(route)), [])
  useEffect(() => desktop?.onCommand((command, repoId) => DESKTOP_COMMANDS[command](repoId)), [])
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
