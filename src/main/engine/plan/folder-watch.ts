import { existsSync, watch, type FSWatcher } from 'node:fs'

/**
 * Watches a few folders, without recursion. It costs one descriptor a folder and nothing while they are quiet,
 * however many task files they hold.
 */
export class FolderWatch {
  private watchers = new Map<string, FSWatcher>()

  constructor(private readonly onChange: (dir: string, name: string | null) => void) {}

  /** Starts afresh, because a folder that was deleted and made again needs a new watcher. */
  set(dirs: Iterable<string>): void {
    this.close()
    for (const dir of dirs) {
      // One that does not exist yet has a parent that is watched too, and tells when it does.
      if (!existsSync(dir)) continue
      try {
        const watcher = watch(dir, { persistent: false }, (_, name) => this.onChange(dir, name))
        this.watchers.set(
          dir,
          watcher.on('error', () => watcher.close()),
        )
      } catch {
        // It is gone again, or cannot be read. The next reading says so.
      }
    }
  }

  close(): void {
    for (const watcher of this.watchers.values()) watcher.close()
    this.watchers = new Map()
  }
}
