import { NightloopError } from '@shared/errors'
import type { Snapshot } from '@shared/model/iteration'
import { checkpointRef, planResolver, type SandboxedCheckout } from '@main/engine'
import type { Texts } from '@main/adapters/plans'
import { hasAll } from '../lookup'
import type { SavedRewind } from './saved-rewinds'

/** The target state with each uncommitted edit that fits, and the plan's texts to write over it. Changes no file. */
export async function withEdits(
  sandboxed: SandboxedCheckout,
  left: Snapshot,
  target: Snapshot,
  undone: SavedRewind | undefined,
): Promise<{ snapshot: Snapshot; planTexts: Texts; unfit: string[] }> {
  const { checkout, workspace } = sandboxed
  const ref = checkpointRef(checkout.id, 'carried')
  const since = (undone && (await treeAsLeftBy(sandboxed, undone, left, ref))) ?? left.head
  // An index that an unfinished rewind wrote holds nothing that the user staged.
  const now = left.index === undone?.unfinished?.goal.index ? { ...left, index: null } : left
  const { snapshot, unfit } = await workspace.carryEdits(since, now, target, ref)

  // The plan's edits are merged by task and field where they do not merge by line.
  const plan = checkout.plan.shown
  const resolve = plan && since && planResolver(checkout, plan, { base: since, ours: target.tree, theirs: left.tree })
  const merged = resolve ? await resolve(unfit).catch(nothingIfRefused) : new Map<string, string | null>()
  // Until they are written, those files stay as the user has them.
  const { tree } =
    merged.size === 0
      ? snapshot
      : await workspace.overlay(snapshot, left, [...merged.keys()], checkpointRef(checkout.id, 'carried'))
  const texts = [...merged].map(([path, text]) => [path.slice(checkout.location.prefix.length), text] as const)
  return {
    snapshot: { ...snapshot, tree },
    planTexts: Object.fromEntries(texts),
    unfit: unfit.filter((path) => !merged.has(path)),
  }
}

/** The files as a rewind left them, with what has been committed since. Null where that is not known. */
async function treeAsLeftBy(
  { checkout: { reader }, workspace }: SandboxedCheckout,
  { left, arrived, unfinished }: SavedRewind,
  now: Snapshot,
  ref: string,
): Promise<string | null> {
  if (arrived && (await hasAll(reader, [arrived.head, arrived.tree, arrived.index])))
    return (await workspace.derive(arrived, now.head, null, ref)).tree
  if (!unfinished || !(await hasAll(reader, [unfinished.goal.tree]))) return null
  const notThere = new Set(await reader.changedPaths(unfinished.goal.tree, now.tree))
  const written = (await reader.changedPaths(left.tree, unfinished.goal.tree)).filter((path) => !notThere.has(path))
  return (await workspace.overlay(left, now, written, ref)).tree
}

function nothingIfRefused(error: unknown): Map<string, string | null> {
  if (error instanceof NightloopError) return new Map()
  throw error
}
