import { randomBytes } from 'node:crypto'
import { join, resolve } from 'node:path'
import { NightloopError } from '@shared/errors'
import { locateRepository, type RepoLocation } from '../git'
import { removeFolder } from '../sandbox/session-folder'
import type { RepoRecord } from '../storage/repos'
import { realFolder } from './repo/real-folder'
import { Repo } from './repo/repo'
import { noticeSteering } from './repo/steering'
import type { Services } from './services'

/** The registered repositories. */
export class Repositories {
  private readonly byId = new Map<string, Repo>()

  constructor(private readonly services: Services) {
    for (const record of services.store.repos.all()) if (!record.removed) this.open(record)
  }

  /** In the order they were added, each followed by its worktrees. */
  all(): Repo[] {
    const tops = [...this.byId.values()].filter((repo) => !repo.parent)
    return tops.flatMap((repo) => [repo, ...this.worktreesOf(repo)])
  }

  worktreesOf(repo: Repo): Repo[] {
    return [...this.byId.values()].filter((other) => other.parent === repo)
  }

  get(id: string): Repo {
    const repo = this.byId.get(id)
    if (!repo) throw new NightloopError('not-found', 'That repository is not in the list. Add it again to see it.')
    return repo
  }

  has(id: string): boolean {
    return this.byId.has(id)
  }

  /** The one registered for exactly this folder. */
  at(path: string): Repo | null {
    const real = realFolder(path)
    return this.all().find((repo) => realFolder(repo.path) === real) ?? null
  }

  async add(path: string, demo = false): Promise<Repo> {
    return this.at(path) ?? this.register(path, await locateRepository(path), { demo })
  }

  register(path: string, location: RepoLocation, extra: Partial<Pick<RepoRecord, 'demo' | 'parentId'>> = {}): Repo {
    const existing = this.at(path)
    if (existing) return existing
    const { repos } = this.services.store
    const earlier = repos.all().find((record) => realFolder(record.path) === realFolder(path))
    const blank = { id: randomBytes(6).toString('hex'), path: resolve(path), parentId: null, settings: {}, demo: false }
    const record = { ...(earlier ?? blank), ...extra, location, removed: false }
    if (earlier) repos.update(record.id, record)
    else repos.add(record)
    const repo = this.open(record)
    noticeSteering(repo, 'before-iteration')
    repo.touch()
    return repo
  }

  async relocate(repo: Repo, path: string): Promise<void> {
    const location = await locateRepository(path)
    this.refuseWhileBusy(repo)
    const other = this.services.store.repos.all().find((record) => realFolder(record.path) === realFolder(path))
    if (other && other.id !== repo.id) {
      throw new NightloopError(
        'conflict',
        `${path} has a history of its own in Nightloop. Add it as a repository instead.`,
      )
    }
    repo.update({ path: resolve(path), location })
  }

  /** Takes it and its worktrees off the list. No file is touched, and the history is kept. */
  remove(repo: Repo): void {
    const family = [...this.worktreesOf(repo), repo]
    family.forEach((member) => this.refuseWhileBusy(member))
    for (const member of family) {
      member.close()
      this.byId.delete(member.id)
      this.services.inbox.resolve((item) => item.repoId === member.id)
      member.update({ removed: true })
    }
  }

  /** Removes it and deletes all that the data folder holds about it. */
  async erase(repo: Repo): Promise<void> {
    const { store, folders, night } = this.services
    this.remove(repo)
    store.repos.erase(repo.id)
    night.recount()
    const dirs = [join(folders.transcripts, repo.id), folders.sandboxState(repo.id), folders.backups(repo.id)]
    await Promise.all(dirs.map(removeFolder))
  }

  refuseWhileBusy(repo: Repo): void {
    if (repo.run || repo.queue.isBusy)
      throw new NightloopError('busy', `A loop is running in ${repo.path}. Stop it first.`)
  }

  private open(record: RepoRecord): Repo {
    const repo = new Repo(record, this.services, this.byId.get(record.parentId ?? '') ?? null)
    this.byId.set(record.id, repo)
    return repo
  }
}
