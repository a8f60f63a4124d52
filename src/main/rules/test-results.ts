import type { CheckResult } from '@shared/model/iteration'
import type { TestResult } from '@shared/model/test-results'
import { errorSignature } from './guards'

/** A check's result with its tests. The list is empty where no runner reported any. */
export interface CheckRun {
  result: CheckResult
  tests: TestResult[]
}

export interface CheckedTest extends TestResult {
  id: string
  command: string
}

/** How languages say that the code under test is not there. */
export const MISSING_CODE =
  /is not (?:a function|a constructor|defined)|cannot find |could not find|ModuleNotFound|ImportError|NameError|NoMethodError|has no attribute|does not provide an export|undefined: |unresolved import|not (?:yet )?implemented|NotImplemented/i
const ERROR_LINE = /error|fail|refus|cannot|could not|unable|denied|not found|timed? ?out/i
const COMPARED_LINES = 3

export function testsOf(...runs: (CheckRun | undefined)[]): Map<string, CheckedTest> {
  const tests = new Map<string, CheckedTest>()
  for (const { result, tests: own } of runs.flatMap((run) => run ?? [])) {
    for (const test of own) {
      const id = [result.command, test.file, test.name].join('\n')
      tests.set(id, { ...test, id, command: result.command })
    }
  }
  return tests
}

export function runOf(runs: CheckRun[], command: string): CheckRun | undefined {
  return runs.find(({ result }) => result.command === command)
}

export const isRed = (run: CheckRun | undefined): boolean => run !== undefined && run.result.status !== 'passed'
export const hasRun = (test: TestResult | undefined): boolean => test !== undefined && test.status !== 'skipped'
export const failuresOf = (...runs: (CheckRun | undefined)[]): CheckedTest[] =>
  [...testsOf(...runs).values()].filter(({ status }) => status === 'failed')

/** The failures that are the work's doing. A check that passes has none, whatever it tolerates. */
export function newFailures(before: CheckRun | undefined, after: CheckRun): CheckedTest[] {
  if (!isRed(after)) return []
  if (!before || !isRed(before)) return failuresOf(after)
  const [old, now] = [testsOf(before), testsOf(after)]
  const oldFailures = failuresOf(before)
  // A failure that goes away may have been hiding others, or may only have been renamed.
  const mayBeOld = old.size === 0 || oldFailures.some(({ id }) => now.get(id)?.status !== 'failed')
  return failuresOf(after).filter(({ id, file }) => {
    const earlier = old.get(id)
    if (earlier) return earlier.status !== 'failed'
    return !mayBeOld || (after.tests.every((test) => test.file !== file || !test.name) && passedIn(before, file))
  })
}

function passedIn({ tests }: CheckRun, file: string): boolean {
  return tests.some((test) => test.file === file && test.status === 'passed')
}

export function isWorse(before: CheckRun | undefined, after: CheckRun): boolean {
  if (!isRed(after)) return false
  const nothingRuns = after.tests.length === 0 && (before?.tests.length ?? 0) > 0
  return !isRed(before) || nothingRuns || newFailures(before, after).length > 0
}

/** A red check whose failures are all old ones, and whose other tests pass. */
export function hasOnlyOldFailures(before: CheckRun | undefined, after: CheckRun): boolean {
  const old = testsOf(before)
  const failures = failuresOf(after)
  return (
    isRed(before) &&
    after.result.status === 'failed' &&
    failures.length > 0 &&
    failures.every(({ id }) => old.get(id)?.status === 'failed') &&
    after.tests.some(({ status }) => status === 'passed')
  )
}

/** Known tests that fail in a check which passes all the same, and which did not pass over failures before. */
export function ignoredFailures(before: CheckRun | undefined, after: CheckRun): CheckedTest[] {
  if (isRed(after) || (!isRed(before) && failuresOf(before).length > 0)) return []
  const [old, now] = [testsOf(before), testsOf(after)]
  // A check that tries a test again reports it twice.
  return failuresOf(after).filter(({ id, name }) => name && old.has(id) && !now.has(`${id} (2)`))
}

export function isBetter(before: CheckRun | undefined, after: CheckRun): boolean {
  const old = testsOf(before)
  const passing = [...testsOf(after).values()].filter(({ status }) => status === 'passed')
  const wasBlind = before !== undefined && (old.size === 0 || before.tests.some(({ name }) => !name))
  const isFixed = ({ id }: CheckedTest): boolean => (old.has(id) ? old.get(id)?.status === 'failed' : wasBlind)
  return isRed(before) && (!isRed(after) || passing.some(isFixed))
}

export function isSameFailure(one: TestResult, other: TestResult | undefined): boolean {
  const start = ({ output }: TestResult): string =>
    errorSignature(
      output
        .split('\n')
        .filter((line) => !/^\s*(?:at |$)/.test(line))
        .slice(0, COMPARED_LINES)
        .join('\n'),
    )
  return other?.status === 'failed' && start(one) === start(other)
}

/** Whether `control` fails as `run` does. A copy that fails for reasons of its own fails differently. */
export function failsAlike(before: CheckRun | undefined, run: CheckRun, control: CheckRun | undefined): boolean {
  if (control?.result.status !== run.result.status) return false
  const failures = newFailures(before, run)
  if (failures.length > 0) {
    const [old, there] = [testsOf(before), testsOf(control)]
    const shared = failures.filter(({ id }) => there.has(id) || old.has(id))
    return shared.length > 0 && shared.every((test) => isSameFailure(test, there.get(test.id)))
  }
  const linesOf = ({ result }: CheckRun): string[] => result.output.split('\n').map(errorSignature).filter(Boolean)
  const [ours, theirs] = [linesOf(run), new Set(linesOf(control))]
  const errors = ours.filter((line) => ERROR_LINE.test(line))
  if (errors.length > 0) return errors.every((line) => theirs.has(line))
  return new Set(ours).size === theirs.size && ours.every((line) => theirs.has(line))
}
