import { app, BrowserWindow, Menu, Tray } from 'electron'
import type { Overview } from '@shared/model/status'
import { menuTemplate, type Action } from './actions'
import { trayIcon } from './icons'
import { trayModel } from './tray-model'

/** Puts the icon in the tray, and returns the function that keeps it and the app's badge up to date. */
export function createTray(perform: (action: Action) => void): (overview: Overview) => void {
  const tray = new Tray(trayIcon('idle', 0))
  let shown = ''
  let badge = 0

  const drawOverlay = (window: BrowserWindow): void => {
    if (process.platform !== 'win32') return
    window.setOverlayIcon(badge > 0 ? trayIcon('needs-you', badge) : null, badge > 0 ? `${badge} in the inbox` : '')
  }
  app.on('browser-window-created', (_event, window) => setImmediate(() => drawOverlay(window)))
  // On macOS a click opens the menu.
  if (process.platform !== 'darwin') tray.on('click', () => perform({ type: 'open' }))

  return (overview) => {
    const model = trayModel(overview)
    const serialized = JSON.stringify(model)
    if (serialized === shown) return
    shown = serialized
    badge = overview.inbox.length
    tray.setImage(trayIcon(model.state, model.count))
    tray.setToolTip(`${app.name}: ${model.summary}`)
    tray.setContextMenu(Menu.buildFromTemplate(menuTemplate(model.items, perform)))
    if (process.platform === 'darwin') tray.setTitle(String(model.count || ''), { fontType: 'monospacedDigit' })
    if (process.platform === 'win32') BrowserWindow.getAllWindows().forEach(drawOverlay)
    else app.setBadgeCount(badge)
  }
}
