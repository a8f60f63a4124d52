import { execFile, spawn } from 'node:child_process'
import { closeSync, existsSync, openSync, readFileSync, realpathSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join, resolve } from 'node:path'
import { promisify } from 'node:util'
import { MINUTE_MS, SECOND_MS } from '@shared/format'
import { dataFolder, makeDataFolder } from '@main/api/host/data-folder'
import { cleanEnvironment } from '@main/adapters/process/environment'
import { knownFailure, type Obstacle } from './app-failure'
import { printAside } from './output/print'

const DOWNLOAD_TIMEOUT_MS = 10 * MINUTE_MS
const DOWNLOAD_NOTICE_MS = 2 * SECOND_MS
/** An Electron that lacks a library, a display or its own sandbox ends well within this. */
const SETTLE_MS = 2.5 * SECOND_MS
const APPARMOR_SWITCH = '/proc/sys/kernel/apparmor_restrict_unprivileged_userns'

/** Starts the desktop app. Returns null if it runs, and otherwise why it does not. */
export async function launchApp(args: string[], wait: boolean): Promise<Obstacle | null> {
  // The packaged app runs this command on its own executable.
  if (process.versions.electron) return launch(process.execPath, args, wait)
  let electronPackage: string
  try {
    electronPackage = createRequire(__filename).resolve('electron')
  } catch {
    return { cause: 'Electron is not installed' }
  }
  const executable = await fetchElectron(electronPackage)
  if (!executable) return { cause: "Electron's binary is missing and could not be downloaded" }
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

function launch(executable: string, args: string[], wait: boolean): Promise<Obstacle | null> {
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

  const failure = (): Obstacle | null =>
    knownFailure({
      log: readFileSync(logFile, 'utf8'),
      executable: realpathSync(executable),
      folder: dataFolder(),
      restricted: existsSync(APPARMOR_SWITCH) && readFileSync(APPARMOR_SWITCH, 'utf8').trim() === '1',
    })

  return new Promise((resolve) => {
    // An aborted process lives on while the system writes its crash report, so its output is read here too.
    const settled = setTimeout(() => resolve(failure()), SETTLE_MS)
    const ended = (obstacle: Obstacle | null): void => {
      clearTimeout(settled)
      resolve(obstacle)
    }
    app.on('error', (error) => ended({ cause: `Electron could not start (${error.message})` }))
    // A second instance hands over to the first and exits cleanly.
    app.on('exit', (code) =>
      ended(code === 0 ? null : (failure() ?? { cause: `Electron could not start (see ${logFile})` })),
    )
  })
}
