import { mergedText, mergeTexts } from '@shared/merge-text'
import type { Iteration } from '@shared/model/iteration'
import type { Checkout, Engine } from '@main/engine'
import type { GitReader } from '@main/adapters/git'
import { iterationsOf } from '@main/rules/checkout-state'
import { repoOf } from '../lookup'
import type { Work } from './work'

/** Where an iteration's work is now. Git says so, since the user can merge, rebase, reset and switch unseen. */
export type Whereabouts =
  /** In its own checkout, and not accepted yet. */
  | { kind: 'unaccepted'; checkout: Checkout }
  /** On the branch of its own checkout or of the repository. The repository comes first: merged work counts there. */
  | { kind: 'checked-out'; checkout: Checkout }
  | { kind: 'other-branches'; branches: string[] }
  /** A rejection has taken it off every branch that had it. */
  | { kind: 'reverted' }
  | { kind: 'nowhere' }

/** The repository, and the checkout that made the iteration: null for a worktree that has been removed. */
export function checkoutsOf(engine: Engine, { repoId }: Iteration): { main: Checkout; own: Checkout | null } {
  const own = engine.checkouts.has(repoId) ? engine.checkouts.get(repoId) : null
  return { own, main: own?.project.main ?? engine.checkouts.get(repoOf(engine, repoId).parentId ?? repoId) }
}

export async function findWork(engine: Engine, work: Work): Promise<Whereabouts> {
  const { main, own } = checkoutsOf(engine, work.iteration)
  if (own && iterationsOf(own.state.value).includes(work.iteration.iteration))
    return { kind: 'unaccepted', checkout: own }
  let reverted = false
  for (const checkout of new Set([main, own ?? main])) {
    const presence = await presenceIn(checkout, work)
    if (presence === 'held') return { kind: 'checked-out', checkout }
    reverted ||= presence === 'reverted'
  }
  if (reverted) return { kind: 'reverted' }
  const branches = await branchesHolding(main.reader, work)
  return branches.length > 0 ? { kind: 'other-branches', branches } : { kind: 'nowhere' }
}

export type Presence = 'held' | 'reverted' | 'absent'

export async function presenceIn(checkout: Checkout, work: Work): Promise<Presence> {
  const { reader } = checkout
  const { head, branch } = await reader.head()
  const { repoId, after, asideRef } = work.iteration
  if (head === null) return 'absent'
  if (await reaches(reader, head, work)) return (await isReverted(reader, head, work)) ? 'reverted' : 'held'
  if (asideRef !== null) return 'absent'
  if (work.files.length > 0) {
    // After a rejection, the same content is that of the attempt that followed.
    const rejected = work.iteration.review?.decision === 'rejected'
    return !rejected && (await hasContent(reader, head, work)) ? 'held' : 'absent'
  }
  // It left at most a tick, which belongs to the branch that it worked on, or to the repository once its worktree is gone.
  const isHome =
    checkout.id === repoId ? branch === after?.branch : !checkout.project.checkouts.some(({ id }) => id === repoId)
  return isHome && work.commits.length === 0 ? 'held' : 'absent'
}

export async function branchesHolding(reader: GitReader, work: Work): Promise<string[]> {
  const last = work.commits.at(-1)
  const holding: string[] = []
  for (const branch of last ? await reader.branchesContaining(last) : []) {
    if (!(await isReverted(reader, `refs/heads/${branch}`, work))) holding.push(branch)
  }
  return holding
}

export function revertSubject({ iteration, title }: Iteration): string {
  return `Revert iteration ${iteration}: ${title}`
}

/** The number of the iteration that a commit with this subject reverts. It may have a prefix in the repository's style. */
export function revertedBy(subject: string): number | null {
  const number = /^(?:\S+ )?revert iteration (\d+)\b/i.exec(subject)?.[1]
  return number === undefined ? null : Number(number)
}

async function reaches(reader: GitReader, tip: string, { commits }: Work): Promise<boolean> {
  const last = commits.at(-1)
  return last !== undefined && reader.isAncestor(last, tip)
}

async function isReverted(reader: GitReader, tip: string, { commits, iteration }: Work): Promise<boolean> {
  const later = await reader.describe(await reader.commitsBetween(commits.at(-1) ?? null, tip))
  return later.some(({ subject }) => revertedBy(subject) === iteration.iteration)
}

/** For work that was rebased, squashed or cherry-picked: making its change again would change no file. */
async function hasContent(reader: GitReader, tip: string, { range, files }: Work): Promise<boolean> {
  if (!range?.to) return false
  const own = new Set(files)
  const differing = (await reader.changes(range.to, tip)).filter(({ oldPath }) => own.has(oldPath))
  const read = async (tree: string | null, side: 'path' | 'oldPath'): Promise<Map<string, string>> =>
    tree
      ? reader.readFiles(
          tree,
          differing.map((change) => change[side]),
        )
      : new Map()
  const [before, after, now] = await Promise.all([
    read(range.from, 'oldPath'),
    read(range.to, 'oldPath'),
    read(tip, 'path'),
  ])
  return differing.every(({ oldPath, path }) => {
    const [made, present] = [after.get(oldPath), now.get(path)]
    if (made === undefined || present === undefined) return false
    const merge = mergeTexts(present, before.get(oldPath) ?? '', made)
    return merge.conflicts.length === 0 && mergedText(merge) === present
  })
}
