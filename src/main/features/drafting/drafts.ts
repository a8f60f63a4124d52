import { randomUUID } from 'node:crypto'
import { z } from 'zod'
import { NightloopError } from '@shared/errors'
import { UNKNOWN_USAGE } from '@shared/model/agent'
import { Draft, type DraftBrief, type DraftProblem } from '@shared/model/draft'
import type { Slot } from '@main/adapters/storage/documents'
import { Channel, type Checkout, type Engine } from '@main/engine'
import { askAgent, draftInquiry, type Answered, type DraftRequest } from './ask-agent'

/** Stored while the agent works, so that it is what an engine finds after a quit or a crash. */
const INTERRUPTED: DraftProblem = {
  outcome: 'internal',
  message: 'Nightloop closed while the agent was drafting. Try again.',
  answer: null,
}

interface Job<Reply = unknown> {
  stop: AbortController
  result: Promise<Answered<Reply>>
}

/** The agents that are drafting, one a repository at most, and the drafts that wait in the app. */
export class Drafts {
  readonly changes = new Channel()
  private readonly jobs = new Map<Checkout, Job>()
  private readonly underWay = new Map<Checkout, Draft>()

  constructor(private readonly engine: Engine) {
    engine.closers.push(() => this.cancelAll())
    engine.changes.listen(() => {
      for (const [checkout, { stop }] of this.jobs) if (!engine.checkouts.has(checkout.id)) stop.abort()
    })
  }

  of(checkout: Checkout): Draft | null {
    return this.underWay.get(checkout) ?? this.stored(checkout).load()?.draft ?? null
  }

  /** One answer from the agent, kept nowhere. */
  ask<Reply>(request: Omit<DraftRequest<Reply>, 'signal'>): Job<Reply> {
    const { checkout } = request
    if (this.engine.closing.aborted) throw new NightloopError('disconnected', 'Nightloop is closing.')
    if (this.jobs.has(checkout)) {
      throw new NightloopError('busy', `An agent is already drafting a plan for ${checkout.name}. Wait, or cancel it.`)
    }
    const stop = new AbortController()
    const result = askAgent(this.engine, { ...request, signal: stop.signal }).finally(() => this.jobs.delete(checkout))
    const job = { stop, result }
    this.jobs.set(checkout, job)
    return job
  }

  start(checkout: Checkout, brief: DraftBrief): void {
    const blank = { usage: UNKNOWN_USAGE, reply: null, replyId: '', working: null }
    const before: Draft = { ...(this.of(checkout) ?? blank), brief, problem: null }
    const startedAt = new Date().toISOString()
    const onProgress: DraftRequest['onProgress'] = ({ usage, steps }) => {
      if (usage !== this.underWay.get(checkout)?.usage) this.keep(checkout, { ...before, usage, problem: INTERRUPTED })
      this.underWay.set(checkout, { ...before, usage, working: { startedAt, steps } })
      this.changes.send()
    }
    const { result } = this.ask({ checkout, inquiry: draftInquiry(checkout, brief), spent: before.usage, onProgress })
    onProgress({ usage: before.usage, steps: [] })
    void result.then(({ usage, reply, problem }) => {
      const ending = this.engine.closing.aborted ? INTERRUPTED : problem?.outcome === 'stopped' ? null : problem
      this.underWay.delete(checkout)
      this.keep(checkout, { ...before, usage, ...(reply ? { reply, replyId: randomUUID() } : { problem: ending }) })
    })
  }

  async cancel(checkout: Checkout): Promise<void> {
    const job = this.jobs.get(checkout)
    job?.stop.abort()
    await job?.result
  }

  async cancelAll(): Promise<void> {
    await Promise.all([...this.jobs.keys()].map((checkout) => this.cancel(checkout)))
  }

  async discard(checkout: Checkout): Promise<void> {
    if (this.underWay.has(checkout)) await this.cancel(checkout)
    this.keep(checkout, null)
  }

  private stored(checkout: Checkout): Slot<{ draft: Draft | null }> {
    return this.engine.store.documents.slot(`draft:${checkout.id}`, z.object({ draft: Draft.nullable() }))
  }

  private keep(checkout: Checkout, draft: Draft | null): void {
    this.stored(checkout).save({ draft })
    this.changes.send()
  }
}
