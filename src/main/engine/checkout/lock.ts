import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { NightloopError } from '@shared/errors'
import type { RepoLocation } from '@main/adapters/git'
import { lstatOf } from '@main/adapters/process/paths'
import { tryLock } from '@main/adapters/storage/lock'

/** It lies in git's folder for the checkout, which is the one place that engines of different data folders share. */
const LOCK_FILE = 'nightloop-owner'

/** Keeps every other engine out of a checkout while this one changes it. */
export class CheckoutLock {
  private holders = 0
  private unlock: (() => void) | null = null

  /** Returns the function that lets go. Throws `busy` while another engine has it. */
  take({ gitDir, topDir }: RepoLocation): () => void {
    const file = join(gitDir, LOCK_FILE)
    if (this.holders === 0) {
      // The lock is an empty file. Anything else there is an agent's doing, and a link could lead anywhere.
      const stats = lstatOf(file)
      if (stats && (!stats.isFile() || stats.size > 0)) rmSync(file, { recursive: true })
      this.unlock = tryLock(file)
    }
    if (!this.unlock) {
      throw new NightloopError('busy', `Another Nightloop is at work in ${topDir}. Stop its loop, or use a worktree.`)
    }
    this.holders++
    return () => {
      if (--this.holders === 0) this.unlock?.()
    }
  }
}
