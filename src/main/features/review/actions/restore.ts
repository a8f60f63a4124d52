import type { CallOutput } from '@shared/contract'
import { NightloopError } from '@shared/errors'
import { sentences } from '@shared/format'
import { changeCheckout, type Engine } from '@main/engine'
import type { IterationKey } from '@main/adapters/storage/history-queries'
import { planFilesOf } from '../bookkeeping'
import { workOf } from '../diffs/diff-files'
import { iterationOf } from '../lookup'
import { commitChange } from './checkout-change'
import { checkoutsOf } from './whereabouts'

export function restoreAttempt(engine: Engine, key: IterationKey): Promise<CallOutput<'review.restore'>> {
  const { main, own } = checkoutsOf(engine, iterationOf(engine, key))
  return changeCheckout(own ?? main, async (sandboxed) => {
    const { checkout } = sandboxed
    const attempt = iterationOf(engine, key)
    const { iteration, title, taskId } = attempt
    if (attempt.asideRef === null)
      throw new NightloopError(
        'usage',
        `The work of iteration ${iteration} was not set aside, so there is nothing to restore.`,
      )
    const work = await workOf(checkout.reader, attempt, 'base')
    if (!work)
      throw new NightloopError('not-found', `Git no longer has the work of iteration ${iteration}: it was pruned.`)

    const { commit, notice } = await commitChange(sandboxed, {
      change: { ...work, skip: planFilesOf(engine, checkout.id) },
      message: `Restore iteration ${iteration}: ${title}\n\nIt had been set aside, and was brought back in review.`,
      refusal: (files) =>
        `Iteration ${iteration} cannot be restored: later changes overlap its work in ${files}. Nothing was changed. Reject the later work first, or rewind to just after it.`,
    })
    // The commit now stands for this work on the branch, and can be rejected like any other.
    engine.store.iterations.update(attempt.repoId, iteration, {
      asideRef: null,
      commits: commit ? [commit] : [],
      review: null,
    })
    const open = (await checkout.plan.refresh()).plan?.tasks.some(({ id, done }) => id === taskId && !done) ?? false
    return {
      message: sentences(
        commit
          ? `The work of iteration ${iteration} is back, in ${commit.slice(0, 7)}.`
          : `The work of iteration ${iteration} is back, with nothing new to commit.`,
        open && `${taskId} stays open until it is ticked.`,
        notice,
      ),
    }
  })
}
