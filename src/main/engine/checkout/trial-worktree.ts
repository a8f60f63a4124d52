import { randomBytes } from 'node:crypto'
import { mkdir } from 'node:fs/promises'
import { basename, join } from 'node:path'
import type { Plan } from '@shared/model/plan'
import { addWorktree, removeWorktree } from '@main/adapters/git'
import { removeFolder } from '@main/adapters/sandboxes/session-folder'
import { Checkout } from './checkout'
import { acceptedHead, branchFor } from './worktrees'

/** Lends an empty worktree like the one that a run of this plan would get. It is on no branch and in no list. */
export async function withTrialWorktree<T>(
  parent: Checkout,
  plan: Plan | null,
  job: (worktree: Checkout) => Promise<T>,
): Promise<T> {
  const { folders, store } = parent.services
  const id = `trial-${randomBytes(6).toString('hex')}`
  const folder = join(folders.worktrees, id)
  const start = (plan && (await parent.reader.branchTip(branchFor(parent, plan)))) ?? (await acceptedHead(parent))
  const location = await addWorktree(parent.location, join(folder, basename(parent.location.topDir)), null, start)
  const path = join(location.topDir, location.prefix)
  const record = { id, path, location, parentId: parent.id, settings: {}, demo: false, removed: false }
  const worktree = new Checkout(record, parent.project, parent.services)
  try {
    await mkdir(path, { recursive: true })
    worktree.facts.update({ needsSetUp: true })
    return await job(worktree)
  } finally {
    worktree.close()
    store.repos.erase(id)
    await Promise.all([folder, folders.sandboxState(id)].map(removeFolder))
    await removeWorktree(location)
  }
}
