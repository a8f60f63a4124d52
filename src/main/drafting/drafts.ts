import { randomUUID } from 'node:crypto'
import { NightloopError } from '@shared/errors'
import { UNKNOWN_USAGE } from '@shared/model/agent'
import type { Draft, DraftBrief, DraftProblem, DraftResult } from '@shared/model/draft'
import { Channel } from '../engine/channel'
import type { Engine } from '../engine/engine'
import { Kept } from '../engine/kept'
import type { Repo } from '../engine/repo/repo'
import { askAgent, type DraftRequest } from './ask-agent'

/** Stored while the agent works, so that it is what an engine finds after a quit or a crash. */
const INTERRUPTED: DraftProblem = {
  outcome: 'internal',
  message: 'Nightloop closed while the agent was drafting. Try again.',
  answer: null,
}

interface Job {
  stop: AbortController
  result: Promise<DraftResult>
}

/** The agents that are drafting, one a repository at most, and the drafts that wait in the app. */
export class Drafts {
  readonly changes = new Channel()
  private readonly jobs = new Map<Repo, Job>()
  private readonly underWay = new Map<Repo, Draft>()

  constructor(private readonly engine: Engine) {
    engine.closers.push(() => this.cancelAll())
    engine.changes.listen(() => {
      for (const [repo, { stop }] of this.jobs) if (!engine.repos.has(repo.id)) stop.abort()
    })
  }

  of(repo: Repo): Draft | null {
    return this.underWay.get(repo) ?? this.stored(repo).value.draft
  }

  /** One answer from the agent, kept nowhere. */
  ask(request: Omit<DraftRequest, 'signal'>): Job {
    const { repo } = request
    if (this.engine.closing.aborted) throw new NightloopError('disconnected', 'Nightloop is closing.')
    if (this.jobs.has(repo)) {
      throw new NightloopError('busy', `An agent is already drafting a plan for ${repo.name}. Wait, or cancel it.`)
    }
    const stop = new AbortController()
    const result = askAgent(this.engine, { ...request, signal: stop.signal }).finally(() => this.jobs.delete(repo))
    const job = { stop, result }
    this.jobs.set(repo, job)
    return job
  }

  start(repo: Repo, brief: DraftBrief): void {
    const blank = { usage: UNKNOWN_USAGE, reply: null, replyId: '', working: null }
    const before: Draft = { ...(this.of(repo) ?? blank), brief, problem: null }
    const startedAt = new Date().toISOString()
    const onProgress: DraftRequest['onProgress'] = ({ usage, steps }) => {
      if (usage !== this.underWay.get(repo)?.usage) this.keep(repo, { ...before, usage, problem: INTERRUPTED })
      this.underWay.set(repo, { ...before, usage, working: { startedAt, steps } })
      this.changes.send()
    }
    const { result } = this.ask({ repo, brief, spent: before.usage, onProgress })
    onProgress({ usage: before.usage, steps: [] })
    void result.then(({ usage, reply, problem }) => {
      const ending = this.engine.closing.aborted ? INTERRUPTED : problem?.outcome === 'stopped' ? null : problem
      this.underWay.delete(repo)
      this.keep(repo, { ...before, usage, ...(reply ? { reply, replyId: randomUUID() } : { problem: ending }) })
    })
  }

  async cancel(repo: Repo): Promise<void> {
    const job = this.jobs.get(repo)
    job?.stop.abort()
    await job?.result
  }

  async cancelAll(): Promise<void> {
    await Promise.all([...this.jobs.keys()].map((repo) => this.cancel(repo)))
  }

  async discard(repo: Repo): Promise<void> {
    if (this.underWay.has(repo)) await this.cancel(repo)
    this.keep(repo, null)
  }

  private stored(repo: Repo): Kept<{ draft: Draft | null }> {
    return new Kept<{ draft: Draft | null }>(this.engine.store.documents.slot(`draft:${repo.id}`), { draft: null })
  }

  private keep(repo: Repo, draft: Draft | null): void {
    this.stored(repo).update({ draft })
    this.changes.send()
  }
}
