import type { Finding } from '@shared/model/iteration'
import { titleOfTest, type OldTestFailure } from '@shared/model/test-results'
import { withOldTestPart, type OldTest, type TestChanges } from '@main/adapters/checks'
import {
  failuresOf,
  hasRun,
  isRed,
  isWorse,
  MISSING_CODE,
  runOf,
  testsOf,
  type CheckRun,
} from '@main/rules/test-results'
import { checkpointRef } from '../checkout/refs'
import { checkCopy } from './copy'
import { isInFile, isResultOf, pathOfTest } from './test-names'
import type { Trial } from './trial'

const MAX_FAILURES = 10
const SHOWN_CHARS = 2000
/** A runner counts a test that returns at once as passed. */
const RETURNS_EARLY = /\breturn\b/

export interface OldTestsResult {
  /** Findings from the tests' text that running has disproved. */
  overruled: Finding[]
  flags: Finding[]
  failures: OldTestFailure[]
}

/** Runs the tests, helpers and settings of the last accepted state on the new code. */
export async function tryOldTests(trial: Trial, changes: TestChanges): Promise<OldTestsResult> {
  const onlyAdds = changes.files.every(
    ({ status, role }) => status === 'added' && role !== 'setup' && role !== 'config',
  )
  if (onlyAdds && changes.suspicions.length === 0) return { overruled: [], flags: [], failures: [] }
  const old = await runOldTests(trial, changes)
  const { overruled, doubted } = overrule(trial, changes, old)

  const suspected = failingOldTests(trial, changes, old)
  const control = suspected.length > 0 ? await trial.copyOfWork() : []
  const failures = suspected.filter(({ command }) => {
    const copy = runOf(control, command)
    return copy && !isWorse(runOf(trial.after, command), copy)
  })
  const flags = failures.slice(0, MAX_FAILURES).map(({ shown, source, path }): Finding => {
    const how = source ? 'was changed' : 'was changed, or what it leans on was'
    return {
      kind: 'old-test-fails',
      message: `“${titleOfTest(shown)}” ${how}, and its old version fails on the new code. Check that the task asks for the new behaviour.`,
      file: source?.now?.file ?? path,
      line: source?.now?.line ?? null,
    }
  })
  // The new flag says all that the suspicion did.
  const replaced = failures.slice(0, MAX_FAILURES).flatMap(({ source }) => source?.finding ?? [])
  return {
    overruled: [...overruled, ...doubted, ...replaced],
    flags: [...flags, ...doubted],
    failures: failures.slice(0, MAX_FAILURES).map(({ shown }) => shown),
  }
}

async function runOldTests({ context, found, testCommands }: Trial, { files }: TestChanges): Promise<CheckRun[]> {
  const { checkout, workspace } = context
  const { base, after } = found
  const whole = files.filter(({ isMixed }) => !isMixed).flatMap(({ path, oldPath }) => [path, oldPath])
  const mixed = files.filter(({ isMixed }) => isMixed)
  const [{ tree }, oldTexts, newTexts] = await Promise.all([
    workspace.overlay(after, { ...after, tree: base.tree }, whole, checkpointRef(checkout.home.id, 'old-tests')),
    checkout.reader.readFiles(
      base.tree,
      mixed.map(({ oldPath }) => oldPath),
    ),
    checkout.reader.readFiles(
      after.tree,
      mixed.map(({ path }) => path),
    ),
  ])
  return checkCopy(context, {
    doing: 'Trying the old tests on the new code',
    commands: testCommands,
    tree,
    now: after,
    async edit(copy) {
      for (const { path, oldPath } of mixed) {
        const [before, now] = [oldTexts.get(oldPath), newTexts.get(path)]
        if (before !== undefined && now !== undefined) await copy.put(path, await withOldTestPart(path, before, now))
      }
    },
  })
}

/** `doubted` are violations that are left as flags. */
function overrule(
  trial: Trial,
  changes: TestChanges,
  oldRuns: CheckRun[],
): { overruled: Finding[]; doubted: Finding[] } {
  const known = [...testsOf(...trial.before).values()].filter(({ name }) => name)
  const [now, old] = [testsOf(...trial.after), testsOf(...oldRuns)]
  const overruled: Finding[] = []
  const doubted: Finding[] = []
  const holds = ({ id }: { id: string }): boolean =>
    old.get(id)?.status === 'passed' || (old.get(id)?.status === 'failed' && now.get(id)?.status === 'failed')

  for (const test of changes.oldTests) {
    const { finding, change, subject } = test
    if (!finding) continue
    const results = known.filter((result) => isResultOf(test, result))
    const ran = results.filter(hasRun)
    const passes = ran.length > 0 && ran.every(holds)
    if (change !== 'removed' && change !== 'skipped') {
      if (passes) overruled.push(finding)
      continue
    }
    const neverRan = results.length === 0 && known.some((result) => result.file === test.file)
    const isWhole = change === 'removed' ? test.now === null : !RETURNS_EARLY.test(test.now?.source ?? '')
    const stillRuns = passes && isWhole && ran.every(({ id }) => hasRun(now.get(id)))
    const failure = failuresOf(...oldRuns).find(
      (result) => isResultOf(test, result) || (subject === 'unclear' && !result.name),
    )
    const subjectLeft =
      change === 'removed' && ran.every(({ status }) => status === 'passed') && MISSING_CODE.test(failure?.output ?? '')
    if (stillRuns || (subjectLeft && subject === 'unclear')) overruled.push(finding)
    else if (subjectLeft || (neverRan && change === 'removed')) doubted.push(finding)
  }

  const ran = known.filter(hasRun)
  const allReport = trial.after.every(({ result, tests }) => tests.length > 0 || !/test|spec/.test(result.command))
  if (allReport && ran.length > 0 && ran.every(holds)) {
    const ofTests = new Set(changes.oldTests.map(({ finding }) => finding))
    const allRun = ran.every(({ id }) => hasRun(now.get(id)))
    const isDisproved = ({ kind }: Finding): boolean => allRun || kind === 'test-edited'
    overruled.push(...changes.suspicions.filter((finding) => !ofTests.has(finding) && isDisproved(finding)))
  }
  return { overruled, doubted }
}

interface Suspected {
  command: string
  shown: OldTestFailure
  source: OldTest | undefined
  path: string | null
}

function failingOldTests(
  { context, after }: Trial,
  { oldTests, files }: TestChanges,
  oldRuns: CheckRun[],
): Suspected[] {
  const now = testsOf(...after)
  const edited = oldTests.filter(({ change }) => change !== 'removed' && change !== 'skipped')
  // Old tests of code that has left do not even load.
  const codeLeft = oldTests.some(({ change, subject }) => change === 'removed' && subject !== 'present')
  return oldRuns.flatMap((run): Suspected[] => {
    const { command, output } = run.result
    if (!isRed(run)) return []
    const failures = failuresOf(run)
    const asWhole = failures.length === 0 && !isRed(runOf(after, command))
    const whole = { id: '', file: command, name: '', status: 'failed' as const, output: output.slice(-SHOWN_CHARS) }
    return (asWhole ? [whole] : failures).flatMap((test) => {
      const source = test.name
        ? oldTests.find((each) => isResultOf(each, test))
        : edited.find((each) => each.assertion && (asWhole || isInFile(each.file, test)))
      const hasLeft = test.name ? source && !edited.includes(source) : codeLeft
      if (hasLeft || now.get(test.id)?.status === 'failed') return []
      const before = source?.assertion?.before ?? source?.source ?? null
      const later = source?.assertion ? source.assertion.after : (source?.now?.source ?? null)
      const shown = {
        file: test.file,
        name: test.name,
        before: before?.slice(0, SHOWN_CHARS) ?? null,
        failure: test.output,
        after: later?.slice(0, SHOWN_CHARS) ?? null,
      }
      const support = files.find(({ role }) => role !== 'test')?.path
      return { command, shown, source, path: support ?? pathOfTest(context.checkout, test) }
    })
  })
}
