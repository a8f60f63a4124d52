import type { Stats } from 'node:fs'
import { posix, resolve } from 'node:path'
import { diskFiles, type PlanFiles } from '@main/adapters/plans'
import { statOf } from '@main/adapters/process/paths'

/** File times can be as coarse as two seconds, so a file this young could change again and keep its times. */
const SETTLED_MS = 3000

interface SeenFile {
  text: string | null
  /** Null where it would prove nothing. */
  stamp: string | null
}

/** A project's files as one reading of its plan saw them. Asking whether they are still so costs a `stat` a file. */
export class DiskView implements PlanFiles {
  /** Every folder that was looked into, with its parents: a change anywhere else cannot change the reading. */
  readonly folders = new Set(['.'])
  private disk: PlanFiles
  private readonly files = new Map<string, SeenFile>()
  private readonly earlierFiles: Map<string, SeenFile> | undefined
  private readonly listings = new Map<string, string[]>()
  private unreadable = false

  /** Files that have not changed since the `earlier` view are taken from it. */
  constructor(
    readonly projectDir: string,
    earlier?: DiskView,
  ) {
    this.disk = diskFiles(projectDir)
    this.earlierFiles = earlier?.projectDir === projectDir ? earlier.files : undefined
  }

  read(file: string): string | null {
    this.note(posix.dirname(file))
    try {
      const seen = this.files.get(file) ?? this.see(file, this.earlierFiles?.get(file))
      this.files.set(file, seen)
      return seen.text
    } catch (error) {
      this.unreadable = true
      throw error
    }
  }

  list(dir: string): string[] {
    this.note(dir)
    const names = this.listings.get(dir) ?? this.disk.list(dir)
    this.listings.set(dir, names)
    return names
  }

  isCurrent(): boolean {
    if (this.unreadable) return false
    this.disk = diskFiles(this.projectDir)
    try {
      for (const [file, seen] of this.files) {
        const now = this.see(file, seen)
        if (now.text !== seen.text) return false
        this.files.set(file, now)
      }
    } catch {
      // The next reading says what is wrong with the file.
      return false
    }
    return [...this.listings].every(([dir, names]) => this.disk.list(dir).join('/') === names.join('/'))
  }

  /** The stamp comes first, so that a write during the read spoils it. */
  private see(file: string, earlier: SeenFile | undefined): SeenFile {
    const stats = statOf(resolve(this.projectDir, file))
    const stamp = stats && Date.now() - stats.ctimeMs > SETTLED_MS ? stampOf(stats) : null
    return stamp !== null && stamp === earlier?.stamp ? earlier : { stamp, text: this.disk.read(file) }
  }

  private note(dir: string): void {
    if (this.folders.has(dir)) return
    for (let next = posix.normalize(dir); !this.folders.has(next); next = posix.dirname(next)) this.folders.add(next)
  }
}

function stampOf({ ino, size, mtimeMs, ctimeMs }: Stats): string {
  return `${ino} ${size} ${mtimeMs} ${ctimeMs}`
}
