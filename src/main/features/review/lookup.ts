import { existsSync } from 'node:fs'
import { basename, join } from 'node:path'
import { NightloopError } from '@shared/errors'
import type { Iteration } from '@shared/model/iteration'
import { openReader, type GitReader } from '@main/adapters/git'
import type { IterationKey } from '@main/adapters/storage/history-queries'
import type { RepoRecord } from '@main/adapters/storage/repos'
import type { Engine } from '@main/engine'

export const nameOf = (repo: RepoRecord): string => basename(repo.path)

export function repoOf(engine: Engine, repoId: string): RepoRecord {
  const repo = engine.store.repos.all().find(({ id }) => id === repoId)
  if (!repo) throw new NightloopError('not-found', 'That repository is not registered. Add it first.')
  return repo
}

/** The repository and its worktrees, removed ones included: their history stays. */
export function familyOf(engine: Engine, repoId: string): RepoRecord[] {
  const repo = repoOf(engine, repoId)
  return [repo, ...engine.store.repos.all().filter(({ parentId }) => parentId === repoId)]
}

/** One repository with its worktrees, or all that are registered with theirs. */
export function reposIn(engine: Engine, repoId?: string): RepoRecord[] {
  if (repoId !== undefined) return familyOf(engine, repoId)
  const all = engine.store.repos.all()
  const registered = new Set(all.filter(({ removed }) => !removed).map(({ id }) => id))
  return all.filter(({ id, parentId }) => registered.has(id) || (parentId !== null && registered.has(parentId)))
}

export const idsOf = (repos: RepoRecord[]): string[] => repos.map(({ id }) => id)

export function iterationOf(engine: Engine, { repoId, iteration }: IterationKey): Iteration {
  for (const { id } of familyOf(engine, repoId)) {
    const found = engine.store.iterations.get(id, iteration)
    if (found) return found
  }
  throw new NightloopError(
    'not-found',
    `${nameOf(repoOf(engine, repoId))} has no iteration ${iteration}. Its history lists them.`,
  )
}

export function folderOf(engine: Engine, { repoId, iteration }: IterationKey): string {
  return engine.folders.transcript(repoId, iteration)
}

/** A removed worktree's objects are still in the repository that it was made from. Null when that is gone too. */
export function readerOf(engine: Engine, repoId: string): GitReader | null {
  const { location, parentId } = repoOf(engine, repoId)
  if (existsSync(join(location.gitDir, 'HEAD'))) return openReader(location)
  return parentId === null ? null : readerOf(engine, parentId)
}

export function repositoryGone(engine: Engine, repoId: string): string {
  return `The repository is no longer at ${repoOf(engine, repoId).path}, so its commits and changes cannot be shown.`
}

export function requireReader(engine: Engine, repoId: string): GitReader {
  const reader = readerOf(engine, repoId)
  if (!reader) throw new NightloopError('not-found', repositoryGone(engine, repoId))
  return reader
}

export async function hasAll(reader: GitReader, ids: (string | null)[]): Promise<boolean> {
  return (await Promise.all(ids.flatMap((id) => (id ? [reader.hasObject(id)] : [])))).every(Boolean)
}
