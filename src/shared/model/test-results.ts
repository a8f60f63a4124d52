import { z } from 'zod'

export const TestStatus = z.enum(['passed', 'failed', 'skipped'])
export type TestStatus = z.infer<typeof TestStatus>

export const TestResult = z.object({
  /** Its file, or the package, class or target where the runner names no file. */
  file: z.string(),
  /** With its suites. Empty for a file that failed as a whole. */
  name: z.string(),
  status: TestStatus,
  /** Of a failure. */
  output: z.string(),
})
export type TestResult = z.infer<typeof TestResult>

export const TestCounts = z.object({ passed: z.number(), failed: z.number(), skipped: z.number() })
export type TestCounts = z.infer<typeof TestCounts>

/** How a test's result differs from the last accepted state, the most urgent first. */
export const TestChange = z.enum([
  'newly-failing',
  'gone',
  'skipped',
  'flaky',
  'still-failing',
  'newly-passing',
  'added',
])
export type TestChange = z.infer<typeof TestChange>

/** An old test that fails on the new code. `before` and `after` are null where only a helper, fixture or setting changed. */
export const OldTestFailure = z.object({
  file: z.string(),
  name: z.string(),
  before: z.string().nullable(),
  failure: z.string(),
  after: z.string().nullable(),
})
export type OldTestFailure = z.infer<typeof OldTestFailure>

/** What an iteration proved, test by test. */
export const Proof = z.object({
  /** `count` is of all; `tests` holds the first few. */
  changes: z.array(z.object({ change: TestChange, count: z.number(), tests: z.array(TestResult) })),
  oldTests: z.array(OldTestFailure),
  /** Names alone: nothing else of a held-out test is kept. `waiting` fail for want of tasks that are still open. */
  heldOut: z
    .object({ passed: z.number().nullable(), failed: z.array(z.string()), waiting: z.array(z.string()) })
    .nullable(),
})
export type Proof = z.infer<typeof Proof>

export const TEST_CHANGE_LABELS: Record<TestChange, string> = {
  'newly-failing': 'Newly failing',
  gone: 'Gone',
  skipped: 'Newly skipped',
  flaky: 'Flaky',
  'still-failing': 'Failing from before',
  'newly-passing': 'Newly passing',
  added: 'Added',
}

export function titleOfTest({ file, name }: Pick<TestResult, 'file' | 'name'>): string {
  return name || file || 'The test run'
}

/** Null where no check reported any test. */
export function totalTests(checks: { tests?: TestCounts }[]): TestCounts | null {
  const counts = checks.flatMap(({ tests }) => tests ?? [])
  const sum = (key: TestStatus): number => counts.reduce((total, each) => total + each[key], 0)
  return counts.length === 0 ? null : { passed: sum('passed'), failed: sum('failed'), skipped: sum('skipped') }
}

export function describeCounts(counts: TestCounts): string {
  return TestStatus.options.flatMap((key) => (counts[key] > 0 ? `${counts[key]} ${key}` : [])).join(', ')
}
