import { execFile, spawn } from 'node:child_process'
import { closeSync, existsSync, openSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join, resolve } from 'node:path'
import { promisify } from 'node:util'
import { MINUTE_MS, SECOND_MS } from '@shared/format'
import { dataFolder, makeDataFolder } from '@main/api/host/data-folder'
import { cleanEnvironment } from '@main/adapters/process/environment'
import { printAside } from './output/print'

const DOWNLOAD_TIMEOUT_MS = 10 * MINUTE_MS
const DOWNLOAD_NOTICE_MS = 2 * SECOND_MS
/** An Electron that lacks a library, a display or its own sandbox ends well within this. */
const SETTLE_MS = 2.5 * SECOND_MS

/** Starts the desktop app. Returns null if it runs, and otherwise why it does not. */
export async function launchApp(args: string[], wait: boolean): Promise<string | null> {
  // The packaged app runs this command on its own executable.
  if (process.versions.electron) return launch(process.execPath, args, wait)
  let electronPackage: string
  try {
    electronPackage = createRequire(__filename).resolve('electron')
  } catch {
    return 'Electron is not installed'
  }
  const executable = await fetchElectron(electronPackage)
  if (!executable) return "Electron's binary is missing and could not be downloaded"
  return launch(executable, [resolve(__dirname, '..', '..'), ...args], wait)
}

/** Loading the package downloads the binary if need be. That happens in a child, to bound its time and hide its noise. */
async function fetchElectron(electronPackage: string): Promise<string | null> {
  const notice = setTimeout(() => printAside('Downloading Electron, once…'), DOWNLOAD_NOTICE_MS)
  const { stdout } = await promisify(execFile)(process.execPath, ['-p', 'require(process.argv[1])', electronPackage], {
    timeout: DOWNLOAD_TIMEOUT_MS,
  }).catch(() => ({ stdout: '' }))
  clearTimeout(notice)
  const executable = stdout.trim().split('\n').at(-1)
  return executable && existsSync(executable) ? executable : null
}

function launch(executable: string, args: string[], wait: boolean): Promise<string | null> {
  makeDataFolder(dataFolder())
  const logFile = join(dataFolder(), 'app-start.log')
  const log = openSync(logFile, 'w', 0o600)
  // Chromium refuses to start its own sandbox as root.
  const rootFlags = process.getuid?.() === 0 ? ['--no-sandbox'] : []
  const app = spawn(executable, [...args, ...rootFlags], {
    detached: !wait,
    env: { ...cleanEnvironment(process.env), NIGHTLOOP_HOME: dataFolder() },
    stdio: ['ignore', log, log],
  })
  closeSync(log)
  if (!wait) app.unref()

  return new Promise((resolve) => {
    const settled = setTimeout(() => resolve(null), SETTLE_MS)
    const ended = (obstacle: string | null): void => {
      clearTimeout(settled)
      resolve(obstacle)
    }
    app.on('error', (error) => ended(`Electron could not start (${error.message})`))
    // A second instance hands over to the first and exits cleanly.
    app.on('exit', (code) => ended(code === 0 ? null : `Electron could not start (see ${logFile})`))
  })
}
