import { existsSync } from 'node:fs'
import type { CallInput, CallOutput } from '@shared/contract'
import { NightloopError } from '@shared/errors'
import { listed, sentences } from '@shared/format'
import type { Snapshot } from '@shared/model/iteration'
import {
  betweenIterations,
  keepSubmoduleCommits,
  mergeWorktree,
  refsOf,
  takeSnapshot,
  type Checkout,
  type Engine,
  type SandboxedCheckout,
} from '@main/engine'
import {
  currentBranch,
  findNestedRepositories,
  findUnpushedSubmodules,
  NESTED_REPOSITORY_MODE,
  removeWorktree,
} from '@main/adapters/git'
import { hasSubmodules } from '@main/adapters/git/submodules'
import { isUnder } from '@main/adapters/process/paths'

const LEFT_OUT = {
  large: 'too large for a checkpoint',
  refused: 'a file that git refuses',
  repository: 'a submodule with uncommitted changes',
}

export async function mergeIntoRepository(engine: Engine, repoId: string): Promise<CallOutput<'worktrees.merge'>> {
  const { worktree } = worktreeOf(engine, repoId)
  if (hasSubmodules(worktree.location)) await betweenIterations(worktree, keepSubmoduleCommits)
  return { message: await mergeWorktree(worktree) }
}

export async function listUnsaved(engine: Engine, repoId: string): Promise<CallOutput<'worktrees.unsaved'>> {
  const { worktree } = worktreeOf(engine, repoId)
  if (worktree.run || !isFilled(worktree)) return []
  return betweenIterations(worktree, async (open) => unsavedIn(worktree, await takeSnapshot(open, 'before-removal')))
}

export async function discardWorktree(
  engine: Engine,
  { repoId, discard = [] }: CallInput<'worktrees.remove'>,
): Promise<CallOutput<'worktrees.remove'>> {
  const { worktree, parent } = worktreeOf(engine, repoId)
  const { location } = worktree.record
  if (worktree.run) throw new NightloopError('busy', `A loop is running in ${worktree.name}. Stop it first.`)
  const branch = currentBranch(location)
  const saved = isFilled(worktree) ? await betweenIterations(worktree, (open) => saveUncommitted(open, discard)) : null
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

/** One that was never filled holds nothing, and its sandbox would see every file as deleted. */
function isFilled({ path, location }: Checkout): boolean {
  return existsSync(path) && existsSync(`${location.gitDir}/index`)
}

/** The ref that holds it, if there was any. `discard` is what the user has agreed to lose. */
async function saveUncommitted(sandboxed: SandboxedCheckout, discard: string[]): Promise<string | null> {
  const { checkout, workspace } = sandboxed
  const snapshot = await takeSnapshot(sandboxed, 'before-removal')
  const unsaved = (await unsavedIn(checkout, snapshot)).filter(({ path }) => !discard.includes(path))
  if (unsaved.length > 0)
    throw new NightloopError(
      'conflict',
      `${checkout.name} holds what no branch or checkpoint keeps: ${listed(unsaved.map(({ path, what }) => `${path} (${what})`))}. Nothing was removed. Move or push it first, or agree to delete it.`,
    )
  await keepSubmoduleCommits(sandboxed)
  if (snapshot.commit === snapshot.head && snapshot.branch !== null) return null
  const ref = `${refsOf(checkout.id)}aside/${Date.now()}-worktree`
  await workspace.saveRef(ref, snapshot.commit)
  return ref
}

/** What would be gone for good with the folder. Ignored files are not counted, since they are mostly built. */
async function unsavedIn(
  { location, reader, project }: Checkout,
  { head, leftOut = [] }: Snapshot,
): Promise<CallOutput<'worktrees.unsaved'>> {
  const [nested, unpushed] = await Promise.all([
    findNestedRepositories(location),
    findUnpushedSubmodules(location, project.main.location),
  ])
  const entries = head
    ? await reader.entries(
        head,
        nested.map(({ path }) => path),
      )
    : []
  const gitlinks = entries.flatMap(({ mode, path }) => (mode === NESTED_REPOSITORY_MODE ? path : []))
  const found = new Map<string, string>()
  for (const { path, why } of leftOut) if (why !== 'cache') found.set(path, LEFT_OUT[why])
  for (const name of unpushed) found.set(name, 'a submodule with unpushed commits')
  for (const { path, embedded } of nested)
    if (embedded || !isUnder(path, gitlinks)) found.set(path, 'a repository of its own')
  return [...found].map(([path, what]) => ({ path, what }))
}

function worktreeOf(engine: Engine, repoId: string): { worktree: Checkout; parent: Checkout } {
  const worktree = engine.checkouts.get(repoId)
  if (!worktree.parent) throw new NightloopError('usage', `${worktree.name} is not a worktree that Nightloop made.`)
  return { worktree, parent: worktree.parent }
}
