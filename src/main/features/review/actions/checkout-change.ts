import { NightloopError } from '@shared/errors'
import { listed } from '@shared/format'
import { isClean, type Snapshot } from '@shared/model/iteration'
import type { TreeChange } from '@main/adapters/git'
import { checkpointRef, setUnacceptedAside, takeSnapshot, type SandboxedCheckout } from '@main/engine'
import { iterationsOf } from '@main/rules/checkout-state'
import { pathsBetween } from './work'

/** A commit on top of unaccepted work would make it accepted, so that work goes first. Returns what to tell the user. */
export async function clearUnaccepted(sandboxed: SandboxedCheckout): Promise<string | null> {
  const last = iterationsOf(sandboxed.checkout.state.value).at(-1)
  await setUnacceptedAside(sandboxed)
  return last === undefined ? null : `The unfinished work of iteration ${last} was set aside.`
}

export interface Commission {
  change: TreeChange
  message: string
  /** Says what could not be done, given the conflicting files. */
  refusal(files: string): string
  /** Further edits for the same commit. */
  alongside?(): Promise<unknown>
}

/** Makes a change as one commit, leaving the user's uncommitted work as it is, or else changes nothing. */
export async function commitChange(
  sandboxed: SandboxedCheckout,
  commission: Commission,
): Promise<{ commit: string | null; notice: string | null }> {
  const { checkout, workspace } = sandboxed
  const refuse = (files: string[]): void => {
    if (files.length > 0) throw new NightloopError('conflict', commission.refusal(listed(files)))
  }
  const state = checkout.state.value
  if (state.kind === 'unaccepted') refuse(await workspace.conflictsOf(state.accepted.snapshot, commission.change))
  const notice = await clearUnaccepted(sandboxed)

  const found = await takeSnapshot(sandboxed, 'before-review')
  const since = await withoutHeadStart(sandboxed, found, commission.change)
  refuse(await workspace.applyChange(found, commission.change))
  try {
    await commission.alongside?.()
    return {
      commit: await workspace.commitChanges({
        since,
        now: await takeSnapshot(sandboxed, 'reviewed'),
        message: commission.message,
      }),
      notice,
    }
  } catch (error) {
    await workspace.rollBack(await takeSnapshot(sandboxed, 'not-reviewed'), found)
    throw error
  }
}

/** The user, or a try that a crash cut off, may have made part of the change without committing it. That is committed too. */
async function withoutHeadStart(
  { checkout, workspace }: SandboxedCheckout,
  found: Snapshot,
  change: TreeChange,
): Promise<Snapshot> {
  if (isClean(found) || found.head === null) return found
  const [uncommitted, wanted, outstanding] = await Promise.all([
    pathsBetween(checkout.reader, found.head, found.tree),
    pathsBetween(checkout.reader, change.from, change.to),
    pathsBetween(checkout.reader, found.tree, change.to),
  ])
  const made = uncommitted.filter((path) => !change.skip(path) && wanted.includes(path) && !outstanding.includes(path))
  if (made.length === 0) return found
  return workspace.overlay(found, { ...found, tree: found.head }, made, checkpointRef(checkout.id, 'before-review'))
}
