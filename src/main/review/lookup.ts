import { existsSync } from 'node:fs'
import { basename, join } from 'node:path'
import { NightloopError } from '@shared/errors'
import type { Iteration } from '@shared/model/iteration'
import { openReader, type GitReader } from '../git'
import type { IterationKey } from '../storage/history-queries'
import type { RepoRecord } from '../storage/repos'
import type { ReviewHost } from './host'

export const nameOf = (repo: RepoRecord): string => basename(repo.path)

export function repoOf(host: ReviewHost, repoId: string): RepoRecord {
  const repo = host.store.repos.all().find(({ id }) => id === repoId)
  if (!repo) throw new NightloopError('not-found', 'That repository is not registered. Add it first.')
  return repo
}

/** The repository and its worktrees, removed ones included: their history stays. */
export function familyOf(host: ReviewHost, repoId: string): RepoRecord[] {
  const repo = repoOf(host, repoId)
  return [repo, ...host.store.repos.all().filter(({ parentId }) => parentId === repoId)]
}

/** One repository with its worktrees, or all that are registered with theirs. */
export function reposIn(host: ReviewHost, repoId?: string): RepoRecord[] {
  if (repoId !== undefined) return familyOf(host, repoId)
  const all = host.store.repos.all()
  const registered = new Set(all.filter(({ removed }) => !removed).map(({ id }) => id))
  return all.filter(({ id, parentId }) => registered.has(id) || (parentId !== null && registered.has(parentId)))
}

export const idsOf = (repos: RepoRecord[]): string[] => repos.map(({ id }) => id)

export function iterationOf(host: ReviewHost, { repoId, iteration }: IterationKey): Iteration {
  for (const { id } of familyOf(host, repoId)) {
    const found = host.store.iterations.get(id, iteration)
    if (found) return found
  }
  throw new NightloopError('not-found', `${nameOf(repoOf(host, repoId))} has no iteration ${iteration}. Its history lists them.`)
}

export function folderOf(host: ReviewHost, { repoId, iteration }: IterationKey): string {
  return join(host.iterationsDir(repoId), String(iteration))
}

/** A removed worktree's objects are still in the repository that it was made from. Null when that is gone too. */
export function readerOf(host: ReviewHost, repoId: string): GitReader | null {
  const { location, parentId } = repoOf(host, repoId)
  if (existsSync(join(location.gitDir, 'HEAD'))) return openReader(location)
  return parentId === null ? null : readerOf(host, parentId)
}

export function repositoryGone(host: ReviewHost, repoId: string): string {
  return `The repository is no longer at ${repoOf(host, repoId).path}, so its commits and changes cannot be shown.`
}

export function requireReader(host: ReviewHost, repoId: string): GitReader {
  const reader = readerOf(host, repoId)
  if (!reader) throw new NightloopError('not-found', repositoryGone(host, repoId))
  return reader
}

export async function hasAll(reader: GitReader, ids: (string | null)[]): Promise<boolean> {
  return (await Promise.all(ids.flatMap((id) => (id ? [reader.hasObject(id)] : [])))).every(Boolean)
}
