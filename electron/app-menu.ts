import { routes } from '@shared/routes'
import { SEPARATOR, type Action, type Item } from './actions'

const item = (label: string, action: Action, keys?: string): Item => ({
  label,
  action,
  accelerator: keys && `CmdOrCtrl+${keys}`,
})
const page = (label: string, route: string, keys: string): Item => item(label, { type: 'open', route }, keys)
const roles = (...names: Item['role'][]): Item[] => names.map((role) => ({ role }))

export function appMenu(platform: NodeJS.Platform): Item[] {
  const isMac = platform === 'darwin'
  const own = [page('Settings…', routes.settings, ','), item('Install the command…', { type: 'install-command' })]
  const hiding = roles('hide', 'hideOthers', 'unhide')
  const macMenu: Item = {
    role: 'appMenu',
    submenu: [
      { role: 'about' },
      SEPARATOR,
      ...own,
      SEPARATOR,
      { role: 'services' },
      ...hiding,
      SEPARATOR,
      { role: 'quit' },
    ],
  }
  return [
    ...(isMac ? [macMenu] : []),
    {
      label: 'File',
      submenu: [
        page('Add a repository…', routes.add, 'O'),
        SEPARATOR,
        ...(isMac ? [] : [...own, SEPARATOR]),
        { role: 'close' },
        ...(isMac ? [] : [item('Quit', { type: 'quit' }, 'Q')]),
      ],
    },
    { role: 'editMenu' },
    {
      label: 'View',
      submenu: [
        page('Tonight', routes.tonight, '1'),
        page('Inbox', routes.inbox, '2'),
        page('Review', routes.review, '3'),
        page('Search', routes.search, 'Shift+F'),
        item('Command palette…', { type: 'command', command: 'palette' }, 'K'),
        SEPARATOR,
        ...roles('resetZoom', 'zoomIn', 'zoomOut', 'togglefullscreen'),
        SEPARATOR,
        ...roles('reload', 'toggleDevTools'),
      ],
    },
    {
      label: 'Loops',
      submenu: [
        item('Start all…', { type: 'command', command: 'start-all' }, 'Shift+Enter'),
        item('Pause all', { type: 'pause' }),
        item('Resume all', { type: 'resume' }),
        item('Stop all', { type: 'stop' }),
        SEPARATOR,
        item('Preflight…', { type: 'command', command: 'preflight' }),
      ],
    },
    ...(isMac ? roles('windowMenu') : []),
    {
      role: 'help',
      submenu: [
        item('Send a test notification', { type: 'test-notification' }),
        item('Show the data folder', { type: 'show-data-folder' }),
        ...(isMac ? [] : roles('about')),
      ],
    },
  ]
}
