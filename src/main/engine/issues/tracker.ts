import { isDeepStrictEqual } from 'node:util'
import type { z } from 'zod'
import { NightloopError } from '@shared/errors'
import { ForgeError, type Forge } from '@main/adapters/forges'
import { loginEnvironment } from '@main/adapters/process/login-environment'
import type { Checkout } from '../checkout/checkout'
import type { Project } from '../project/project'
import { SerialQueue } from '../serial-queue'
import type { Services } from '../services'
import { StoredValue } from '../stored-value'
import { pinnedRemotes } from './forge-access'
import { openOrigin, readIssues } from './read-issues'
import { listingsKey, NO_WORK, StoredListings, StoredWork, workKey, type IssueWork, type Listing } from './records'

const KEPT_LISTINGS = 3

/** How the latest attempt to read a label went. */
interface Attempt {
  at: number
  readAt: number | null
  problem: string | null
  /** A rate limit holds until then. */
  notBefore: number
}

/** A project's issues as they were last read, and how far the work on each has come. Its checkouts share both. */
export class IssueTracker {
  /** One push at a time. */
  readonly publishing = new SerialQueue()
  readonly work: StoredValue<z.infer<typeof StoredWork>>
  private readonly stored: StoredValue<z.infer<typeof StoredListings>>
  private readonly attempts = new Map<string, Attempt>()
  private readonly reads = new SerialQueue()
  /** By run. */
  private readonly connections = new WeakMap<object, Forge>()

  constructor(
    private readonly project: Project,
    private readonly services: Services,
  ) {
    const { documents } = services.store
    this.stored = new StoredValue(documents, listingsKey(project.id), StoredListings, { listings: [] })
    this.work = new StoredValue(documents, workKey(project.id), StoredWork, { forgeId: null, byTask: {} })
  }

  listing(label: string): Listing | null {
    return this.stored.value.listings.find((one) => one.label === label) ?? null
  }

  attempt(label: string): Attempt | undefined {
    return this.attempts.get(label)
  }

  /** An issue is no longer done once the iteration that finished it has been rejected or rewound. */
  workOn(taskId: string): IssueWork {
    const work = this.work.value.byTask[taskId] ?? NO_WORK
    const by = work.done && work.doneBy && this.services.store.iterations.get(work.doneBy.repoId, work.doneBy.iteration)
    return by && (by.asideRef !== null || by.review?.decision === 'rejected') ? { ...work, done: false } : work
  }

  update(taskId: string, change: Partial<IssueWork>): void {
    const { byTask } = this.work.value
    const work = { ...(byTask[taskId] ?? NO_WORK), ...change }
    if (isDeepStrictEqual(work, byTask[taskId] ?? NO_WORK)) return
    this.work.update({ byTask: { ...byTask, [taskId]: work } })
    this.announce()
  }

  take(listing: Listing): void {
    const { label, forgeId } = listing
    this.attempts.set(label, { at: Date.now(), readAt: Date.now(), problem: null, notBefore: 0 })
    if (isDeepStrictEqual(listing, this.listing(label))) return
    const others = this.stored.value.listings.filter((one) => one.label !== label && one.forgeId === forgeId)
    this.services.store.transaction(() => {
      this.stored.update({ listings: [listing, ...others].slice(0, KEPT_LISTINGS) })
      // In another repository the same numbers are other issues.
      if (this.work.value.forgeId !== forgeId) this.work.update({ forgeId, byTask: {} })
    })
    this.announce()
  }

  /** Reads the checkout's issues again, unless that was tried within `maxAgeMs`. On a failure the last reading stays. */
  sync(checkout: Checkout, maxAgeMs: number): Promise<void> {
    const label = checkout.settings().issues
    if (label === null) return Promise.resolve()
    return this.reads.run(async () => {
      const last = this.attempts.get(label)
      if (last && (Date.now() - last.at < maxAgeMs || Date.now() < last.notBefore)) return
      const stop = this.stopOf(checkout)
      try {
        this.take(await this.withForge(checkout, (forge) => readIssues(forge, label, this.listing(label))))
      } catch (error) {
        if (stop.aborted) return
        if (!(error instanceof NightloopError)) throw error
        const notBefore = (error instanceof ForgeError && error.retryAt) || 0
        this.attempts.set(label, { at: Date.now(), readAt: last?.readAt ?? null, problem: error.message, notBefore })
        if (checkout.home.run && !last?.problem)
          checkout.report(`${error.message} The run goes on with the issues as they were last read.`)
      }
      if (this.attempts.get(label)?.problem !== (last?.problem ?? null)) this.announce()
    })
  }

  /** A run keeps its connection until that fails, so a token that `gh` has renewed is then picked up. */
  async withForge<T>(checkout: Checkout, work: (forge: Forge) => Promise<T>): Promise<T> {
    const { run, commandEnv, location } = checkout.home
    try {
      const forge =
        (run && this.connections.get(run)) ??
        (await openOrigin(location, checkout.settings(), {
          pinned: pinnedRemotes(checkout),
          env: commandEnv ?? (await loginEnvironment()),
          signal: this.stopOf(checkout),
        }))
      if (run) this.connections.set(run, forge)
      return await work(forge)
    } catch (error) {
      if (run) this.connections.delete(run)
      throw error
    }
  }

  private stopOf({ home }: Checkout): AbortSignal {
    return AbortSignal.any([this.services.closing, home.nextStop])
  }

  private announce(): void {
    if (this.services.closing.aborted) return
    this.project.gitChanged()
    for (const checkout of this.project.checkouts) checkout.plan.refreshSoon()
  }
}
