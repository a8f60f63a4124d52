import { createHash } from 'node:crypto'
import { chmodSync, lstatSync, mkdirSync, realpathSync, rmSync, statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { NightloopError } from '@shared/errors'

/** The limit is 104 bytes on macOS and 108 on Linux, and a longer path is cut short without a word. */
const MAX_SOCKET_PATH_BYTES = 100
const OWNER_ONLY = 0o700

/** Where the engine of an existing data folder listens. */
export function socketPath(home: string): string {
  const folder = realpathSync.native(home)
  const digest = createHash('sha256').update(folder).digest('hex').slice(0, 24)
  if (process.platform === 'win32') return `\\\\.\\pipe\\nightloop-${digest}`
  const inside = join(folder, 'run', 'engine.sock')
  // Not os.tmpdir(), which differs between a terminal and an app.
  const path = Buffer.byteLength(inside) <= MAX_SOCKET_PATH_BYTES ? inside : `/tmp/nightloop-${digest}/engine.sock`
  refuseForeignFolder(dirname(path), folder)
  return path
}

/** For the holder of the lock alone: makes the socket's private folder and clears away a dead engine's socket. */
export function prepareSocketPath(home: string): string {
  const path = socketPath(home)
  if (process.platform === 'win32') return path
  mkdirSync(dirname(path), { recursive: true, mode: OWNER_ONLY })
  refuseForeignFolder(dirname(path), home)
  chmodSync(dirname(path), OWNER_ONLY)
  rmSync(path, { force: true })
  return path
}

/** Commands send their environment to whoever listens, and anyone could have made a folder in /tmp first. */
function refuseForeignFolder(folder: string, home: string): void {
  const owner = lstatSync(folder, { throwIfNoEntry: false })?.uid
  if (owner === undefined || owner === process.getuid?.() || owner === statSync(home).uid) return
  throw new NightloopError(
    'usage',
    `${folder} belongs to another user. Remove it, or set NIGHTLOOP_HOME to another folder.`,
  )
}
