import { join, resolve } from 'node:path'
import { app, dialog, shell } from 'electron'
import { dataFolder, makeDataFolder } from '@main/host/data-folder'
import type { Client } from '@shared/contract'
import { messageOf } from '@shared/errors'
import { Desktop } from './desktop'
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
  // The window comes first: its process starts on another core while this one loads the engine.
  const engine = new Promise<Client>((resolve) => {
    setImmediate(() => {
      import('./start-engine').then(({ startEngine }) => startEngine(home, (error) => void giveUp(error))).then(resolve, giveUp)
    })
  })
  return new Desktop(pendingClient(engine), home)
}

/** With no engine there is nothing to show but the reason: a damaged or newer database, most often. */
async function giveUp(error: unknown): Promise<void> {
  console.error(messageOf(error))
  await app.whenReady()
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
