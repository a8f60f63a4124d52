import { listed } from '@shared/format'
import { isClean, type Snapshot } from '@shared/model/iteration'
import type { Plan } from '@shared/model/plan'
import { installFolderOf } from '@main/adapters/checks'
import { isRed, isWorse, runOf, type CheckRun } from '@main/rules/test-results'
import { listChecks } from '@main/rules/verdict'
import { touchedByChecks } from '../checkout/check-outputs'
import { checkCommands, runTests, type CheckContext } from '../checkout/checks'
import { changedPaths, planFilesOf } from '../checkout/git-queries'
import { checkpointRef } from '../checkout/refs'
import { takeSnapshot } from '../checkout/sandboxed'
import { checkCopy } from './copy'
import { ignoredWrites, markHarmless } from './ignored-writes'
import { loadTests } from './test-lists'

/** `unknown`: the checks fail in any copy, which is no evidence against the commit. */
export type CommitAlone = { kind: 'passes' } | { kind: 'fails' | 'unknown'; message: string }

/** The files that differ from HEAD, other than the plan's and those that the checks write. */
export async function uncommittedIn(
  { checkout }: CheckContext,
  now: Snapshot,
  plans: (Plan | null)[],
): Promise<string[]> {
  const isPlanFile = planFilesOf(checkout, plans)
  const ofChecks = new Set(touchedByChecks(checkout))
  const paths = isClean(now) ? [] : await changedPaths(checkout, now.head, now.tree)
  return paths.filter((path) => !isPlanFile(path) && !ofChecks.has(path))
}

/** Runs the checks without the `uncommitted` changes and the ignored files that agents wrote. `known` are those with them. */
export async function checkCommitAlone(
  context: CheckContext,
  now: Snapshot,
  uncommitted: string[],
  known: CheckRun[],
): Promise<CommitAlone> {
  const { checkout, workspace } = context
  const writes = ignoredWrites(checkout)
  const omit = writes.map(({ path }) => path)
  // Programs in these folders name their own paths, so no copy can go without a file of theirs.
  const patched = omit.filter((path) => !/^$|node_modules$/.test(installFolderOf(path) ?? ''))
  if (patched.length > 0)
    return { kind: 'fails', message: `An agent changed installed packages: ${listed(patched)}. Install them again.` }

  const head = { ...now, tree: now.head ?? now.tree }
  const { tree } =
    uncommitted.length === 0
      ? now
      : await workspace.overlay(now, head, uncommitted, checkpointRef(checkout.home.id, 'commit'))
  const commands = known.map(({ result }) => result.command)
  const worseOf = (runs: CheckRun[]): CheckRun[] => runs.filter((run) => isWorse(runOf(known, run.result.command), run))
  const failing = worseOf(await checkCopy(context, { doing: 'Checking the commit alone', commands, tree, now, omit }))
  if (failing.length === 0) {
    if (!context.signal.aborted) markHarmless(checkout, writes)
    return { kind: 'passes' }
  }

  const checks = listChecks(failing.map(({ result }) => result))
  const extra = [...uncommitted, ...omit]
  const control =
    extra.length === 0 ? failing : await checkCopy(context, { doing: 'Checking a copy', commands, tree: now.tree, now })
  const broken = worseOf(control).map(({ result }) => result.command)
  if (failing.every(({ result }) => broken.includes(result.command))) {
    const beside = extra.length > 0 ? `beside what is uncommitted: ${listed(extra)}` : 'in the checkout itself'
    return { kind: 'unknown', message: `${checks} cannot run in a copy of the project, so it ran only ${beside}.` }
  }
  const ignored = omit.length > 0 ? ' Commit what is needed, or have a check build it.' : ''
  return { kind: 'fails', message: `${checks} passes only with what is uncommitted: ${listed(extra)}.${ignored}` }
}

/** Why a clone of HEAD would fail its checks, if it would. */
export async function checkFreshCheckout(context: CheckContext): Promise<string | null> {
  const { checkout, settings } = context
  const commands = checkCommands(checkout, settings)
  if (commands.length === 0) return null
  const { accepted } = checkout.state.value
  const now = await takeSnapshot(context, 'fresh')
  const isPlanFile = planFilesOf(checkout, [checkout.plan.shown])
  const isCurrent =
    accepted &&
    !accepted.recheck &&
    commands.every((command) => accepted.checks.some((check) => check.command === command)) &&
    (await changedPaths(checkout, accepted.snapshot.tree, now.tree)).every(isPlanFile)
  const known = isCurrent
    ? await loadTests(
        checkout.services.folders,
        accepted.checks.filter(({ command }) => commands.includes(command)),
      )
    : await runTests(context, commands, 'Running checks')
  const red = known.filter(isRed).map(({ result }) => result)
  const broken = red.filter(
    ({ command }) => accepted?.checks.find((check) => check.command === command)?.status === 'passed',
  )
  if (broken.length > 0) return `${listChecks(broken)} fails, and passed after the last iteration.`

  const alone = await checkCommitAlone(context, now, await uncommittedIn(context, now, [checkout.plan.shown]), known)
  if (alone.kind === 'unknown') checkout.warn(alone.message)
  return alone.kind === 'fails' ? alone.message : null
}
