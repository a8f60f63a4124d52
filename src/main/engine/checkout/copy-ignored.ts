import { constants } from 'node:fs'
import { copyFile, lutimes, mkdir, readlink, rm, symlink } from 'node:fs/promises'
import { basename, dirname, join, resolve } from 'node:path'
import { NightloopError } from '@shared/errors'
import { listed } from '@shared/format'
import { generatedHooks, ignoredAmong, INCLUDE_FILE, untrackedMatching } from '@main/adapters/git/ignored-files'
import { openWorkTree } from '@main/adapters/git/work-tree'
import { isWithin, linksOnTheWay, lstatOf } from '@main/adapters/process/paths'
import { readPlainFile } from '@main/adapters/process/plain-file'
import type { Checkout } from './checkout'
import { planFilesOf } from './git-queries'
import type { SandboxedCheckout } from './sandboxed'

const MAX_FILES = 20_000

/** The files of the user's checkout that `.worktreeinclude` and `copy` name. A worktree's own list is the agent's to edit. */
export async function filesToCopy({ path, location }: Checkout, patterns: string[]): Promise<string[]> {
  const lists = [location.topDir, path].map((dir) => readPlainFile(join(dir, INCLUDE_FILE))?.content.toString() ?? '')
  const files = await untrackedMatching(location, patterns, lists.join('\n').trim())
  if (files.length <= MAX_FILES) return files
  throw new NightloopError(
    'usage',
    `${INCLUDE_FILE} and the copy setting name over ${MAX_FILES} files. Name fewer, and let the set-up command install packages.`,
  )
}

/** Copies those that the worktree lacks, or that the user has changed since. Returns what went wrong. */
export async function copyIgnored(
  { checkout, settings, session }: SandboxedCheckout,
  parent: Checkout,
): Promise<string[]> {
  const [from, to] = [parent.location.topDir, checkout.location.topDir]
  const [named, hooks] = await Promise.all([filesToCopy(parent, settings.copy), generatedHooks(parent.location)])
  const isPlanFile = planFilesOf(checkout, [checkout.plan.shown])
  const changedAt = (top: string, path: string): number => Math.round(lstatOf(join(top, path))?.mtimeMs ?? -Infinity)
  const due = [...new Set([...named, ...hooks])].filter(
    (path) => !isPlanFile(path) && changedAt(from, path) > changedAt(to, path) + 1 && !throughLink(to, path),
  )
  if (due.length === 0) return []

  // A folder may be ignored by a file of its own, as husky's is.
  const rules = due.filter((path) => basename(path) === '.gitignore' && !lstatOf(join(to, path)))
  for (const path of rules) await copy(from, to, path)
  const workTree = openWorkTree({ location: checkout.location, exec: session.execQuick, tmpDir: session.tmpDir })
  const ignored = new Set(await ignoredAmong(workTree, due))
  for (const path of rules) if (!ignored.has(path)) await rm(join(to, path), { force: true })
  for (const path of ignored) await copy(from, to, path)

  const exposed = due.filter((path) => !ignored.has(path) && !lstatOf(join(to, path)))
  if (exposed.length === 0) return []
  return [
    `The worktree did not get ${listed(exposed)}, which git would commit there. Add it to .gitignore, and commit that.`,
  ]
}

/** An agent could make a folder a link to anywhere, and the copying is done on the host. */
function throughLink(top: string, path: string): boolean {
  return linksOnTheWay(dirname(join(top, path))).some((link) => isWithin(link.path, top))
}

async function copy(from: string, to: string, path: string): Promise<void> {
  const [source, target] = [join(from, path), join(to, path)]
  const stats = lstatOf(source)
  if (!stats || throughLink(from, path) || throughLink(to, path) || lstatOf(target)?.isDirectory()) return
  await mkdir(dirname(target), { recursive: true })
  await rm(target, { force: true })
  if (stats.isSymbolicLink()) {
    const text = await readlink(source)
    const end = resolve(dirname(source), text)
    await symlink(isWithin(end, from) ? join(to, end.slice(from.length)) : end, target)
  } else if (stats.isFile()) {
    await copyFile(source, target, constants.COPYFILE_EXCL | constants.COPYFILE_FICLONE)
    // Swapped meanwhile, perhaps for a link.
    if (lstatOf(source)?.ctimeMs !== stats.ctimeMs) return rm(target)
  } else return
  await lutimes(target, stats.atime, stats.mtime)
}
