import { join } from 'node:path'
import type { Snapshot } from '@shared/model/iteration'
import { lstatOf } from '@main/adapters/process/paths'
import type { Checkout } from './checkout'
import { changedPaths, type PathTest } from './git-queries'

const MAX_REMEMBERED_FILES = 2000
/** A file's time can lag the clock by a tick of the kernel's. */
const CLOCK_TICK_MS = 20

/** Remembers what changed between the snapshots from before and after the checks. `edited` are the agent's files. */
export async function noteCheckOutputs(
  checkout: Checkout,
  from: Snapshot,
  to: Snapshot,
  edited: string[],
): Promise<void> {
  const { reader, facts } = checkout
  const changes = await reader.changes(from.tree, to.tree)
  const theirs = touchedByChecks(checkout)
  if (changes.length + theirs.length === 0) return
  const [earlier, uncommitted] = await Promise.all([
    changedPaths(checkout, from.head, from.tree),
    reader.changes(to.head, to.tree),
  ])
  const status = new Map(uncommitted.map((change) => [change.path, change.status]))
  const reports = facts.value.reportsOfChecks
  const written = changes.flatMap((change) => (change.status === 'deleted' ? [] : change.path))
  // A formatter that rewrites someone's uncommitted edit does not make it the checks' own. A report's earlier copy is nobody's.
  const gained = written.filter(
    (path) => !earlier.includes(path) || (reports.includes(path) && status.get(path) === 'added'),
  )
  const latest = (paths: string[]): string[] => [...new Set(paths)].slice(-MAX_REMEMBERED_FILES)
  const owned = latest([...theirs, ...gained])
  facts.update({
    madeByChecks: owned.filter((path) => status.get(path) === 'added'),
    changedByChecks: owned.filter((path) => status.get(path) === 'modified'),
    reportsOfChecks: latest([...reports, ...written.filter((path) => !edited.includes(path))]),
  })
}

/** A file that the user has changed since the checks left it is theirs no longer. */
export async function forgetChangedByUser(checkout: Checkout, last: Snapshot, now: Snapshot): Promise<void> {
  if (touchedByChecks(checkout).length === 0 || last.tree === now.tree) return
  const changed = (await checkout.reader.hasObject(last.tree))
    ? await changedPaths(checkout, last.tree, now.tree)
    : null
  const untouched = (paths: string[]): string[] => paths.filter((path) => changed?.includes(path) === false)
  const { madeByChecks, changedByChecks } = checkout.facts.value
  checkout.facts.update({ madeByChecks: untouched(madeByChecks), changedByChecks: untouched(changedByChecks) })
}

/** Files whose uncommitted state is the checks' doing. */
export function touchedByChecks({ facts }: Checkout): string[] {
  return [...facts.value.madeByChecks, ...facts.value.changedByChecks]
}

/**
 * Tells the files that the checks write on every run: changing one is no work.
 * A file that a formatter changed once is told from a report by not having been written again in the latest run.
 */
export function checkOutputsOf(checkout: Checkout, checksStartedAt: number): PathTest {
  const { madeByChecks, reportsOfChecks } = checkout.facts.value
  const writtenAgain = (path: string): boolean =>
    (lstatOf(join(checkout.location.topDir, path))?.mtimeMs ?? Infinity) >= checksStartedAt - CLOCK_TICK_MS
  const outputs = new Set([...madeByChecks, ...reportsOfChecks])
  return (path) => outputs.has(path) && writtenAgain(path)
}
