import { NightloopError } from '@shared/errors'
import type { Engine } from '../../engine/engine'
import { setPendingAside } from '../../engine/iteration/set-aside'
import { HeldUp } from '../../engine/iteration/shift'
import { betweenIterations, takeSnapshot, type Bench } from '../../engine/repo/bench'
import type { Repo } from '../../engine/repo/repo'
import type { TreeChange } from '../../git'
import { touch } from '../lookup'

const MAX_NAMED_FILES = 10

/** Runs a job on the checkout between iterations, unless git is in the middle of something. */
export function changeCheckout<T>(engine: Engine, repoId: string, job: (bench: Bench) => Promise<T>): Promise<T> {
  return betweenIterations(engine.repos.get(repoId), async (bench) => {
    const obstacle = await bench.workspace.obstacle()
    if (obstacle) throw new NightloopError('conflict', obstacle)
    try {
      return await job(bench)
    } catch (error) {
      throw error instanceof HeldUp ? new NightloopError('conflict', error.message) : error
    } finally {
      bench.repo.plan.refresh()
      touch(engine, repoId)
    }
  })
}

/** A commit on top of unaccepted work would make it accepted, so that work goes first. Returns what to tell the user. */
export async function clearUnaccepted(bench: Bench): Promise<string | null> {
  const last = bench.repo.ledger.value.pending?.iterations.at(-1)
  await setPendingAside(bench)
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
  bench: Bench,
  commission: Commission,
): Promise<{ commit: string | null; notice: string | null }> {
  const { repo, workspace } = bench
  const refuse = (files: string[]): void => {
    if (files.length === 0) return
    const more = files.length > MAX_NAMED_FILES ? ` and ${files.length - MAX_NAMED_FILES} more` : ''
    throw new NightloopError('conflict', commission.refusal(files.slice(0, MAX_NAMED_FILES).join(', ') + more))
  }
  const { accepted, pending } = repo.ledger.value
  if (accepted && pending) refuse(await workspace.conflictsOf(accepted.snapshot, commission.change))
  const notice = await clearUnaccepted(bench)

  const since = await takeSnapshot(bench, 'before-review')
  refuse(await workspace.applyChange(since, commission.change))
  try {
    await commission.alongside?.()
    return {
      commit: await workspace.commitChanges(since, await takeSnapshot(bench, 'reviewed'), commission.message),
      notice,
    }
  } catch (error) {
    await workspace.rollBack(await takeSnapshot(bench, 'not-reviewed'), since)
    throw error
  }
}

/** Work that has not been accepted must not be passed on. */
export function refuseUnaccepted(repo: Repo): void {
  const last = repo.ledger.value.pending?.iterations.at(-1)
  if (last === undefined) return
  throw new NightloopError(
    'conflict',
    `Iteration ${last} left unfinished work in ${repo.name}. Let the loop finish it, or reject it.`,
  )
}
