import type { CallInput, CallOutput } from '@shared/contract'
import { NightloopError } from '@shared/errors'
import { sentences } from '@shared/format'
import type { Iteration } from '@shared/model/iteration'
import type { LineComment, RejectImpact } from '@shared/model/review'
import { changeCheckout, type Checkout, type Engine, type SandboxedCheckout } from '@main/engine'
import type { GitReader, TreeChange } from '@main/adapters/git'
import { HistoryQueries, type IterationKey } from '@main/adapters/storage/history-queries'
import { iterationsOf } from '@main/rules/checkout-state'
import { planFilesOf } from '../bookkeeping'
import { workOf } from '../diffs/diff-files'
import { iterationOf, requireReader } from '../lookup'
import { clearUnaccepted, commitChange } from './checkout-change'

/** How far to look for the iterations around one. */
const NEIGHBOURS = 1000
const MAX_QUOTED_CHARS = 200

export async function impactOfRejecting(engine: Engine, key: IterationKey): Promise<RejectImpact> {
  const iteration = iterationOf(engine, key)
  if (!isOnBranch(iteration)) return { iterations: [], files: [], reopens: [], later: [] }
  const reader = requireReader(engine, iteration.repoId)
  const revert = await revertOf(engine, reader, iteration)
  const changes = await reader.changes(revert.to, revert.from)
  const files = [...new Set(changes.flatMap(({ oldPath, path }) => [oldPath, path]))].filter(
    (path) => !revert.skip(path),
  )

  const { head } = await reader.head()
  const [end] = await reader.describe(iteration.after?.head ? [iteration.after.head] : [])
  const commits = head && end ? await reader.commitsTouching(end.id, head, files) : []
  const following = new HistoryQueries(engine.store).after(iteration.repoId, iteration.iteration, NEIGHBOURS)
  const madeIn = new Map(following.flatMap((row) => row.commits.map((id) => [id, row.iteration] as const)))
  return {
    iterations: builtOn(engine, iteration),
    files,
    reopens: tasksOf(iteration),
    later: commits.map((commit) => ({ ...commit, iteration: madeIn.get(commit.id) ?? null })),
  }
}

export function reject(engine: Engine, input: CallInput<'review.reject'>): Promise<CallOutput<'review.reject'>> {
  return changeCheckout(engine.checkouts.get(iterationOf(engine, input).repoId), async (sandboxed) => {
    const { checkout } = sandboxed
    // Read afresh: the wait may have been for this very iteration.
    const iteration = iterationOf(engine, input)
    const number = iteration.iteration
    if (iteration.review?.decision === 'rejected')
      throw new NightloopError('conflict', `Iteration ${number} has been rejected already.`)
    const note = await composeNote(checkout.reader, iteration, input.note, input.comments ?? [])
    const chain = isOnBranch(iteration) ? builtOn(engine, iteration) : [number]
    const done = await takeOffBranch(engine, sandboxed, iteration)

    engine.store.transaction(() => {
      const review = { decision: 'rejected' as const, note, at: new Date().toISOString() }
      for (const each of chain) engine.store.iterations.update(checkout.id, each, { review })
      tellNextAttempt(checkout, iteration, note)
    })
    const reopened =
      done.reopened.length > 0 && `${done.reopened.join(', ')} ${done.reopened.length > 1 ? 'are' : 'is'} open again.`
    return { ...done, message: sentences(done.message, reopened, note !== '' && 'The next attempt gets your note.') }
  })
}

async function takeOffBranch(
  engine: Engine,
  sandboxed: SandboxedCheckout,
  iteration: Iteration,
): Promise<CallOutput<'review.reject'>> {
  const { checkout } = sandboxed
  const number = iteration.iteration
  const plan = await checkout.plan.require()
  if (!isOnBranch(iteration))
    return { commit: null, reopened: [], message: `The work of iteration ${number} was not on the branch.` }
  if (iterationsOf(checkout.state.value).includes(number)) {
    return { commit: null, reopened: [], message: sentences(await clearUnaccepted(sandboxed)) }
  }
  const ids = plan.tasks.filter(({ id, done }) => done && tasksOf(iteration).includes(id)).map(({ id }) => id)
  const { commit, notice } = await commitChange(sandboxed, {
    change: await revertOf(engine, checkout.reader, iteration),
    message: `Revert iteration ${number}: ${iteration.title}\n\nRejected in review.`,
    refusal: (files) =>
      `Iteration ${number} cannot be reverted: later changes overlap its work in ${files}. Nothing was changed. Reject the later work first, or rewind to before it.`,
    alongside: async () => ids.length > 0 && checkout.plan.apply({ type: 'set-done', ids, done: false }),
  })
  const outcome = commit
    ? `was reverted in ${commit.slice(0, 7)}`
    : 'was rejected, and left nothing committed to revert'
  return { commit, reopened: ids, message: sentences(`Iteration ${number} ${outcome}.`, notice) }
}

function tellNextAttempt(checkout: Checkout, iteration: Iteration, note: string): void {
  const plan = checkout.plan.lastRead()
  const { tasks, steering } = checkout.project
  const text = sentences(`The user rejected the work of iteration ${iteration.iteration} in review.`, note)
  const own = plan.tasks.filter(({ id }) => tasksOf(iteration).includes(id))
  for (const { id, done } of own) {
    tasks.addNote(plan, id, { question: null, text })
    if (done) continue
    tasks.update(plan, id, { attempts: 0, parked: null, verified: false })
    checkout.services.inbox.resolve(
      (item) => item.repoId === checkout.id && item.taskId === id && item.kind === 'parked',
    )
  }
  if (own.length === 0) steering.setRemark(sentences(steering.remark, text))
}

/** Each comment quotes its line, since the code that it is about will be gone. */
async function composeNote(
  reader: GitReader,
  iteration: Iteration,
  note: string,
  comments: LineComment[],
): Promise<string> {
  const work = comments.length > 0 ? await workOf(reader, iteration, 'before') : null
  const paths = comments.map(({ file }) => file)
  const read = async (tree?: string | null): Promise<Map<string, string>> =>
    tree ? reader.readFiles(tree, paths) : new Map()
  const sides = { old: await read(work?.from), new: await read(work?.to) }
  const lines = comments.map(({ file, line, side, text }) => {
    const code = sides[side].get(file)?.split('\n')[line - 1]?.trim().slice(0, MAX_QUOTED_CHARS)
    return `- ${file}:${line}${side === 'old' ? ', a removed line' : ''}${code ? ` (\`${code}\`)` : ''}: ${text}`
  })
  return [note, lines.join('\n')].filter(Boolean).join('\n\n')
}

/** By content, so it works after a rebase too. */
async function revertOf(engine: Engine, reader: GitReader, iteration: Iteration): Promise<TreeChange> {
  const work = await workOf(reader, iteration, 'base')
  if (!work)
    throw new NightloopError(
      'not-found',
      `Git no longer has the work of iteration ${iteration.iteration}, so it cannot be reverted. Reopen its task on the board.`,
    )
  return { from: work.to, to: work.from, skip: planFilesOf(engine, iteration.repoId) }
}

/** The iteration, after the unaccepted attempts that it went on from. */
function builtOn(engine: Engine, { repoId, iteration, taskId, asideRef }: Iteration): number[] {
  const earlier = new HistoryQueries(engine.store).page([repoId], {}, iteration, NEIGHBOURS)
  const stop = earlier.findIndex(
    (row) =>
      row.taskId !== taskId ||
      row.asideRef !== asideRef ||
      row.review?.decision === 'rejected' ||
      !['rejected', 'failed', 'interrupted', 'blocked'].includes(row.verdict ?? ''),
  )
  return [
    ...earlier
      .slice(0, stop < 0 ? undefined : stop)
      .map((row) => row.iteration)
      .reverse(),
    iteration,
  ]
}

const isOnBranch = ({ asideRef, after }: Iteration): boolean => asideRef === null && after !== null
const tasksOf = ({ credited, taskId }: Iteration): string[] => [
  ...new Set([...credited, ...(taskId === null ? [] : [taskId])]),
]
