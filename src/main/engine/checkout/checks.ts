import { formatDuration } from '@shared/format'
import type { CheckResult } from '@shared/model/iteration'
import type { RepoSettings } from '@shared/model/settings'
import { describeCounts } from '@shared/model/test-results'
import { detectChecks, runReported } from '@main/adapters/checks'
import { diskFiles } from '@main/adapters/plans'
import type { Environment } from '@main/adapters/process/command'
import { isOnPath } from '@main/adapters/process/find-program'
import { sandboxes } from '@main/adapters/sandboxes/registry'
import type { CheckRun } from '@main/rules/test-results'
import { saveTests } from '../evidence/test-lists'
import { readDocument } from '../plan/documents'
import type { Checkout } from './checkout'
import type { SandboxedCheckout } from './sandboxed'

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
