import { chmod, mkdir, mkdtemp, readdir, realpath, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { checkoutMark } from './environment'
import type { SandboxTarget } from './sandbox'

/** Short, because programs put Unix sockets in it, whose paths end at about 104 bytes. */
const systemTemp = (): Promise<string> => realpath(process.platform === 'win32' ? tmpdir() : '/tmp')
const prefix = (checkout: SandboxTarget): string => `nl-${checkoutMark(checkout).slice(0, 10)}-`

export async function makeSessionFolder(checkout: SandboxTarget, parent?: string): Promise<string> {
  return mkdtemp(join(parent ?? (await systemTemp()), prefix(checkout)))
}

export async function makeSubfolders<Name extends string>(
  folder: string,
  names: Name[],
): Promise<Record<Name, string>> {
  await Promise.all(names.map((name) => mkdir(join(folder, name))))
  return Object.fromEntries(names.map((name) => [name, join(folder, name)])) as Record<Name, string>
}

export async function removeFolder(folder: string): Promise<void> {
  const remove = (): Promise<void> => rm(folder, { recursive: true, force: true, maxRetries: 2 })
  await remove().catch(() => makeWritable(folder).then(remove))
}

/** Go, for one, makes the folders of its module cache read-only. */
async function makeWritable(folder: string): Promise<void> {
  await chmod(folder, 0o700)
  for (const entry of await readdir(folder, { withFileTypes: true })) {
    if (entry.isDirectory()) await makeWritable(join(folder, entry.name))
  }
}

/** What cannot be removed is left to the system's own cleaning of temporary files. */
export function removeSessionFolder(folder: string): Promise<void> {
  return removeFolder(folder).catch(() => undefined)
}

/** Those that a dead engine left. */
export async function removeSessionFolders(checkout: SandboxTarget, parent?: string): Promise<void> {
  const folder = parent ?? (await systemTemp())
  const start = prefix(checkout)
  const names = (await readdir(folder).catch(() => [])).filter((name) => name.startsWith(start))
  await Promise.all(names.map((name) => removeSessionFolder(join(folder, name))))
}
