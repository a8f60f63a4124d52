import { formatDuration } from '@shared/format'
import type { CheckResult, Snapshot } from '@shared/model/iteration'
import type { Plan } from '@shared/model/plan'
import type { RepoSettings } from '@shared/model/settings'
import { detectChecks, runChecks } from '../../checks'
import type { FileChange } from '../../git'
import { isBookkeeping } from '../../plans'
import type { Repo } from '../repo/repo'
import { readDocument } from '../repo/steering'
import type { Shift } from './shift'

const MAX_MADE_BY_CHECKS = 2000

export function detectedChecks(repo: Repo): string[] {
  return detectChecks({ read: (file) => readDocument(repo, file), list: (dir) => repo.plan.files().list(dir) })
}

export function checkCommands(repo: Repo, settings: RepoSettings): string[] {
  return settings.checks ?? repo.ledger.value.detectedChecks
}

export function runShiftChecks(shift: Shift, commands: string[], activity: string): Promise<CheckResult[]> {
  const { repo, session, settings, signal } = shift
  return runChecks(commands, {
    exec: session.exec,
    timeoutMs: settings.checkTimeoutMs,
    signal,
    onStart: (_, index) =>
      shift.show(commands.length > 1 ? `${activity}, ${index + 1} of ${commands.length}` : activity),
    onResult({ command, status, durationMs }) {
      const passed = status === 'passed'
      repo.say(
        'Check',
        `${command} ${passed ? '✓' : `✗ ${status}`} ${formatDuration(durationMs)}`,
        passed ? 'good' : 'bad',
      )
    },
  })
}

/** Remembers what appeared between the snapshots from before and after the checks. */
export async function noteMadeByChecks(repo: Repo, from: Snapshot, to: Snapshot): Promise<void> {
  const added = (await changesBetween(repo, from.tree, to.tree)).filter(({ status }) => status === 'added')
  if (added.length === 0) return
  const madeByChecks = [...new Set([...repo.ledger.value.madeByChecks, ...pathsOf(added)])]
  repo.ledger.update({ madeByChecks: madeByChecks.slice(-MAX_MADE_BY_CHECKS) })
}

/** Takes a path relative to the top of the repository. */
export function bookkeepingOf(repo: Repo, plans: (Plan | null)[]): (path: string) => boolean {
  const { prefix } = repo.record.location
  return (path) =>
    path.startsWith(prefix) && plans.some((plan) => plan && isBookkeeping(plan, path.slice(prefix.length)))
}

export function pathsOf(changes: FileChange[]): string[] {
  return [...new Set(changes.flatMap(({ path, oldPath }) => [path, oldPath]))]
}

export async function changesBetween(repo: Repo, from: string | null, to: string | null): Promise<FileChange[]> {
  return from === to ? [] : repo.reader.changes(from, to)
}

export async function commitsBetween(repo: Repo, from: string | null, to: string | null): Promise<string[]> {
  return from === to ? [] : repo.reader.commitsBetween(from, to)
}

/** Whether `later` is `earlier` or builds on it. Null is a branch with no commits. */
export async function buildsOn(repo: Repo, earlier: string | null, later: string | null): Promise<boolean> {
  return earlier === null || earlier === later || (later !== null && repo.reader.isAncestor(earlier, later))
}
