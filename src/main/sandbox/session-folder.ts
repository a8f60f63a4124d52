import { mkdtemp, readdir, realpath, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { checkoutMark } from './environment'
import type { SandboxSpec } from './sandbox'

type Checkout = Pick<SandboxSpec, 'tag' | 'stateDir'>

/** Short, because programs put Unix sockets in it, whose paths end at about 104 bytes. */
const parent = (): Promise<string> => realpath(process.platform === 'win32' ? tmpdir() : '/tmp')
const prefix = (checkout: Checkout): string => `nl-${checkoutMark(checkout).slice(0, 10)}-`

export async function makeSessionFolder(checkout: Checkout): Promise<string> {
  return mkdtemp(join(await parent(), prefix(checkout)))
}

/** What cannot be removed, such as a folder that a tool made read-only, is left to the system's own cleaning. */
export async function removeFolder(folder: string): Promise<void> {
  await rm(folder, { recursive: true, force: true, maxRetries: 2 }).catch(() => undefined)
}

/** Those that a dead engine left. */
export async function removeSessionFolders(checkout: Checkout): Promise<void> {
  const folder = await parent()
  const start = prefix(checkout)
  const names = (await readdir(folder)).filter((name) => name.startsWith(start))
  await Promise.all(names.map((name) => removeFolder(join(folder, name))))
}
