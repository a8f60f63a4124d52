import { TestChange, type Proof, type TestResult } from '@shared/model/test-results'
import { testsOf, type CheckedTest, type CheckRun } from '@main/rules/test-results'

/** Of each kind of change. The rest are counted. */
const KEPT_TESTS = 25

/** How the tests' results differ from those of the last accepted state. */
export function describeChanges(before: CheckRun[], after: CheckRun[], flaky: CheckedTest[]): Proof['changes'] {
  const [old, now] = [testsOf(...before), testsOf(...after)]
  const groups = new Map<TestChange, TestResult[]>(TestChange.options.map((change) => [change, []]))
  const add = (change: TestChange, { file, name, status, output }: TestResult): unknown =>
    groups.get(change)?.push({ file, name, status, output })

  for (const test of now.values()) {
    const earlier = old.get(test.id)?.status
    if (test.status === 'failed') add(earlier === 'failed' ? 'still-failing' : 'newly-failing', test)
    else if (earlier === undefined) add('added', test)
    else if (earlier !== test.status) add(test.status === 'passed' ? 'newly-passing' : 'skipped', test)
  }
  const ran = new Set(after.map(({ result }) => result.command))
  for (const test of old.values()) if (test.name && ran.has(test.command) && !now.has(test.id)) add('gone', test)
  for (const test of flaky) add('flaky', test)
  return [...groups].flatMap(([change, tests]) =>
    tests.length === 0 ? [] : { change, count: tests.length, tests: tests.slice(0, KEPT_TESTS) },
  )
}
