import { formatDuration } from '@shared/format'
import type { CheckResult, Snapshot } from '@shared/model/iteration'
import type { Plan } from '@shared/model/plan'
import type { RepoSettings } from '@shared/model/settings'
import { detectChecks, runChecks } from '@main/adapters/checks'
import type { FileChange } from '@main/adapters/git'
import { isBookkeeping } from '@main/adapters/plans'
import type { Checkout } from '../checkout/checkout'
import { readDocument } from '../project/steering'
import type { RunContext } from '../run/context'

const MAX_MADE_BY_CHECKS = 2000

export function detectedChecks(checkout: Checkout): string[] {
  return detectChecks({ read: (file) => readDocument(checkout, file), list: (dir) => checkout.plan.files().list(dir) })
}

export function checkCommands(checkout: Checkout, settings: RepoSettings): string[] {
  return settings.checks ?? checkout.ledger.value.detectedChecks
}

export function runChecksInSandbox(context: RunContext, commands: string[], activity: string): Promise<CheckResult[]> {
  const { checkout, session, settings, signal } = context
  return runChecks(commands, {
    exec: session.exec,
    timeoutMs: settings.checkTimeoutMs,
    signal,
    onStart: (_, index) =>
      context.show(commands.length > 1 ? `${activity}, ${index + 1} of ${commands.length}` : activity),
    onResult({ command, status, durationMs }) {
      const passed = status === 'passed'
      checkout.say(
        'Check',
        `${command} ${passed ? '✓' : `✗ ${status}`} ${formatDuration(durationMs)}`,
        passed ? 'good' : 'bad',
      )
    },
  })
}

/** Remembers what appeared between the snapshots from before and after the checks. */
export async function noteMadeByChecks(checkout: Checkout, from: Snapshot, to: Snapshot): Promise<void> {
  const added = (await changesBetween(checkout, from.tree, to.tree)).filter(({ status }) => status === 'added')
  if (added.length === 0) return
  const madeByChecks = [...new Set([...checkout.ledger.value.madeByChecks, ...pathsOf(added)])]
  checkout.ledger.update({ madeByChecks: madeByChecks.slice(-MAX_MADE_BY_CHECKS) })
}

/** Takes a path relative to the top of the repository. */
export function bookkeepingOf(checkout: Checkout, plans: (Plan | null)[]): (path: string) => boolean {
  const { prefix } = checkout.record.location
  return (path) =>
    path.startsWith(prefix) && plans.some((plan) => plan && isBookkeeping(plan, path.slice(prefix.length)))
}

export function pathsOf(changes: FileChange[]): string[] {
  return [...new Set(changes.flatMap(({ path, oldPath }) => [path, oldPath]))]
}

export async function changesBetween(
  checkout: Checkout,
  from: string | null,
  to: string | null,
): Promise<FileChange[]> {
  return from === to ? [] : checkout.reader.changes(from, to)
}

export async function commitsBetween(checkout: Checkout, from: string | null, to: string | null): Promise<string[]> {
  return from === to ? [] : checkout.reader.commitsBetween(from, to)
}

/** Whether `later` is `earlier` or builds on it. Null is a branch with no commits. */
export async function buildsOn(checkout: Checkout, earlier: string | null, later: string | null): Promise<boolean> {
  return earlier === null || earlier === later || (later !== null && checkout.reader.isAncestor(earlier, later))
}
