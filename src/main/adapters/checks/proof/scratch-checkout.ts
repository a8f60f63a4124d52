import { constants } from 'node:fs'
import { cp, mkdir, readdir, realpath, rm, rmdir, stat, symlink, writeFile } from 'node:fs/promises'
import { basename, dirname, join, relative, sep } from 'node:path'
import { isUnder, isWithin, lstatOf } from '../../process/paths'
import { changedAt, isCache } from './ignored-files'

const ENVIRONMENTS = ['.venv', 'venv', 'vendor', '.bundle']
/** Of the ignored files that a copy gets, installed packages aside. */
const MAX_CARRIED_FILES = 10_000
const MAX_CARRIED_BYTES = 256 * 2 ** 20

/** A copy of the repository. The agent wrote its contents, so no link in it is followed out of it. */
export class ScratchCheckout {
  /** Both without symbolic links. */
  constructor(
    readonly dir: string,
    private readonly topDir: string,
  ) {}

  /** Writes a file, or removes it when there is no text. */
  async put(file: string, text: string | Buffer | undefined): Promise<void> {
    const path = join(this.dir, file)
    if (!(await this.makeFolder(dirname(path)))) return
    await rm(path, { force: true, recursive: true })
    if (text !== undefined) await writeFile(path, text, { flag: 'wx' })
  }

  /** Links in what is installed in each of `folders` of the real checkout. */
  async linkDependencies(folders: string[]): Promise<void> {
    for (const folder of folders) {
      await this.linkPackages(join(folder, 'node_modules'))
      for (const name of ENVIRONMENTS) await this.link(join(folder, name))
    }
  }

  /**
   * Brings in what git does not hold, except `omit`, caches, and files written after `notAfterMs`. Installed packages
   * are linked. The rest is copied, so that a build in the copy cannot write to the real checkout.
   */
  async carry(roots: string[], omit: string[], notAfterMs = Infinity): Promise<void> {
    const omitted = new Set(omit)
    let [files, bytes] = [0, 0]
    for (const root of roots) {
      const isPackages = basename(root) === 'node_modules'
      // Node follows a link to its target, and would find an omitted file from there.
      if (isPackages && !omit.some((path) => isUnder(path, [root]))) await this.linkPackages(root)
      else if (ENVIRONMENTS.includes(basename(root))) await this.link(root)
      else if (await this.makeRoom(join(this.dir, root))) {
        const filter = (source: string): boolean => {
          const path = relative(this.topDir, source).replaceAll(sep, '/')
          const stats = lstatOf(source)
          if (!stats || omitted.has(path) || isCache(this.topDir, path, stats.isDirectory())) return false
          if (!stats.isFile()) return stats.isDirectory() || stats.isSymbolicLink()
          if (isPackages) return true
          if (changedAt(stats) > notAfterMs || bytes + stats.size > MAX_CARRIED_BYTES) return false
          bytes += stats.size
          return ++files <= MAX_CARRIED_FILES
        }
        const options = { recursive: true, verbatimSymlinks: true, mode: constants.COPYFILE_FICLONE, filter }
        // What cannot be read is missing from every copy alike.
        await cp(join(this.topDir, root), join(this.dir, root), options).catch(() => undefined)
      }
    }
  }

  /** Makes a folder of the copy a link to one that outlasts it. */
  async share(folder: string, target: string): Promise<void> {
    const path = join(this.dir, folder)
    if (lstatOf(path) || !(await this.makeFolder(dirname(path)))) return
    await mkdir(target, { recursive: true })
    await symlink(target, path, 'junction')
  }

  /** One by one, so that caches stay in the copy and a workspace's own packages are those of the copy. */
  private async linkPackages(folder: string): Promise<void> {
    for (const name of await readdir(join(this.topDir, folder)).catch(() => [])) {
      if (name.startsWith('@')) await this.linkPackages(join(folder, name))
      else if (!/^\.(?:cache|vite)/.test(name)) await this.link(join(folder, name))
    }
  }

  private async link(file: string): Promise<void> {
    const installed = join(this.topDir, file)
    const real = await realpath(installed).catch(() => null)
    const path = join(this.dir, file)
    if (real === null || !(await this.makeFolder(dirname(path)))) return
    const source = relative(this.topDir, real)
    const isOwnPackage =
      isWithin(real, this.topDir) && real !== installed && !source.split(sep).includes('node_modules')
    const type = (await stat(real)).isDirectory() ? 'junction' : 'file'
    await symlink(isOwnPackage ? join(this.dir, source) : installed, path, type).catch(
      (error: NodeJS.ErrnoException) => {
        // It is tracked, so the copy has its own; or it is a file, which Windows links only in developer mode.
        if (error.code !== 'EEXIST' && error.code !== 'EPERM') throw error
      },
    )
  }

  /** False when the copy has something of its own there. A submodule's empty folder is nothing. */
  private async makeRoom(path: string): Promise<boolean> {
    if (!(await this.makeFolder(dirname(path)))) return false
    await rmdir(path).catch(() => undefined)
    return !lstatOf(path)
  }

  /** False when the folder would lie outside the copy, or a file is in its way. */
  private async makeFolder(path: string): Promise<boolean> {
    const real = await realpath(path).catch(() => null)
    if (real !== null) return isWithin(real, this.dir) && (await stat(real)).isDirectory()
    if (!(await this.makeFolder(dirname(path)))) return false
    return mkdir(path).then(
      () => true,
      () => false,
    )
  }
}
