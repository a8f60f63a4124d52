import { listed } from '@shared/format'
import type { Finding, Iteration } from '@shared/model/iteration'
import { titleOfTest } from '@shared/model/test-results'
import { installFolderOf } from '@main/adapters/checks'
import {
  failsAlike,
  isWorse,
  newFailures,
  runOf,
  testsOf,
  type CheckedTest,
  type CheckRun,
} from '@main/rules/test-results'
import { listChecks } from '@main/rules/verdict'
import { runTests } from '../checkout/checks'
import type { RunContext } from '../run/context'
import { checkBase, type Trial } from './trial'

const MAX_RERUNS = 2
const DEPENDENCY_FILE = /(?:^|\/)(?:package-lock\.json|pnpm-lock\.yaml|[\w.-]+\.lock|requirements[\w.-]*\.txt)$/

export interface Rerun {
  after: CheckRun[]
  flaky: CheckedTest[]
  flags: Finding[]
}

/** Runs each check that got worse again. It gets a third run only if no test failed in both. */
export async function rerunFailures(context: RunContext, before: CheckRun[], first: CheckRun[]): Promise<Rerun> {
  const rerun: Rerun = { after: [], flaky: [], flags: [] }
  if (clashedWithLane(context)) return { ...rerun, after: first }
  for (const run of first) {
    const { command } = run.result
    const earlier = runOf(before, command)
    const failures = new Map<string, CheckedTest>()
    let last = run
    for (let count = 0; count < MAX_RERUNS && last.result.status === 'failed' && isWorse(earlier, last); count++) {
      const failing = newFailures(earlier, last)
      if (count > 0 && (failing.length === 0 || failing.some(({ id }) => failures.has(id)))) break
      for (const test of failing) failures.set(test.id, test)
      last = (await runTests(context, [command], 'Running a failed check again'))[0] ?? last
    }
    const now = testsOf(last)
    const flaky = [...failures.values()].filter(({ id }) => now.get(id)?.status === 'passed')
    rerun.after.push(last)
    rerun.flaky.push(...flaky)
    if (flaky.length === 0 && (last === run || isWorse(earlier, last))) continue
    const subject = flaky.length > 0 ? listed(flaky.map((test) => `“${titleOfTest(test)}”`)) : listChecks([run.result])
    const message = `${subject} failed, and passed when run again. A flaky test can hide a real fault: look for timing, order or shared state.`
    rerun.flags.push({ kind: 'flaky-test', message, file: null, line: null })
  }
  return rerun
}

/** Says so if the last accepted state now fails in the same way. `written` are the ignored files that agents wrote. */
export async function findBrokenEnvironment(trial: Trial, begun: Iteration, written: string[]): Promise<string | null> {
  const { context, found, before, after } = trial
  const worse = after.filter((run) => isWorse(runOf(before, run.result.command), run))
  // A copy shares the installed packages, and a command that names the checkout does not stay in the copy.
  const sharesTheWork =
    written.some(installFolderOf) ||
    found.changes.some(({ path }) => DEPENDENCY_FILE.test(path)) ||
    worse.some(({ result }) => result.command.includes(`${context.checkout.location.topDir}/`))
  if (worse.length === 0 || sharesTheWork || worse.some(({ result }) => !runOf(before, result.command))) return null

  if (clashedWithLane(context)) return null
  const needed = after.slice(0, after.findLastIndex((run) => worse.includes(run)) + 1)
  const commands = needed.map(({ result }) => result.command)
  const control = await checkBase(context, begun, found, commands)
  const isAlike = (run: CheckRun): boolean =>
    failsAlike(runOf(before, run.result.command), run, runOf(control, run.result.command))
  if (!worse.every(isAlike)) return null
  return `${listChecks(worse.map(({ result }) => result))} now fails in the same way on the last accepted commit, so the environment is broken, not the work. Look at the output of iteration ${begun.iteration}, mend the cause, and resume.`
}

/** Such a failure is neither a flake nor an outage until it has been seen alone. */
function clashedWithLane({ lane, session }: RunContext): boolean {
  return lane?.turns.willRetry(session.exec) ?? false
}
