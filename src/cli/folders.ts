import { existsSync, realpathSync, statSync } from 'node:fs'
import { basename, dirname, join, relative, resolve, sep } from 'node:path'
import { NightloopError } from '@shared/errors'

export function isFolder(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory()
}

/** DIR as an absolute path, with its symlinks kept as the shell's `pwd` keeps them. */
export function absolutePath(dir = '.'): string {
  if (!dir) throw new NightloopError('usage', 'DIR is empty. Name a folder, or leave it out to mean the current one.')
  const { PWD } = process.env
  const here = PWD && isFolder(PWD) && realpathSync(PWD) === process.cwd() ? PWD : process.cwd()
  // From a symlinked folder, ".." means what the system says it does.
  return resolve(dir.split(/[\\/]/).includes('..') ? process.cwd() : here, dir)
}

export function existingFolder(dir?: string): string {
  const path = absolutePath(dir)
  if (isFolder(path)) return path
  const cause = existsSync(path) ? 'is a file' : 'does not exist'
  throw new NightloopError('usage', `${path} ${cause}. Name the folder of a project.`)
}

/** The top of the git checkout that holds a folder; null outside any. */
export function checkoutOf(folder: string): string | null {
  for (let dir = realpathSync(folder); ; dir = dirname(dir)) {
    if (existsSync(join(dir, '.git'))) return dir
    if (dirname(dir) === dir) return null
  }
}

/** FILE as the shell would find it if that is inside the project, and otherwise as seen from the project. */
export function fileInProject(dir: string, file: string): string {
  const typed = resolve(file)
  if (!existsSync(typed)) return file
  const inside = relative(realpathSync(dir), join(realpathSync(dirname(typed)), basename(typed))).split(sep)
  return inside[0] === '..' ? file : inside.join('/')
}

/** For `DIR TEXT` and `DIR N`, where a lone argument that is no folder is the second of the two. */
export function folderAndRest([first, ...rest]: string[]): [dir: string, rest: string[]] {
  return first !== undefined && rest.length === 0 && !isFolder(first)
    ? [existingFolder(), [first]]
    : [existingFolder(first), rest]
}
