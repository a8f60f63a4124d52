import { listed } from '@shared/format'
import type { Iteration, IterationRow, Snapshot } from '@shared/model/iteration'
import { wasRewound } from '@shared/rewound'
import type { Checkout, Engine, SandboxedCheckout } from '@main/engine'
import { HistoryQueries } from '@main/adapters/storage/history-queries'
import { NightloopError } from '@shared/errors'
import { familyOf, idsOf, iterationOf } from '../lookup'
import { revertWork, setDone } from './revert'
import { planAt, tasksToday } from './same-tasks'
import { presenceIn, revertedBy } from './whereabouts'
import { readWork } from './work'

const MAX_ROWS = 10_000

/** A state to go to, and the time at which the checkout was in it. */
export interface Destination {
  snapshot: Snapshot
  at: string
}

/** What going there does to the branch. */
export interface Move {
  rows: IterationRow[]
  /** The commits that leave it, oldest first. */
  dropped: string[]
  leaving: Iteration[]
  returning: Iteration[]
}

/** By ancestry: with parallel lanes, numbers are not in the branch's order. */
export async function planMove(
  engine: Engine,
  checkout: Checkout,
  head: string | null,
  to: Destination,
): Promise<Move> {
  const { reader } = checkout
  const [dropped, gained] = await Promise.all([
    reader.commitsBetween(to.snapshot.head, head),
    reader.commitsBetween(head, to.snapshot.head),
  ])
  const [lost, won] = [new Set(dropped), new Set(gained)]
  const family = idsOf(familyOf(engine, checkout.project.id))
  const rows = new HistoryQueries(engine.store).page(family, {}, Infinity, MAX_ROWS)
  const move: Move = { rows, dropped, leaving: [], returning: [] }
  for (const row of rows) {
    if (row.commits.some((id) => lost.has(id))) move.leaving.push(iterationOf(engine, row))
    else if (row.commits.some((id) => won.has(id))) move.returning.push(iterationOf(engine, row))
    else if (row.commits.length === 0 && row.credited.length > 0 && row.repoId === checkout.id) {
      // With no commit of its own, it lies on the commit that it found, and only the time orders it there.
      const found = iterationOf(engine, row)
      const on = found.after?.branch === to.snapshot.branch ? (found.after?.head ?? '') : ''
      const isLater = on === to.snapshot.head && row.startedAt >= to.at
      if (row.asideRef === null && (lost.has(on) || isLater)) move.leaving.push(found)
      else if (wasRewound(row) && row.startedAt < to.at && (won.has(on) || on === to.snapshot.head || on === head))
        move.returning.push(found)
    }
  }
  return move
}

/** Keeps history true about whose work is on the branch. */
export async function relabel(engine: Engine, checkout: Checkout, move: Move, ref: string): Promise<void> {
  const gone: Iteration[] = []
  for (const each of move.leaving) {
    // Work that its own worktree still holds has only stopped being merged.
    const own = each.repoId !== checkout.id && engine.checkouts.has(each.repoId) && engine.checkouts.get(each.repoId)
    if (!own || (await own.reader.notIn((await own.reader.head()).head, each.commits.slice(-1))).size > 0)
      gone.push(each)
  }
  engine.store.transaction(() => {
    for (const { repoId, iteration } of gone) engine.store.iterations.update(repoId, iteration, { asideRef: ref })
    for (const { repoId, iteration } of move.returning)
      engine.store.iterations.update(repoId, iteration, { asideRef: null })
  })
}

/** A plan that was carried along as an uncommitted edit has the ticks of the state that was left. */
export async function matchTicks(checkout: Checkout, move: Move, { snapshot }: Destination): Promise<void> {
  const { plan } = await checkout.plan.refresh()
  if (!plan) return
  const doneThere = new Set(
    (await planAt(checkout, snapshot.tree, plan))?.tasks.flatMap(({ id, done }) => (done ? id : [])),
  )
  const wrong = new Set<string>()
  for (const each of [...move.leaving, ...move.returning.toReversed()]) {
    const returns = move.returning.includes(each) && each.review?.decision !== 'rejected'
    for (const task of await tasksToday(checkout, plan, each, each.credited)) {
      if (task.done !== doneThere.has(task.id)) wrong.add(task.id)
      checkout.project.tasks.update(plan, task.id, { verified: false, unmergedIn: undefined })
      if (!returns || !doneThere.has(task.id) || task.title !== each.title) continue
      const { iteration, verdict, attempt, linesAdded, linesRemoved } = each
      checkout.project.tasks.credit(
        plan,
        task,
        checkout,
        verdict && { iteration, verdict, attempt, linesAdded, linesRemoved },
      )
    }
  }
  for (const done of [false, true])
    await setDone(
      checkout,
      [...wrong].filter((id) => doneThere.has(id) === done),
      done,
    )
}

/** A state from before a rejection holds the rejected work, so it is reverted again. Returns what to tell the user. */
export async function keepRejections(
  engine: Engine,
  sandboxed: SandboxedCheckout,
  move: Move,
  to: Destination,
): Promise<string[]> {
  const { checkout } = sandboxed
  const rejected = move.rows.filter(({ review }) => review?.decision === 'rejected' && review.at > to.at)
  const done = new Set<number>()
  const told: string[] = []
  // In the order of the rejections, which is known to work. Attempts that were rejected together come last first.
  for (const row of rejected.toSorted((a, b) => (a.review?.at ?? '').localeCompare(b.review?.at ?? ''))) {
    if (done.has(row.iteration)) continue
    const work = await readWork(engine, checkout.reader, iterationOf(engine, row))
    const predates = work.commits.length > 0 || row.startedAt < to.at
    if (!predates || (await presenceIn(checkout, work)) !== 'held') continue
    for (const number of work.attempts) done.add(number)
    try {
      const { commit } = await revertWork(sandboxed, work)
      if (commit)
        told.push(`Iteration ${row.iteration} stays rejected: it was reverted again in ${commit.slice(0, 7)}.`)
    } catch (error) {
      if (!(error instanceof NightloopError)) throw error
      for (const number of work.attempts) engine.store.iterations.update(row.repoId, number, { review: null })
      told.push(
        `The work of iteration ${row.iteration} is back and could not be reverted again, so it no longer counts as rejected.`,
      )
    }
  }
  return told
}

/** Names the dropped commits that neither an agent nor Nightloop made, with the way back. */
export async function describeUsersCommits(checkout: Checkout, { rows, dropped }: Move): Promise<string | null> {
  const agents = new Set(rows.flatMap(({ commits }) => commits))
  const taskIds = new Set(checkout.plan.shown?.tasks.map(({ id }) => id))
  const isOurs = (subject: string): boolean =>
    revertedBy(subject) !== null ||
    (/^(?:\S+ )?reopen (.+)/i
      .exec(subject)?.[1]
      ?.split(', ')
      .every((id) => taskIds.has(id)) ??
      false)
  const others = await checkout.reader.describe(dropped.filter((id) => !agents.has(id)))
  const users = others
    .filter(({ subject }) => !isOurs(subject))
    .map(({ id, subject }) => ({ id: id.slice(0, 7), subject }))
  if (users.length === 0) return null
  const names = listed(users.map(({ id, subject }) => `${id} “${subject}”`))
  return `Your commits went off the branch too: ${names}. To bring them back: git cherry-pick ${users.map(({ id }) => id).join(' ')}`
}
