import { lazy, Suspense, useEffect, type ComponentType, type ReactElement } from 'react'
import { desktop } from '../client'
import { useFolderDrop } from '../features/first-run/use-folder-drop'
import { useBrowserNotices } from '../features/notices/browser-notices'
import { useShortcuts } from '../features/palette/shortcuts'
import { openPalette } from '../features/palette/store'
import { openPreflight } from '../features/preflight/store'
import { openStart } from '../features/start/store'
import { navigate } from '../router'
import { toastError } from '../ui'

/** Loaded just after the first screen, so that they neither hold it up nor keep the user waiting later. */
const Dialogs = lazy<ComponentType>(() =>
  import('./dialogs').then(
    (loaded) => ({ default: loaded.Dialogs }),
    () => {
      toastError('Part of the page did not load, so no dialog can open. Reload the page.')
      return { default: () => null }
    },
  ),
)

const DESKTOP_COMMANDS = { palette: openPalette, 'start-all': openStart, preflight: openPreflight }

/** The keys, menus and drops that work on any screen, and the dialogs that they open. */
export function Overlays(): ReactElement {
  useShortcuts()
  useFolderDrop()
  useBrowserNotices()
  useEffect(() => desktop?.onNavigate((route) => navigate(route)), [])
  useEffect(() => desktop?.onCommand((command, repoId) => DESKTOP_COMMANDS[command](repoId)), [])
  return (
    <Suspense>
      <Dialogs />
    </Suspense>
  )
}
