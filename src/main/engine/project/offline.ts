import { existsSync } from 'node:fs'
import { basename } from 'node:path'
import type { Plan } from '@shared/model/plan'
import { DEFAULT_REPO_SETTINGS, type RepoSettings } from '@shared/model/settings'
import type { RepoStatus } from '@shared/model/status'
import type { RepoRecord } from '@main/adapters/storage/repos'
import { readStore, type Store } from '@main/adapters/storage/store'
import { foldersOf } from '../folders'
import { planNameOf, planOf } from '../issues/issue-tasks'
import { storedIssueMemory, type IssueMemory } from '../issues/readiness'
import { holdsUp } from './inbox'
import { parseStored } from '@main/adapters/storage/table'
import { loadLarge } from '../plan/large-value'
import { countTasks, readProjectPlan, KnownTasks } from '../plan/plan-reading'
import { realFolder } from './real-folder'
import { planKey, skippedAmong } from './task-records'

export type OfflineStatus = Pick<RepoStatus, 'path' | 'name' | 'state' | 'done' | 'total'>

export interface SavedChoices {
  plan: string | null
  /** Held and parked tasks. */
  skipped: Set<string>
  /** For `readProjectPlan`, so that tasks without an id have the ids that the engine gave them. */
  known?: KnownTasks
}

/** What can be said of the repositories with no engine running. Writes nothing. */
export function readRepoStatuses(home: string): OfflineStatus[] {
  return withStore(home, [], (store) => {
    const items = store.inbox.open().filter(holdsUp)
    return listed(store).map((record) => {
      const interrupted = store.runs.latest(record.id)
      const paused = interrupted?.endedAt === null && interrupted.request.origin !== 'foreground'
      return {
        path: record.path,
        name: basename(record.path),
        state: items.some(({ repoId }) => repoId === record.id) ? 'needs-you' : paused ? 'paused' : 'idle',
        ...countTasks(storedPlan(store, record)),
      }
    })
  })
}

/** The settings and records that decide which issues are a folder's tasks. */
export function readSavedIssues(
  home: string,
  dir: string,
  label: string | undefined,
): { settings: RepoSettings; memory: IssueMemory | null; skipped: Set<string> } {
  const asked = label === undefined ? {} : { issues: label }
  const none = { settings: { ...DEFAULT_REPO_SETTINGS, ...asked }, memory: null, skipped: new Set<string>() }
  return withStore<ReturnType<typeof readSavedIssues>>(home, none, (store) => {
    const record = listed(store).find(({ path }) => realFolder(path) === realFolder(dir))
    if (!record) return none
    const projectId = record.parentId ?? record.id
    const inherited = listed(store).find(({ id }) => id === projectId)?.settings
    const settings = { ...DEFAULT_REPO_SETTINGS, ...inherited, ...record.settings, ...asked }
    const skipped = skippedAmong(store.tasks.all(projectId, planNameOf(settings.issues ?? '')))
    return { settings, memory: storedIssueMemory(store.documents, projectId), skipped }
  })
}

function storedPlan(store: Store, { id, parentId, path, settings }: RepoRecord): Plan | null {
  if (!settings.issues) return readProjectPlan(path, settings.plan ?? null).plan
  const memory = storedIssueMemory(store.documents, parentId ?? id)
  const listing = memory.listing(settings.issues)
  return listing && planOf(listing, (taskId) => memory.workOn(taskId), settings.pullRequests)
}

export function readSavedChoices(home: string, dir: string): SavedChoices {
  const none: SavedChoices = { plan: null, skipped: new Set() }
  return withStore(home, none, (store) => {
    const record = listed(store).find(({ path }) => realFolder(path) === realFolder(dir))
    if (!record) return none
    const key = `known-tasks:${record.id}`
    const known = parseStored(KnownTasks.nullable(), loadLarge(store.documents, key), key)
    return {
      plan: record.settings.plan ?? null,
      skipped: skippedAmong(
        store.tasks.all(
          record.parentId ?? record.id,
          planKey({ file: known?.file ?? '', branch: known?.branch ?? null }),
        ),
      ),
      known: known ?? undefined,
    }
  })
}

function listed(store: Store): RepoRecord[] {
  return store.repos.all().filter(({ removed }) => !removed)
}

function withStore<T>(home: string, otherwise: T, read: (store: Store) => T): T {
  const { database } = foldersOf(home)
  return (existsSync(database) ? readStore(database, read) : null) ?? otherwise
}
