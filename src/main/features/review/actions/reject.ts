import type { CallInput, CallOutput } from '@shared/contract'
import { messageOf, NightloopError } from '@shared/errors'
import { listed, sentences } from '@shared/format'
import type { RejectImpact } from '@shared/model/review'
import {
  changeCheckout,
  refuseWorkOnIssueBranch,
  mergeRepositoryInto,
  syncPlan,
  type Checkout,
  type Engine,
  type SandboxedCheckout,
} from '@main/engine'
import { HistoryQueries, type IterationKey } from '@main/adapters/storage/history-queries'
import { familyOf, idsOf, iterationOf, requireReader } from '../lookup'
import { clearUnaccepted } from './checkout-change'
import { composeNote, tellNextAttempt } from './rejection-note'
import { revertWork, setDone, tasksResting, type Reverted } from './revert'
import { tasksToday } from './same-tasks'
import { branchesHolding, checkoutsOf, findWork, presenceIn, type Whereabouts } from './whereabouts'
import { acceptedSuccessor, readWork, type Work } from './work'

/** How many of the latest iterations are searched for the makers of later commits. */
const LATEST_ROWS = 1000

type Place = Extract<Whereabouts, { kind: 'unaccepted' | 'checked-out' | 'reverted' | 'nowhere' }>

export async function impactOfRejecting(engine: Engine, key: IterationKey): Promise<RejectImpact> {
  const iteration = iterationOf(engine, key)
  const none = { iterations: [], files: [], reopens: [], later: [] }
  if (iteration.verdict === null) return none
  const work = await readWork(engine, requireReader(engine, iteration.repoId), iteration)
  const place = await placeToReject(engine, work)
  if (!('checkout' in place)) return none

  const { reader } = place.checkout
  const files = place.kind === 'unaccepted' ? [...work.files, ...work.uncommitted] : work.files
  const { head, branch } = await reader.head()
  const end = work.commits.at(-1)
  const commits = head && end ? await reader.commitsTouching(end, head, files) : []
  const family = idsOf(familyOf(engine, place.checkout.project.id))
  const rows = new HistoryQueries(engine.store).page(family, {}, Infinity, LATEST_ROWS)
  const madeIn = new Map(rows.flatMap((row) => row.commits.map((id) => [id, row.iteration] as const)))
  return {
    iterations: work.attempts,
    files,
    branch,
    reopens: (await tasksResting(place.checkout, work)).map(({ id }) => id),
    later: commits.map((commit) => ({ ...commit, iteration: madeIn.get(commit.id) ?? null })),
  }
}

export function reject(engine: Engine, input: CallInput<'review.reject'>): Promise<CallOutput<'review.reject'>> {
  const { main, own } = checkoutsOf(engine, iterationOf(engine, input))
  return changeCheckout(own ?? main, async (sandboxed) => {
    const { reader, project } = sandboxed.checkout
    // Read afresh: the wait may have been for this very iteration.
    const iteration = iterationOf(engine, input)
    if (iteration.verdict === null)
      throw new NightloopError(
        'conflict',
        `Iteration ${iteration.iteration} is still running. Reject it once it has ended.`,
      )
    refuseWorkOnIssueBranch(sandboxed.checkout, iteration)
    const note = await composeNote(reader, iteration, input.note, input.comments ?? [])
    const work = await readWork(engine, reader, iteration)
    const { checkout, ...done } = await takeOff(engine, sandboxed, work)
    // Both copies of the plan have lost the tick. Unless they agree on that now, the worktree's would undo a later one.
    const unsynced = await syncPlan(sandboxed.checkout).then(() => null, messageOf)

    const { plan } = await checkout.plan.refresh()
    const ids = [...iteration.credited, ...(iteration.taskId === null ? [] : [iteration.taskId])]
    const tasks = plan ? await tasksToday(checkout, plan, iteration, ids) : []
    const repeated = iteration.review?.decision === 'rejected' && note === ''
    engine.store.transaction(() => {
      if (repeated) return
      const review = { decision: 'rejected' as const, note, at: new Date().toISOString() }
      for (const each of work.attempts) engine.store.iterations.update(iteration.repoId, each, { review })
      tellNextAttempt(project, plan, tasks, iteration.iteration, note)
    })
    const others = done.commit === null ? [] : await branchesHolding(reader, work)
    const message = sentences(
      done.message,
      unsynced,
      others.length > 0 && `The work is still on ${listed(others)}.`,
      done.reopened.length > 0 && `${done.reopened.join(', ')} ${done.reopened.length > 1 ? 'are' : 'is'} open again.`,
      note !== '' && 'The next attempt gets your note.',
    )
    return { ...done, message }
  })
}

/** Refuses where a rejection would not be true afterwards, or would take other work with it. */
async function placeToReject(engine: Engine, work: Work): Promise<Place> {
  const { iteration: number, review, asideRef } = work.iteration
  const refusal = (message: string): NightloopError => new NightloopError('conflict', message)
  const found = await findWork(engine, work)
  const successor = acceptedSuccessor(engine, work.iteration)
  // A rejection can be repeated on each further branch that holds the work.
  const remains = found.kind === 'checked-out' && work.files.length > 0 && !successor
  if (review?.decision === 'rejected' && !remains) throw refusal(`Iteration ${number} has been rejected already.`)
  if (successor && asideRef === null)
    throw refusal(
      `Iteration ${successor.iteration} went on from this attempt and was accepted, so their work cannot be told apart. Nothing was changed. Reject ${successor.iteration} to revert both.`,
    )
  if (found.kind === 'other-branches')
    throw refusal(
      `The work of iteration ${number} is on ${listed(found.branches)}, and not on the current branch. Nothing was changed. Switch to that branch or merge it, then reject again.`,
    )
  if (found.kind === 'nowhere' && asideRef === null && work.files.length + work.iteration.credited.length > 0)
    throw refusal(
      `The current branch does not hold the work of iteration ${number} as it was made. Nothing was changed. Switch to the branch that has it, or revert it with git and reopen its task on the board.`,
    )
  return found
}

/** `sandboxed` is the checkout that made the work, or the repository once that is gone. Returns the checkout that was changed. */
async function takeOff(
  engine: Engine,
  sandboxed: SandboxedCheckout,
  work: Work,
): Promise<Reverted & { checkout: Checkout }> {
  const { checkout } = sandboxed
  const number = work.iteration.iteration
  const place = await placeToReject(engine, work)
  const unchanged = { checkout, commit: null, reopened: [] }
  if (!('checkout' in place)) return { ...unchanged, message: `The work of iteration ${number} was not on the branch.` }
  if (place.kind === 'unaccepted') {
    await requireItsBranch(checkout, number)
    const notice = await clearUnaccepted(sandboxed)
    // Work that the user has rewritten is theirs, and is not set aside.
    const wasSetAside = iterationOf(engine, work.iteration).asideRef !== null
    return wasSetAside ? { ...unchanged, message: sentences(notice) } : takeOff(engine, sandboxed, work)
  }
  if (place.checkout === checkout) return { checkout, ...(await revertWork(sandboxed, work)) }

  // A merge takes the two in this order too, so neither waits for the other for ever.
  const done = await changeCheckout(place.checkout, async (repository) => {
    if ((await presenceIn(place.checkout, work)) !== 'held')
      throw new NightloopError('conflict', `The branch of ${place.checkout.name} changed meanwhile. Reject again.`)
    return revertWork(repository, work)
  })
  return {
    ...done,
    checkout: place.checkout,
    message: sentences(done.message, await followRevert(sandboxed, work, done)),
  }
}

/** The worktree gets the repository's own revert. A second one there would conflict with the next attempt when merged. */
async function followRevert(sandboxed: SandboxedCheckout, work: Work, { commit }: Reverted): Promise<string | null> {
  const { checkout } = sandboxed
  if ((await presenceIn(checkout, work)) !== 'held') return null
  try {
    const notice = await clearUnaccepted(sandboxed)
    if (commit) await mergeRepositoryInto(sandboxed, commit)
    await setDone(
      checkout,
      (await tasksResting(checkout, work)).flatMap(({ id, done }) => (done ? id : [])),
      false,
    )
    return notice
  } catch (error) {
    if (!(error instanceof NightloopError)) throw error
    return error.message
  }
}

async function requireItsBranch({ state, reader, name }: Checkout, number: number): Promise<void> {
  const branch = state.value.accepted?.snapshot.branch
  if (!branch || branch === (await reader.head()).branch || !(await reader.branchTip(branch))) return
  throw new NightloopError(
    'conflict',
    `Iteration ${number} left its unfinished work on ${branch}, and ${name} is on another branch. Nothing was changed. Switch back, then reject again.`,
  )
}
