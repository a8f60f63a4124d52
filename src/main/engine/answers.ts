import { NightloopError, messageOf } from '@shared/errors'
import type { InboxItem } from '@shared/model/inbox'
import type { Engine } from './engine'
import { holdsUp, isQuestion } from './inbox'
import { reportLoggedIn } from './iteration/accounts'
import type { Repo } from './repo/repo'
import { takeUpRun } from './run/start'

interface Opened {
  item: InboxItem
  repo: Repo | null
  planFile: string
  wasOpen: boolean
}

interface Resumption {
  resumed: boolean
  problem: string | null
}

function open(engine: Engine, id: string): Opened {
  const record = engine.store.inbox.get(id)
  if (!record) throw new NightloopError('not-found', 'That item is no longer in the inbox.')
  const repo = record.repoId === null ? null : engine.repos.get(record.repoId)
  return { item: record.item, repo, planFile: record.planFile ?? '', wasOpen: record.resolvedAt === null }
}

/** Loops that waited for a dismissed login try again, since nothing else would ever release them. */
export function dismiss(engine: Engine, id: string): void {
  const agent = engine.inbox.items.find((item) => item.id === id && item.kind === 'login')?.agent
  if (agent) reportLoggedIn(engine, agent)
  engine.inbox.resolve((item) => item.id === id)
}

/** The answer is kept with the task for every later attempt. A second, different answer is added, and starts nothing. */
export async function answer(engine: Engine, id: string, text: string, allowTestChanges = false): Promise<Resumption> {
  const { item, repo, planFile, wasOpen } = open(engine, id)
  if (!repo || !isQuestion(item))
    throw new NightloopError('usage', 'That item is not a question, so it takes no answer.')
  engine.store.transaction(() => {
    const note = { question: item.text, text }
    const repeated = repo.tasks
      .get(planFile, item.taskId)
      .notes.some((old) => old.question === item.text && old.text === text)
    if (!repeated) repo.tasks.addNote(planFile, item.taskId, note)
    if (allowTestChanges) repo.tasks.update(planFile, item.taskId, { allowTestChanges })
    if (wasOpen) repo.tasks.update(planFile, item.taskId, { parked: null, held: false, attempts: 0 })
    dismiss(engine, id)
  })
  return wasOpen ? goOn(engine, repo, 'answer') : { resumed: false, problem: null }
}

export async function retry(engine: Engine, id: string): Promise<void> {
  const { item, repo, planFile, wasOpen } = open(engine, id)
  if (!wasOpen) return
  if (repo && isQuestion(item)) repo.tasks.update(planFile, item.taskId, { parked: null, held: false, attempts: 0 })
  dismiss(engine, id)
  if (!repo || !holdsUp(item)) return
  if (item.kind === 'held-up') repo.run?.ask('resume')
  const { problem } = await goOn(engine, repo, item.kind === 'held-up' ? 'resume' : 'answer')
  if (problem) throw new NightloopError('usage', problem)
}

export async function skip(engine: Engine, id: string): Promise<void> {
  const { item, repo, planFile, wasOpen } = open(engine, id)
  if (!repo || item.taskId === null)
    throw new NightloopError('usage', 'That item is not about a task, so there is none to skip.')
  if (!wasOpen) return
  repo.tasks.update(planFile, item.taskId, { parked: null, held: true, attempts: 0 })
  dismiss(engine, id)
  const latest = engine.store.runs.latest(repo.id)?.ending?.outcome
  if (latest === 'blocked' || latest === 'decide') await goOn(engine, repo, 'answer')
}

export async function allowHost(engine: Engine, id: string, always: boolean): Promise<void> {
  const { item, repo } = open(engine, id)
  if (!repo || item.host === null) throw new NightloopError('usage', 'That item names no host.')
  const session = repo.run?.tools()?.session
  if (!session && !always) {
    throw new NightloopError(
      'usage',
      'The run that asked has ended, so there is nothing to allow once. Choose Always allow, or dismiss it.',
    )
  }
  await session?.allowHost(item.host)
  if (always) {
    const allowHosts = [...new Set([...repo.savedSettings().allowHosts, item.host])]
    repo.update({ settings: { ...repo.record.settings, allowHosts } })
  }
  dismiss(engine, id)
}

function goOn(engine: Engine, repo: Repo, cause: 'answer' | 'resume'): Promise<Resumption> {
  return takeUpRun(engine, repo, cause).then(
    () => ({ resumed: repo.run !== null, problem: null }),
    (error: unknown) => ({ resumed: false, problem: messageOf(error) }),
  )
}
