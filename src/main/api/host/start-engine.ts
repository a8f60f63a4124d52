import { fork } from 'node:child_process'
import { type Failure, NightloopError } from '@shared/errors'
import { entryPath } from '@main/adapters/process/entries'
import { type AttachedEngine, attachEngine, notAnswering } from './attach-engine'
import { makeDataFolder } from './data-folder'

/** An engine can leave between being found and being greeted. */
const MAX_STARTS = 5

/** What a background engine tells the command that started it, once an engine listens or none can. */
export interface StartReport {
  failure: Failure | null
}

/** Attaches to the data folder's engine, and starts a background one when there is none. */
export async function reachEngine(home: string): Promise<AttachedEngine> {
  let engine = await attachEngine(home)
  for (let starts = 0; !engine && starts < MAX_STARTS; starts++) {
    await startBackgroundEngine(home)
    engine = await attachEngine(home)
  }
  if (!engine) throw notAnswering(home)
  return engine
}

/** Of several started at once, the lock lets one stay; the others report as soon as that one listens. */
async function startBackgroundEngine(home: string): Promise<void> {
  makeDataFolder(home)
  const child = fork(entryPath('background-engine'), [home], {
    cwd: home,
    detached: true,
    execArgv: [],
    stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
  })
  let stderr = ''
  child.stderr?.setEncoding('utf8').on('data', (text: string) => (stderr += text))
  const { failure } = await new Promise<StartReport>((resolve, reject) => {
    child.once('message', (report) => resolve(report as StartReport)).once('error', reject)
    child.once('close', (code, signal) => {
      const message = `The engine ended as it started (${signal ?? `exit code ${code}`}). Reinstall Nightloop.\n${stderr}`
      resolve({ failure: { code: 'internal', message: message.trim() } })
    })
  })
  child.stderr?.destroy()
  if (child.connected) child.disconnect()
  child.unref()
  if (failure) throw new NightloopError(failure.code, failure.message)
}
