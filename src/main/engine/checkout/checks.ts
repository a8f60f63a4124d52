import { join } from 'node:path'
import { formatDuration } from '@shared/format'
import type { CheckResult, Snapshot } from '@shared/model/iteration'
import type { RepoSettings } from '@shared/model/settings'
import { describeCounts } from '@shared/model/test-results'
import { detectChecks, runReported } from '@main/adapters/checks'
import { diskFiles } from '@main/adapters/plans'
import type { Environment } from '@main/adapters/process/command'
import { isOnPath } from '@main/adapters/process/find-program'
import { lstatOf } from '@main/adapters/process/paths'
import { sandboxes } from '@main/adapters/sandboxes/registry'
import type { CheckRun } from '@main/rules/test-results'
import { saveTests } from '../evidence/test-lists'
import { readDocument } from '../plan/documents'
import type { Checkout } from './checkout'
import type { PathTest } from './git-queries'
import type { SandboxedCheckout } from './sandboxed'

const MAX_REMEMBERED_FILES = 2000
/** A file's time can lag the clock by a tick of the kernel's. */
const CLOCK_TICK_MS = 20

/** `hostEnv` tells which tools are installed. What an image holds is not known, so there the project's files decide. */
export function detectedChecks(checkout: Checkout, { sandbox }: RepoSettings, hostEnv: Environment): string[] {
  const disk = diskFiles(checkout.path)
  const files = { read: (file: string) => readDocument(checkout, file), list: (dir: string) => disk.list(dir) }
  return detectChecks(files, (program) => !sandboxes[sandbox].usesHostAgents || isOnPath(program, hostEnv))
}

export function checkCommands(checkout: Checkout, settings: RepoSettings): string[] {
  return settings.checks ?? checkout.facts.value.detectedChecks
}

/** What running checks needs. Outside a run there is no activity to show. */
export type CheckContext = SandboxedCheckout & { signal: AbortSignal; activity: { show(words: string): void } }

/** A check that Stop cut short has no result. `copy` is the top of a copy of the project, whose tests are not stored. */
export async function runTests(
  { checkout, session, settings, signal, activity }: CheckContext,
  commands: string[],
  doing: string,
  copy?: string,
): Promise<CheckRun[]> {
  const runs: CheckRun[] = []
  for (const [index, command] of commands.entries()) {
    if (signal.aborted) break
    activity.show(commands.length > 1 ? `${doing}, ${index + 1} of ${commands.length}` : doing)
    const ran = await runReported(command, {
      exec: session.exec,
      topDir: copy ?? checkout.location.topDir,
      prefix: checkout.location.prefix,
      isCopy: copy !== undefined,
      tmpDir: session.tmpDir,
      reports: settings.testReports,
      timeoutMs: settings.checkTimeoutMs,
      signal,
    })
    if (signal.aborted) break
    const run = copy ? ran : await saveTests(checkout.services.folders, ran)
    const { status, durationMs, tests } = run.result
    const passed = status === 'passed'
    const note = copy ? ' (in a copy)' : tests ? ` (${describeCounts(tests)})` : ''
    checkout.say(
      'Check',
      `${command} ${passed ? '✓' : `✗ ${status}`} ${formatDuration(durationMs)}${note}`,
      passed ? 'good' : 'bad',
    )
    runs.push(run)
  }
  return runs
}

export async function runChecksInSandbox(
  context: CheckContext,
  commands: string[],
  doing: string,
): Promise<CheckResult[]> {
  return (await runTests(context, commands, doing)).map(({ result }) => result)
}

/** Remembers what changed between the snapshots from before and after the checks. `edited` are the agent's files. */
export async function noteCheckOutputs(
  checkout: Checkout,
  from: Snapshot,
  to: Snapshot,
  edited: string[],
): Promise<void> {
  const changes = await checkout.reader.changes(from.tree, to.tree)
  const { madeByChecks, reportsOfChecks, changedByChecks } = checkout.facts.value
  if (changes.length + changedByChecks.length === 0) return
  const withStatus = (wanted: string): string[] =>
    changes.flatMap(({ status, path }) => (status === wanted ? path : []))
  const latest = (paths: string[]): string[] => [...new Set(paths)].slice(-MAX_REMEMBERED_FILES)
  const modified = withStatus('modified')
  const stillUncommitted = new Set(
    changedByChecks.length === 0 ? [] : (await checkout.reader.changes(to.head, to.tree)).map(({ path }) => path),
  )
  checkout.facts.update({
    madeByChecks: latest([...madeByChecks, ...withStatus('added')]),
    reportsOfChecks: latest([...reportsOfChecks, ...modified.filter((path) => !edited.includes(path))]),
    changedByChecks: latest([...changedByChecks.filter((path) => stillUncommitted.has(path)), ...modified]),
  })
}

/** Files whose uncommitted state is the checks' doing. */
export function touchedByChecks({ facts }: Checkout): string[] {
  const { madeByChecks, reportsOfChecks, changedByChecks } = facts.value
  return [...madeByChecks, ...reportsOfChecks, ...changedByChecks]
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
