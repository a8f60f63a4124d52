import { randomBytes } from 'node:crypto'
import { join, resolve } from 'node:path'
import { NightloopError } from '@shared/errors'
import { locateRepository, type RepoLocation } from '@main/adapters/git'
import { removeFolder } from '@main/adapters/sandboxes/session-folder'
import type { RepoRecord } from '@main/adapters/storage/repos'
import { realFolder } from './real-folder'
import { Checkout } from '../checkout/checkout'
import { noticeSteering } from './steering'
import type { Services } from '../services'

/** The registered repositories. */
export class Registry {
  private readonly byId = new Map<string, Checkout>()

  constructor(private readonly services: Services) {
    for (const record of services.store.repos.all()) if (!record.removed) this.open(record)
  }

  /** In the order they were added, each followed by its worktrees. */
  all(): Checkout[] {
    const tops = [...this.byId.values()].filter((checkout) => !checkout.parent)
    return tops.flatMap((checkout) => [checkout, ...this.worktreesOf(checkout)])
  }

  worktreesOf(checkout: Checkout): Checkout[] {
    return [...this.byId.values()].filter((other) => other.parent === checkout)
  }

  get(id: string): Checkout {
    const checkout = this.byId.get(id)
    if (!checkout) throw new NightloopError('not-found', 'That repository is not in the list. Add it again to see it.')
    return checkout
  }

  has(id: string): boolean {
    return this.byId.has(id)
  }

  /** The one registered for exactly this folder. */
  at(path: string): Checkout | null {
    const real = realFolder(path)
    return this.all().find((checkout) => realFolder(checkout.path) === real) ?? null
  }

  async add(path: string, demo = false): Promise<Checkout> {
    return this.at(path) ?? this.register(path, await locateRepository(path), { demo })
  }

  register(path: string, location: RepoLocation, extra: Partial<Pick<RepoRecord, 'demo' | 'parentId'>> = {}): Checkout {
    const existing = this.at(path)
    if (existing) return existing
    const { repos } = this.services.store
    const earlier = repos.all().find((record) => realFolder(record.path) === realFolder(path))
    const blank = { id: randomBytes(6).toString('hex'), path: resolve(path), parentId: null, settings: {}, demo: false }
    const record = { ...(earlier ?? blank), ...extra, location, removed: false }
    if (earlier) repos.update(record.id, record)
    else repos.add(record)
    const checkout = this.open(record)
    noticeSteering(checkout, 'before-iteration')
    checkout.touch()
    return checkout
  }

  async relocate(checkout: Checkout, path: string): Promise<void> {
    const location = await locateRepository(path)
    this.refuseWhileBusy(checkout)
    const other = this.services.store.repos.all().find((record) => realFolder(record.path) === realFolder(path))
    if (other && other.id !== checkout.id) {
      throw new NightloopError(
        'conflict',
        `${path} has a history of its own in Nightloop. Add it as a repository instead.`,
      )
    }
    checkout.update({ path: resolve(path), location })
  }

  /** Takes it and its worktrees off the list. No file is touched, and the history is kept. */
  remove(checkout: Checkout): void {
    const family = [...this.worktreesOf(checkout), checkout]
    family.forEach((member) => this.refuseWhileBusy(member))
    for (const member of family) {
      member.close()
      this.byId.delete(member.id)
      this.services.inbox.resolve((item) => item.repoId === member.id)
      member.update({ removed: true })
    }
  }

  /** Removes it and deletes all that the data folder holds about it. */
  async erase(checkout: Checkout): Promise<void> {
    const { store, folders, night } = this.services
    this.remove(checkout)
    store.repos.erase(checkout.id)
    night.recount()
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

  private open(record: RepoRecord): Checkout {
    const checkout = new Checkout(record, this.services, this.byId.get(record.parentId ?? '') ?? null)
    this.byId.set(record.id, checkout)
    return checkout
  }
}
