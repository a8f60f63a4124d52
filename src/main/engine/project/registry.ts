import { randomBytes } from 'node:crypto'
import { join, resolve } from 'node:path'
import { z } from 'zod'
import { NightloopError } from '@shared/errors'
import { locateRepository, type RepoLocation } from '@main/adapters/git'
import { removeFolder } from '@main/adapters/sandboxes/session-folder'
import type { Slot } from '@main/adapters/storage/documents'
import type { RepoRecord } from '@main/adapters/storage/repos'
import type { StoreChange } from '@main/adapters/storage/transactions'
import { Checkout } from '../checkout/checkout'
import type { Services } from '../services'
import { isQuestion } from './inbox'
import { noticeMergedTasks } from './merged-tasks'
import { Project } from './project'
import { realFolder } from './real-folder'

/** What left the list with a repository, by id. */
const Removal = z.object({ checkouts: z.array(z.string()), items: z.array(z.string()) })

/** The registered projects, and their checkouts by id. */
export class Registry {
  private readonly projects = new Map<string, Project>()
  /** By checkout, removed ones included: their history stays with the project. */
  private readonly projectIds = new Map<string, string>()

  constructor(private readonly services: Services) {
    for (const record of services.store.repos.all()) {
      this.projectIds.set(record.id, record.parentId ?? record.id)
      if (!record.removed) this.open(record)
    }
    services.store.transactions.listen((change) => this.announce(change))
  }

  /** In the order they were added, each followed by its worktrees. */
  all(): Checkout[] {
    return [...this.projects.values()].flatMap((project) => project.checkouts)
  }

  get(id: string): Checkout {
    const checkout = this.find(id)
    if (!checkout) throw new NightloopError('not-found', 'That repository is not in the list. Add it again to see it.')
    return checkout
  }

  has(id: string): boolean {
    return this.find(id) !== undefined
  }

  /** The project that a checkout belongs to, or belonged to before it was removed. */
  projectOf(checkoutId: string): Project | undefined {
    return this.projects.get(this.projectIds.get(checkoutId) ?? '')
  }

  /** The one registered for exactly this folder. */
  at(path: string): Checkout | null {
    const real = realFolder(path)
    return this.all().find((checkout) => realFolder(checkout.path) === real) ?? null
  }

  /** Resolves once every plan has been read. */
  async readPlans(): Promise<void> {
    for (const checkout of this.all()) {
      if (checkout.plan.hasReading || this.services.closing.aborted) continue
      await checkout.plan.refresh()
      if (!checkout.parent) void noticeMergedTasks(checkout.project)
    }
  }

  async add(path: string, demo = false): Promise<Checkout> {
    return this.at(path) ?? this.register(path, await locateRepository(path), { demo })
  }

  async register(
    path: string,
    location: RepoLocation,
    extra: Partial<Pick<RepoRecord, 'demo' | 'parentId'>> = {},
  ): Promise<Checkout> {
    const existing = this.at(path)
    if (existing) return existing
    const { repos } = this.services.store
    const earlier = repos.all().find((record) => realFolder(record.path) === realFolder(path))
    const blank = { id: randomBytes(6).toString('hex'), path: resolve(path), parentId: null, settings: {}, demo: false }
    const record = { ...(earlier ?? blank), ...extra, location, removed: false }
    if (earlier) repos.update(record.id, record)
    else repos.add(record)
    const checkout = this.open(record)
    await checkout.plan.refresh()
    if (!checkout.parent) {
      checkout.project.steering.readFiles('before-iteration')
      checkout.facts.update({ headWhenAdded: (await checkout.reader.head()).head })
    }
    this.services.changes.send()
    return checkout
  }

  /** Takes it and its worktrees off the list. No file is touched, and the history is kept. */
  remove(checkout: Checkout): void {
    const { project, parent } = checkout
    const { store, inbox } = this.services
    const leaving = parent ? [checkout] : project.checkouts
    leaving.forEach((member) => this.refuseWhileBusy(member))
    store.transaction(() => {
      const items = inbox.items.filter(({ repoId }) => leaving.some(({ id }) => id === repoId))
      this.removalOf(checkout.id).save({ checkouts: leaving.map(({ id }) => id), items: items.map(({ id }) => id) })
      // The tasks are the project's, so the questions about them stay open there.
      if (parent) inbox.move((item) => item.repoId === checkout.id && isQuestion(item), { repoId: parent.id })
      for (const { id } of leaving) {
        inbox.resolve((item) => item.repoId === id)
        store.repos.update(id, { removed: true })
      }
    })
    for (const member of leaving) member.close()
    project.worktrees = project.worktrees.filter((worktree) => !leaving.includes(worktree))
    if (!parent) this.projects.delete(project.id)
    this.services.changes.send()
  }

  /** Undoes `remove`, with its worktrees and inbox items. It asks nothing of the folder, which may be missing. */
  async restore(id: string): Promise<Checkout> {
    const { store, inbox } = this.services
    const removal = this.removalOf(id).load()
    if (!removal) throw new NightloopError('not-found', 'That repository was not removed. Add its folder instead.')
    const records = store.repos.all()
    const returning = records.filter((record) => record.removed && removal.checkouts.includes(record.id))
    store.transaction(() => {
      for (const record of returning) store.repos.update(record.id, { removed: false })
      if (returning.length === 0) return
      // A worktree's questions had gone to its repository.
      inbox.move((item) => removal.items.includes(item.id), { repoId: id })
      inbox.reopen(removal.items)
    })
    const checkouts = returning.map((record) => this.open({ ...record, removed: false }))
    const inOrder = records.flatMap((record) => this.projects.get(record.id) ?? [])
    this.projects.clear()
    for (const project of inOrder) this.projects.set(project.id, project)
    for (const checkout of checkouts) await checkout.plan.refresh()
    this.services.changes.send()
    return this.get(id)
  }

  /** Removes it and deletes all that the data folder holds about it. */
  async erase(checkout: Checkout): Promise<void> {
    const { store, folders } = this.services
    this.remove(checkout)
    store.repos.erase(checkout.id)
    const dirs = [
      join(folders.transcripts, checkout.id),
      folders.sandboxState(checkout.id),
      folders.backups(checkout.id),
    ]
    await Promise.all(dirs.map(removeFolder))
  }

  refuseWhileBusy(checkout: Checkout): void {
    if (checkout.run || checkout.queue.isBusy)
      throw new NightloopError('busy', `A loop is running in ${checkout.path}. Stop it first.`)
  }

  private removalOf(id: string): Slot<z.infer<typeof Removal>> {
    return this.services.store.documents.slot(`removal:${id}`, Removal)
  }

  private find(id: string): Checkout | undefined {
    return this.projectOf(id)?.checkouts.find((checkout) => checkout.id === id)
  }

  /** A worktree that is added while its repository is not in the list becomes a project of its own. */
  private open(record: RepoRecord): Checkout {
    const owner = this.projects.get(record.parentId ?? '')
    this.projectIds.set(record.id, owner?.id ?? record.id)
    if (owner) {
      const worktree = new Checkout(record, owner, this.services)
      owner.worktrees = [...owner.worktrees, worktree]
      return worktree
    }
    const project = new Project({ ...record, parentId: null }, this.services)
    this.projects.set(project.id, project)
    return project.main
  }

  private announce({ subject, repoId }: StoreChange): void {
    const projects = repoId === null ? this.projects.values() : [this.projectOf(repoId)]
    for (const project of subject === 'other' ? [] : projects) {
      if (!project) continue
      if (subject === 'history') project.revision++
      else for (const checkout of project.checkouts) checkout.boardChanges.send()
    }
    this.services.changes.send()
  }
}
