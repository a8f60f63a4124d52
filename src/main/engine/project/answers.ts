import { NightloopError, messageOf } from '@shared/errors'
import { iterationsInHand } from '@shared/lanes'
import type { InboxItem } from '@shared/model/inbox'
import type { Engine } from '../engine'
import { holdsUp, isQuestion } from './inbox'
import { closesAccount, reportLoggedIn } from '../fleet/accounts'
import type { Checkout } from '../checkout/checkout'
import { extensionOf, refundQuestion } from '../run/extend'
import { resumeRun } from '../run/start'
import { planRefOf, type PlanRef } from './task-records'

interface Opened {
  item: InboxItem
  checkout: Checkout | null
  plan: PlanRef
  wasOpen: boolean
}

export interface Resumption {
  resumed: boolean
  /** Why the loop does not go on. */
  problem: string | null
  /** The call that would get it going, and the words for its button. */
  remedy?: { call: 'runs.resume' | 'runs.extend'; label: string }
}

const FREED = { parked: null, held: false, attempts: 0 }

function open(engine: Engine, id: string): Opened {
  const record = engine.store.inbox.get(id)
  if (!record) throw new NightloopError('not-found', 'That item is no longer in the inbox.')
  const checkout = record.repoId === null ? null : engine.checkouts.get(record.repoId)
  return { item: record.item, checkout, plan: planRefOf(record.planFile ?? ''), wasOpen: record.resolvedAt === null }
}

/** Loops that waited for a dismissed login try again, since nothing else would ever release them. */
export function dismiss(engine: Engine, id: string): void {
  const agent = engine.inbox.items.find((item) => item.id === id && closesAccount(item))?.agent
  if (agent) reportLoggedIn(engine, agent)
  engine.inbox.resolve((item) => item.id === id)
}

/**
 * Settles a question, and gets the work going. The answer is kept with the task for every later attempt.
 * Only the first answer counts: a different one is refused with `conflict`, and the same one again changes nothing.
 */
export async function answer(engine: Engine, id: string, text: string, allowTestChanges = false): Promise<Resumption> {
  // Nothing is awaited before the item is closed, so two callers cannot both find it open.
  const opened = open(engine, id)
  const { item, checkout, plan, wasOpen } = opened
  if (!checkout || !isQuestion(item))
    throw new NightloopError('usage', 'That item is not a question, so it takes no answer.')
  if (!wasOpen) {
    const given = answerGiven(opened)
    if (given === text) return { resumed: false, problem: null }
    const cause = given === null ? 'That question is closed' : `That question was already answered with “${given}”`
    throw new NightloopError('conflict', `${cause}, so this answer was not sent. To add to it, steer the loop.`)
  }
  engine.store.transaction(() => {
    checkout.project.tasks.addNote(plan, item.taskId, { question: item.text, text })
    checkout.project.tasks.update(plan, item.taskId, { ...FREED, ...(allowTestChanges && { allowTestChanges }) })
    refundQuestion(checkout)
    dismiss(engine, id)
  })
  return goOn(engine, checkout, 'answer')
}

function answerGiven({ item, checkout, plan }: Opened): string | null {
  const notes = checkout?.project.tasks.get(plan, item.taskId).notes ?? []
  return notes.find(({ question, at }) => question === item.text && at >= item.createdAt)?.text ?? null
}

/** Undoes a dismissal or, with `unhold`, a skip. The task waits for its answer again. */
export function reopen(engine: Engine, id: string, unhold = false): void {
  const opened = open(engine, id)
  const { item, checkout, plan, wasOpen } = opened
  if (wasOpen) return
  if (!checkout || !isQuestion(item)) return engine.inbox.reopen([id])
  const attempted = checkout.project.checkouts.some(({ run }) =>
    iterationsInHand(run?.status().run).some(({ taskId }) => taskId === item.taskId),
  )
  const done = checkout.plan.shown?.tasks.some((task) => task.id === item.taskId && task.done)
  if (answerGiven(opened) !== null || attempted || done)
    throw new NightloopError('conflict', 'The task has moved on since, so its question cannot come back.')
  engine.store.transaction(() => {
    if (unhold || checkout.run)
      checkout.project.tasks.update(plan, item.taskId, { parked: item.text, ...(unhold && { held: false }) })
    engine.inbox.reopen([id])
  })
}

export async function retry(engine: Engine, id: string): Promise<void> {
  const { item, checkout, plan, wasOpen } = open(engine, id)
  if (!wasOpen) return
  engine.store.transaction(() => {
    if (checkout && isQuestion(item)) {
      checkout.project.tasks.update(plan, item.taskId, FREED)
      refundQuestion(checkout)
    }
    dismiss(engine, id)
  })
  if (!checkout || !holdsUp(item)) return
  if (item.kind === 'held-up') checkout.run?.ask('resume')
  const { problem } = await goOn(engine, checkout, item.kind === 'held-up' ? 'resume' : 'answer')
  if (problem && !checkout.run) throw new NightloopError('usage', problem)
}

export async function skip(engine: Engine, id: string): Promise<void> {
  const { item, checkout, plan, wasOpen } = open(engine, id)
  if (!checkout || item.taskId === null)
    throw new NightloopError('usage', 'That item is not about a task, so there is none to skip.')
  if (!wasOpen) return
  checkout.project.tasks.update(plan, item.taskId, { parked: null, held: true, attempts: 0 })
  dismiss(engine, id)
  const latest = engine.store.runs.latest(checkout.id)?.ending?.outcome
  if (latest === 'blocked' || latest === 'decide') await goOn(engine, checkout, 'answer')
}

export async function allowHost(engine: Engine, id: string, always: boolean): Promise<void> {
  const { item, checkout } = open(engine, id)
  if (!checkout || item.host === null) throw new NightloopError('usage', 'That item names no host.')
  const session = checkout.run?.sandboxed() && checkout.run
  if (!session && !always) {
    throw new NightloopError(
      'usage',
      'The run that asked has ended, so there is nothing to allow once. Choose Always allow, or dismiss it.',
    )
  }
  await session?.allowHost(item.host)
  if (always) {
    const allowHosts = [...new Set([...checkout.savedSettings().allowHosts, item.host])]
    await checkout.update({ settings: { ...checkout.record.settings, allowHosts } })
  }
  dismiss(engine, id)
}

async function goOn(engine: Engine, checkout: Checkout, cause: 'answer' | 'resume'): Promise<Resumption> {
  try {
    await resumeRun(engine, checkout, cause)
  } catch (error) {
    const label = extensionOf(checkout)?.label
    return { resumed: false, problem: messageOf(error), ...(label && { remedy: { call: 'runs.extend', label } }) }
  }
  const run = checkout.run?.status().run
  if (run?.pausing || run?.wait?.reason === 'paused')
    return { resumed: false, problem: 'It is paused.', remedy: { call: 'runs.resume', label: 'Resume' } }
  return { resumed: run !== undefined && !run.stopping, problem: null }
}
