import { join } from 'node:path'
import type { Snapshot } from '@shared/model/iteration'
import { readReflog } from '@main/adapters/git'
import type { Environment } from '@main/adapters/process/command'
import { isUnder, lstatOf } from '@main/adapters/process/paths'
import { HEARTBEAT_FILE } from '../folders'
import type { Checkout } from './checkout'
import { changedPaths } from './git-queries'

// Whose a change is decides only what a rollback spares and what counts as work. Every change is judged all the same,
// so an agent gains nothing by passing its own off as the user's.

/** Begins the reflog message of whatever Nightloop or its agents do to the branch. */
export const markOf = ({ id }: Checkout): string => `nightloop ${id}`
const agentsMarkOf = (checkout: Checkout): string => `${markOf(checkout)} agent`

/** Makes git sign the reflog for the agent. */
export function markingVariables(checkout: Checkout): Environment {
  return { GIT_REFLOG_ACTION: agentsMarkOf(checkout) }
}

export interface CommitOwners {
  /** Made outside the agent's environment, oldest first, with the files of each. The agent may have dropped some since. */
  users: { id: string; paths: string[] }[]
  /** Unmarked, yet they edit the plan and the agent has marked nothing: it may commit through a tool that leaves no mark. */
  unsure: string[]
}

/** Reads from the reflog who has committed on the branch since `base`. Null where there is none to read. */
export async function commitOwners(
  checkout: Checkout,
  base: Snapshot,
  from: number | null,
): Promise<CommitOwners | null> {
  const { reader, location } = checkout
  if (checkout.lane) return { users: [], unsure: [] }
  const entries = from === null ? null : readReflog(location, base.branch, from)
  if (!entries) return null

  const unmarked = new Set<string>()
  for (const { from, to, message } of entries) {
    // Plumbing leaves no message, and a checkout moves a detached HEAD without making anything.
    if (message.startsWith(markOf(checkout)) || message === '' || message.startsWith('checkout:')) continue
    if (!(await Promise.all([from, to].map(async (id) => id === null || reader.hasObject(id)))).every(Boolean)) continue
    for (const id of await reader.commitsBetween(to, from)) unmarked.delete(id)
    for (const id of await reader.commitsBetween(from, to)) unmarked.add(id)
  }
  const beyondBase = await reader.notIn(base.head, [...unmarked])
  const commits: CommitOwners['users'] = []
  for (const { id, parent } of await reader.describe([...unmarked].filter((commit) => beyondBase.has(commit)))) {
    commits.push({ id, paths: await changedPaths(checkout, parent, id) })
  }

  const agentMarks = entries.some(({ message }) => message.startsWith(agentsMarkOf(checkout)))
  const planFile = location.prefix + checkout.plan.shown?.file
  const unsure = agentMarks
    ? []
    : commits.flatMap(({ id, paths }) => (paths.some((path) => isUnder(path, [planFile])) ? id : []))
  return { users: commits.filter(({ id }) => !unsure.includes(id)), unsure }
}

/** The uncommitted files that differ from `since` and were written after the iteration's last heartbeat. */
export async function changedUnwatched(
  checkout: Checkout,
  iteration: number,
  since: Snapshot,
  now: Snapshot,
): Promise<string[]> {
  if (checkout.lane) return []
  const [changed, uncommitted] = await Promise.all([
    changedPaths(checkout, since.tree, now.tree),
    changedPaths(checkout, now.head, now.tree),
  ])
  const heartbeat = join(checkout.services.folders.transcript(checkout.id, iteration), HEARTBEAT_FILE)
  const watchedUntil = lstatOf(heartbeat)?.ctimeMs ?? 0
  const candidates = new Set(uncommitted)
  return changed.filter(
    (path) =>
      candidates.has(path) && (lstatOf(join(checkout.location.topDir, path))?.ctimeMs ?? Infinity) >= watchedUntil,
  )
}
