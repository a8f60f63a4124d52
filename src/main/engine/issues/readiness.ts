import { NightloopError } from '@shared/errors'
import type { Plan } from '@shared/model/plan'
import type { RepoSettings } from '@shared/model/settings'
import { isOpen } from '@main/adapters/forges'
import { locateRepository } from '@main/adapters/git'
import type { Environment } from '@main/adapters/process/command'
import type { DocumentStore } from '@main/adapters/storage/documents'
import type { Checkout } from '../checkout/checkout'
import { PinnedRemotes, pinnedRemotes, pinnedRemotesKey } from './forge-access'
import { planOf } from './issue-tasks'
import { openOrigin, readIssues } from './read-issues'
import { listingsKey, NO_WORK, StoredListings, StoredWork, workKey, type IssueWork, type Listing } from './records'

/** What a data folder knows of a project's issues. */
export interface IssueMemory {
  pinned: string[] | null
  forgeId: string | null
  listing(label: string): Listing | null
  workOn(taskId: string): IssueWork
}

export function issueMemoryOf(checkout: Checkout): IssueMemory {
  const { issues } = checkout.project
  return {
    pinned: pinnedRemotes(checkout),
    forgeId: issues.work.value.forgeId,
    listing: (label) => issues.listing(label),
    workOn: (taskId) => issues.workOn(taskId),
  }
}

/** With no engine running. */
export function storedIssueMemory(documents: DocumentStore, projectId: string): IssueMemory {
  const listings = documents.slot(listingsKey(projectId), StoredListings).load()?.listings
  const work = documents.slot(workKey(projectId), StoredWork.partial()).load()
  return {
    pinned: documents.slot(pinnedRemotesKey(projectId), PinnedRemotes).load(),
    forgeId: work?.forgeId ?? null,
    listing: (label) => listings?.find((one) => one.label === label) ?? null,
    workOn: (taskId) => work?.byTask?.[taskId] ?? NO_WORK,
  }
}

export interface RunnableIssues {
  plan: Plan
  /** The plan if every open pull request turns out to need work. */
  atMost: Plan
  listing: Listing
  /** For the run to pin. */
  settings: Partial<RepoSettings>
}

/** The issues that a run would work on; null where its tasks are a plan's. Throws why it could not. Stores nothing. */
export async function runnableIssues(
  projectDir: string,
  settings: Pick<RepoSettings, 'issues' | 'pullRequests' | 'forge' | 'env'>,
  env: Environment,
  memory: IssueMemory | null,
): Promise<RunnableIssues | null> {
  const { issues: label, pullRequests } = settings
  if (label === null && pullRequests)
    throw new NightloopError('usage', 'Pull requests are opened for issues. Name their label with --issues, too.')
  if (label === null) return null
  const forge = await openOrigin(await locateRepository(projectDir), settings, { pinned: memory?.pinned ?? null, env })
  const listing = await readIssues(forge, label, memory?.listing(label) ?? null)
  const workOn = (taskId: string): IssueWork => (memory?.forgeId === forge.id ? memory.workOn(taskId) : NO_WORK)
  const mayReopen = ({ pull }: IssueWork): boolean => pullRequests && pull !== null && isOpen(pull)
  return {
    plan: planOf(listing, workOn, pullRequests),
    atMost: planOf(listing, (id) => (mayReopen(workOn(id)) ? NO_WORK : workOn(id))),
    listing,
    // One tag ticks one issue.
    settings: { issues: label, pullRequests, bySection: false },
  }
}
