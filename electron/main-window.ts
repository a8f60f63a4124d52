import { join } from 'node:path'
import { app, BrowserWindow, Menu, nativeTheme, screen, type ContextMenuParams } from 'electron'
import type { Client } from '@shared/contract'
import { MINUTE_MS } from '@shared/format'
import { routes } from '@shared/routes'
import { CHANNELS, type PageCommand } from './channels'
import { appIcon } from './icons'
import { connectPage } from './page-connection'
import { confine, PAGE_URL } from './page-security'
import { loadWindowState, saveWindowState } from './window-state'

/** More crashes than this in a minute, and reloading is not helping. */
const MAX_RELOADS = 3

/** The app's one window. Closing destroys it, so that a night in the tray costs no renderer. */
export class MainWindow {
  private window: BrowserWindow | null = null
  private crashTimes: number[] = []

  constructor(
    private readonly client: Client,
    private readonly onProblem: (title: string, detail: string) => void,
  ) {}

  show(route?: string): void {
    if (!this.window) return this.open(route ?? routes.tonight)
    if (route) this.send(CHANNELS.navigate, route)
    if (this.window.isMinimized()) this.window.restore()
    this.window.show()
  }

  run(command: PageCommand, repoId?: string): void {
    this.show()
    this.send(CHANNELS.command, command, repoId)
  }

  private send(channel: string, ...values: unknown[]): void {
    const contents = this.window?.webContents
    if (contents?.isLoadingMainFrame()) contents.once('did-stop-loading', () => contents.send(channel, ...values))
    else contents?.send(channel, ...values)
  }

  private open(route: string): void {
    const stateFile = join(app.getPath('userData'), 'window.json')
    const displays = screen.getAllDisplays().map(({ workArea }) => workArea)
    const { bounds, maximized } = loadWindowState(stateFile, displays)
    const window = new BrowserWindow({
      ...bounds,
      minWidth: 900,
      minHeight: 560,
      title: app.name,
      icon: appIcon(),
      backgroundColor: nativeTheme.shouldUseDarkColors ? '#0e1015' : '#ffffff',
      webPreferences: {
        preload: join(__dirname, '../preload/preload.js'),
        sandbox: true,
        contextIsolation: true,
        // Outside macOS the spelling checker downloads its dictionaries.
        spellcheck: process.platform === 'darwin',
      },
    })
    this.window = window
    if (maximized) window.maximize()
    window.on('close', () => {
      saveWindowState(stateFile, { bounds: window.getNormalBounds(), maximized: window.isMaximized() })
    })
    window.on('closed', () => (this.window = null))
    window.webContents.on('render-process-gone', (_event, { reason }) => this.recover(window, reason))
    window.webContents.on('context-menu', (_event, target) => showEditMenu(window, target))
    confine(window.webContents)
    connectPage(window, this.client)
    // It rejects when the window closes or crashes while loading, which are handled above.
    window.loadURL(`${PAGE_URL}#${route}`).catch(() => {})
  }

  private recover(window: BrowserWindow, reason: string): void {
    const now = Date.now()
    this.crashTimes = [...this.crashTimes.filter((at) => now - at < MINUTE_MS), now]
    // Not from within the event, while Chromium is still taking the old renderer down.
    setImmediate(() => {
      if (window.isDestroyed()) return
      if (this.crashTimes.length <= MAX_RELOADS) return window.reload()
      window.destroy()
      this.onProblem('The window keeps crashing', `Its process ended (${reason}). Your loops are still running.`)
    })
  }
}

function showEditMenu(window: BrowserWindow, { isEditable, selectionText }: ContextMenuParams): void {
  if (!isEditable && !selectionText) return
  const roles = isEditable ? (['cut', 'copy', 'paste', 'selectAll'] as const) : (['copy'] as const)
  Menu.buildFromTemplate(roles.map((role) => ({ role }))).popup({ window })
}
