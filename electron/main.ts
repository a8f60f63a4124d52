import { join, resolve } from 'node:path'
import { setImmediate as nextTurn } from 'node:timers/promises'
import { app, BrowserWindow, Menu, shell } from 'electron'
import { dataFolder, makeDataFolder } from '@main/api/host/data-folder'
import type { Client } from '@shared/contract'
import { messageOf } from '@shared/errors'
import { Desktop } from './desktop'
import { IS_DEV } from './dev-mode'
import { showDialog } from './dialogs'
import { startsHidden, wasLaunchedAtLogin } from './launch-at-login'
import { registerPageScheme, servePage } from './page-security'
import { pendingClient } from './pending-client'

const APP_ID = 'dev.nightloop.app'
const OPEN_FLAG = '--open='

const home = dataFolder()

function folderToOpen(argv: string[], cwd: string): string | undefined {
  const flag = argv.find((argument) => argument.startsWith(OPEN_FLAG))
  return flag && resolve(cwd, flag.slice(OPEN_FLAG.length))
}

async function start(): Promise<Desktop> {
  await app.whenReady()
  servePage()
  // If it fails, the page's requests stay unanswered: the app is on its way out.
  const engine = new Promise<Client>((resolve) => void loadEngine().then(resolve, giveUp))
  return new Desktop(pendingClient(engine), home)
}

/** A turn later, so that the window is created first and its renderer starts beside the engine. */
async function loadEngine(): Promise<Client> {
  await nextTurn()
  const { startEngine } = await import('./start-engine')
  return startEngine(home, (error) => void giveUp(error))
}

/** With no engine there is nothing to show but the reason: a damaged or newer database, most often. */
async function giveUp(error: unknown): Promise<void> {
  console.error(messageOf(error))
  await app.whenReady()
  for (const window of BrowserWindow.getAllWindows()) window.destroy()
  const { response } = await showDialog({
    type: 'error',
    title: app.name,
    message: `${app.name} cannot start`,
    detail: messageOf(error),
    buttons: ['Quit', 'Show the data folder'],
    noLink: true,
  })
  if (response === 1) await shell.openPath(home)
  app.exit(1)
}

async function main(): Promise<void> {
  makeDataFolder(home)
  // The lock on being the only instance lives here, which makes it one app for each data folder.
  app.setPath('userData', join(home, 'desktop'))
  // A rebuild starts the next instance while the last is still closing.
  if (!IS_DEV && !app.requestSingleInstanceLock()) return app.exit(0)
  if (process.platform === 'win32') app.setAppUserModelId(APP_ID)
  registerPageScheme()
  // Or Electron builds a menu of its own first.
  Menu.setApplicationMenu(null)

  const started = start()
  const reveal = (folder?: string): void => {
    const show = (desktop: Desktop): unknown => (folder ? desktop.openFolder(folder) : desktop.window.show())
    started.then(show, () => {})
  }
  app.on('second-instance', (_event, argv, cwd) => {
    if (!wasLaunchedAtLogin(argv)) reveal(folderToOpen(argv, cwd))
  })
  app.on('activate', () => reveal())
  await started
  if (!startsHidden()) reveal(folderToOpen(process.argv, process.cwd()))
}

// Without a listener, Electron quits with its last window.
app.on('window-all-closed', () => {})
// Electron's own answer is a dialog that stops this thread, and every loop with it, until morning.
// An engine hosted here also writes the error to its log.
process.on('uncaughtException', (error) => console.error(error))
main().catch(giveUp)
