import { mkdir, readdir, realpath, rm, stat, symlink, writeFile } from 'node:fs/promises'
import { dirname, join, relative, sep } from 'node:path'
import { isWithin } from '../../process/paths'

const ENVIRONMENTS = ['.venv', 'venv', 'vendor', '.bundle']

/** A copy of the repository. The agent wrote its contents, so no link in it is followed out of it. */
export class ScratchCheckout {
  /** Both without symbolic links. */
  constructor(
    readonly dir: string,
    private readonly topDir: string,
  ) {}

  /** Writes a file, or removes it when there is no text. */
  async put(file: string, text: string | undefined): Promise<void> {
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
