import { existsSync } from 'node:fs'
import type { CallOutput } from '@shared/contract'
import { NightloopError } from '@shared/errors'
import { sentences } from '@shared/format'
import {
  betweenIterations,
  mergeWorktree,
  refsOf,
  takeSnapshot,
  type Checkout,
  type Engine,
  type SandboxedCheckout,
} from '@main/engine'
import { currentBranch, NESTED_REPOSITORY_MODE, removeWorktree } from '@main/adapters/git'
import { handOverSubmodules, hasSubmodules } from '@main/adapters/git/submodules'

export async function mergeIntoRepository(engine: Engine, repoId: string): Promise<CallOutput<'worktrees.merge'>> {
  const { worktree } = worktreeOf(engine, repoId)
  if (hasSubmodules(worktree.location)) await betweenIterations(worktree, keepSubmoduleCommits)
  return { message: await mergeWorktree(worktree) }
}

function keepSubmoduleCommits({ checkout, session }: SandboxedCheckout): Promise<void> {
  const { id, location, project } = checkout
  return handOverSubmodules(session.execQuick, location, project.main.location, `${refsOf(id)}${Date.now()}`)
}

export async function discardWorktree(engine: Engine, repoId: string): Promise<CallOutput<'worktrees.remove'>> {
  const { worktree, parent } = worktreeOf(engine, repoId)
  const { location } = worktree.record
  if (worktree.run) throw new NightloopError('busy', `A loop is running in ${worktree.name}. Stop it first.`)
  const branch = currentBranch(location)
  // One that was never filled holds nothing, and its sandbox would see every file as deleted.
  const filled = existsSync(worktree.path) && existsSync(`${location.gitDir}/index`)
  const saved = filled ? await betweenIterations(worktree, saveUncommitted) : null
  engine.checkouts.remove(worktree)
  await removeWorktree(location)
  parent.project.gitChanged()
  return {
    message: sentences(
      `Removed ${worktree.name}.`,
      branch && `The branch ${branch} stays.`,
      saved && `Its uncommitted work is kept under ${saved}.`,
    ),
  }
}

/** The ref that holds it, if there was any. */
async function saveUncommitted(sandboxed: SandboxedCheckout): Promise<string | null> {
  const { id, reader, name } = sandboxed.checkout
  const ref = `${refsOf(id)}aside/${Date.now()}-worktree`
  const { head, tree, leftOut } = await takeSnapshot(sandboxed, 'removed', ref)
  const paths = (await reader.changes(head, tree)).map(({ path }) => path)
  const nested =
    (await reader.entries(tree, paths)).find(({ mode }) => mode === NESTED_REPOSITORY_MODE) ??
    leftOut?.find(({ why }) => why === 'repository')
  if (nested)
    throw new NightloopError(
      'conflict',
      `${nested.path} in ${name} is a repository of its own, which no checkpoint covers. Commit its work, or move or delete it.`,
    )
  await keepSubmoduleCommits(sandboxed)
  return paths.length > 0 ? ref : null
}

function worktreeOf(engine: Engine, repoId: string): { worktree: Checkout; parent: Checkout } {
  const worktree = engine.checkouts.get(repoId)
  if (!worktree.parent) throw new NightloopError('usage', `${worktree.name} is not a worktree that Nightloop made.`)
  return { worktree, parent: worktree.parent }
}
