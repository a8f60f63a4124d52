import { NightloopError } from '@shared/errors'
import {
  betweenIterations,
  HeldUp,
  setPendingAside,
  takeSnapshot,
  type Checkout,
  type Engine,
  type SandboxedCheckout,
} from '@main/engine'
import type { TreeChange } from '@main/adapters/git'
import { touch } from '../lookup'

const MAX_NAMED_FILES = 10

/** Runs a job on the checkout between iterations, unless git is in the middle of something. */
export function changeCheckout<T>(
  engine: Engine,
  repoId: string,
  job: (sandboxed: SandboxedCheckout) => Promise<T>,
): Promise<T> {
  return betweenIterations(engine.checkouts.get(repoId), async (sandboxed) => {
    const obstacle = await sandboxed.workspace.obstacle()
    if (obstacle) throw new NightloopError('conflict', obstacle)
    try {
      return await job(sandboxed)
    } catch (error) {
      throw error instanceof HeldUp ? new NightloopError('conflict', error.message) : error
    } finally {
      sandboxed.checkout.plan.refresh()
      touch(engine, repoId)
    }
  })
}

/** A commit on top of unaccepted work would make it accepted, so that work goes first. Returns what to tell the user. */
export async function clearUnaccepted(sandboxed: SandboxedCheckout): Promise<string | null> {
  const last = sandboxed.checkout.ledger.value.pending?.iterations.at(-1)
  await setPendingAside(sandboxed)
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
    if (files.length === 0) return
    const more = files.length > MAX_NAMED_FILES ? ` and ${files.length - MAX_NAMED_FILES} more` : ''
    throw new NightloopError('conflict', commission.refusal(files.slice(0, MAX_NAMED_FILES).join(', ') + more))
  }
  const { accepted, pending } = checkout.ledger.value
  if (accepted && pending) refuse(await workspace.conflictsOf(accepted.snapshot, commission.change))
  const notice = await clearUnaccepted(sandboxed)

  const since = await takeSnapshot(sandboxed, 'before-review')
  refuse(await workspace.applyChange(since, commission.change))
  try {
    await commission.alongside?.()
    return {
      commit: await workspace.commitChanges(since, await takeSnapshot(sandboxed, 'reviewed'), commission.message),
      notice,
    }
  } catch (error) {
    await workspace.rollBack(await takeSnapshot(sandboxed, 'not-reviewed'), since)
    throw error
  }
}

/** Work that has not been accepted must not be passed on. */
export function refuseUnaccepted(checkout: Checkout): void {
  const last = checkout.ledger.value.pending?.iterations.at(-1)
  if (last === undefined) return
  throw new NightloopError(
    'conflict',
    `Iteration ${last} left unfinished work in ${checkout.name}. Let the loop finish it, or reject it.`,
  )
}
