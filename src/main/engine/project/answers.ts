import { NightloopError, messageOf } from '@shared/errors'
import type { InboxItem } from '@shared/model/inbox'
import type { Engine } from '../engine'
import { holdsUp, isQuestion } from './inbox'
import { closesAccount, reportLoggedIn } from '../fleet/accounts'
import type { Checkout } from '../checkout/checkout'
import { resumeRun } from '../run/start'
import { planRefOf, type PlanRef } from './task-records'

interface Opened {
  item: InboxItem
  checkout: Checkout | null
  plan: PlanRef
  wasOpen: boolean
}

interface Resumption {
  resumed: boolean
  problem: string | null
}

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

/** The answer is kept with the task for every later attempt. A second, different answer is added, and starts nothing. */
export async function answer(engine: Engine, id: string, text: string, allowTestChanges = false): Promise<Resumption> {
  const { item, checkout, plan, wasOpen } = open(engine, id)
  if (!checkout || !isQuestion(item))
    throw new NightloopError('usage', 'That item is not a question, so it takes no answer.')
  engine.store.transaction(() => {
    const note = { question: item.text, text }
    const repeated = checkout.project.tasks
      .get(plan, item.taskId)
      .notes.some((old) => old.question === item.text && old.text === text)
    if (!repeated) checkout.project.tasks.addNote(plan, item.taskId, note)
    if (allowTestChanges) checkout.project.tasks.update(plan, item.taskId, { allowTestChanges })
    if (wasOpen) checkout.project.tasks.update(plan, item.taskId, { parked: null, held: false, attempts: 0 })
    dismiss(engine, id)
  })
  return wasOpen ? goOn(engine, checkout, 'answer') : { resumed: false, problem: null }
}

export async function retry(engine: Engine, id: string): Promise<void> {
  const { item, checkout, plan, wasOpen } = open(engine, id)
  if (!wasOpen) return
  if (checkout && isQuestion(item))
    checkout.project.tasks.update(plan, item.taskId, { parked: null, held: false, attempts: 0 })
  dismiss(engine, id)
  if (!checkout || !holdsUp(item)) return
  if (item.kind === 'held-up') checkout.run?.ask('resume')
  const { problem } = await goOn(engine, checkout, item.kind === 'held-up' ? 'resume' : 'answer')
  if (problem) throw new NightloopError('usage', problem)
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
  const session = checkout.run?.sandboxed()?.session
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

function goOn(engine: Engine, checkout: Checkout, cause: 'answer' | 'resume'): Promise<Resumption> {
  return resumeRun(engine, checkout, cause).then(
    () => ({ resumed: checkout.run !== null, problem: null }),
    (error: unknown) => ({ resumed: false, problem: messageOf(error) }),
  )
}
