import { handOverSubmodules, hasSubmodules } from '@main/adapters/git/submodules'
import { refsOf } from './refs'
import { takeSnapshot, type SandboxedCheckout } from './sandboxed'

/** Commits made in a worktree's submodules exist nowhere else, so the repository's own copies are given them. */
export async function keepSubmoduleCommits({ checkout, session }: SandboxedCheckout): Promise<void> {
  const { location, project, home } = checkout
  if (!hasSubmodules(location)) return
  await handOverSubmodules(session.execQuick, location, project.main.location, `${refsOf(home.id)}${Date.now()}`)
}

/** Saves what can be saved of a lane that is about to go. Returns the files and folders that no checkpoint holds. */
export async function saveBeforeRemoval(lane: SandboxedCheckout): Promise<string[]> {
  await keepSubmoduleCommits(lane)
  const { leftOut = [] } = await takeSnapshot(lane, 'before-removal')
  return leftOut.flatMap(({ path, why }) => (why === 'cache' ? [] : path))
}
