import { join, resolve } from 'node:path'
import { setTimeout as delay, setImmediate as nextTurn } from 'node:timers/promises'
import { app, BrowserWindow, dialog, Menu, shell } from 'electron'
import { dataFolder, makeDataFolder } from '@main/api/host/data-folder'
import type { Client } from '@shared/contract'
import { messageOf } from '@shared/errors'
import { Desktop } from './desktop'
import { startsHidden, wasLaunchedAtLogin } from './launch-at-login'
import { registerPageScheme, servePage } from './page-security'
import { pendingClient } from './pending-client'

const APP_ID = 'dev.nightloop.app'
const OPEN_FLAG = '--open='
const WINDOW_HEAD_START_MS = 1000

const home = dataFolder()

function folderToOpen(argv: string[], cwd: string): string | undefined {
  const flag = argv.find((argument) => argument.startsWith(OPEN_FLAG))
  return flag && resolve(cwd, flag.slice(OPEN_FLAG.length))
}

async function start(): Promise<Desktop> {
  await app.whenReady()
  const pageServed = new Promise<void>((resolve) => servePage(resolve))
  // If it fails, the page's requests stay unanswered: the app is on its way out.
  const engine = new Promise<Client>((resolve) => void engineAfter(pageServed).then(resolve, giveUp))
  return new Desktop(pendingClient(engine), home)
}

/** Chromium needs this thread to start a window, so one that is being opened goes first, and loads beside the engine. */
async function engineAfter(pageServed: Promise<void>): Promise<Client> {
  await nextTurn()
  if (BrowserWindow.getAllWindows().length > 0) await Promise.race([pageServed, delay(WINDOW_HEAD_START_MS)])
  await nextTurn()
  const { startEngine } = await import('./start-engine')
  return startEngine(home, (error) => void giveUp(error))
}

/** With no engine there is nothing to show but the reason: a damaged or newer database, most often. */
async function giveUp(error: unknown): Promise<void> {
  console.error(messageOf(error))
  await app.whenReady()
  for (const window of BrowserWindow.getAllWindows()) window.destroy()
  const { response } = await dialog.showMessageBox({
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
  if (!app.requestSingleInstanceLock()) return app.exit(0)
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
process.on('uncaughtException', (error) => console.error(error))
main().catch(giveUp)
