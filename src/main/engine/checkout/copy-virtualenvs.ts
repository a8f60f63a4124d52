import { constants } from 'node:fs'
import { cp, rename, rm, writeFile } from 'node:fs/promises'
import { basename, join } from 'node:path'
import { childrenOf, lstatOf } from '@main/adapters/process/paths'
import { readPlainFile } from '@main/adapters/process/plain-file'
import { quote } from '@main/adapters/process/shell'
import type { Checkout } from './checkout'
import { packageFolders } from './set-up-command'

// Few Python projects lock all that their virtualenv holds, so no command could build it again. It is copied instead.

const MAX_SCRIPT_BYTES = 1024 * 1024
/** What points an editable install at its sources. */
const POINTER = /\.(pth|egg-link)$|^__editable__.*\.py$/

/** Relative to the project. */
export function virtualenvsOf(checkout: Checkout): string[] {
  return packageFolders(checkout)
    .flatMap((folder) => ['.venv', 'venv'].map((name) => join(folder, name)))
    .filter(
      (dir) => lstatOf(join(checkout.path, dir))?.isDirectory() && lstatOf(join(checkout.path, dir, 'pyvenv.cfg')),
    )
}

/** Gives the worktree those that it lacks, pointed at its own files. */
export async function copyVirtualenvs(worktree: Checkout, parent: Checkout): Promise<void> {
  // Scripts on Windows are programs with the path inside.
  if (process.platform === 'win32') return
  for (const dir of virtualenvsOf(parent)) {
    const target = join(worktree.path, dir)
    if (lstatOf(target) || !lstatOf(join(target, '..'))?.isDirectory()) continue
    const partial = `${target}.partial`
    await rm(partial, { recursive: true, force: true })
    await cp(join(parent.path, dir), partial, {
      recursive: true,
      verbatimSymlinks: true,
      mode: constants.COPYFILE_FICLONE,
      filter: (source) => basename(source) !== '__pycache__',
    })
    for (const file of filesWithPaths(partial)) await repoint(file, parent.location.topDir, worktree.location.topDir)
    await rm(join(partial, '.gitignore'), { force: true })
    await writeFile(join(partial, '.gitignore'), '*\n', { flag: 'wx' })
    await rename(partial, target)
  }
}

function filesWithPaths(venv: string): string[] {
  // No link is followed: it could lead out of the copy.
  const inside = (dir: string): string[] => (lstatOf(dir)?.isDirectory() ? childrenOf(dir) : [])
  const packages = inside(join(venv, 'lib'))
    .flatMap(inside)
    .filter((dir) => basename(dir) === 'site-packages')
    .flatMap(inside)
  const origins = packages.filter((dir) => dir.endsWith('.dist-info')).flatMap(inside)
  return [
    ...inside(join(venv, 'bin')),
    ...packages.filter((file) => POINTER.test(basename(file))),
    ...origins.filter((file) => basename(file) === 'direct_url.json'),
  ]
}

async function repoint(file: string, from: string, to: string): Promise<void> {
  const content = readPlainFile(file, MAX_SCRIPT_BYTES)?.content
  if (!content?.includes(from) || content.includes(0)) return
  const [first = '', ...others] = content.toString().split(from)
  // A neighbour's name may begin with the repository's.
  const moved = first + others.map((rest) => (/^[\w.-]/.test(rest) ? from : to) + rest).join('')
  // A "#!" line cannot hold a space, which the data folder's path may. Python reads these lines as a string.
  const interpreter = /^#!(.*\/bin\/python[\d.]*)\n/.exec(moved)
  const launcher = interpreter?.[1]?.startsWith(to) && `#!/bin/sh\n'''exec' ${quote(interpreter[1])} "$0" "$@"\n' '''\n`
  await writeFile(file, launcher ? launcher + moved.slice(interpreter?.[0].length) : moved)
}
