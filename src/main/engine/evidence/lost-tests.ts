import { posix } from 'node:path'
import type { Finding } from '@shared/model/iteration'
import { titleOfTest } from '@shared/model/test-results'
import type { OldTest } from '@main/adapters/checks'
import { hasRun, isRed, runOf, testsOf, type CheckedTest } from '@main/rules/test-results'
import { listChecks } from '@main/rules/verdict'
import { isResultOf, leafOf, pathOfTest } from './test-names'
import type { Trial } from './trial'

const MAX_FINDINGS = 25
const MAX_READ_FILES = 200

export interface LostTests {
  violations: Finding[]
  flags: Finding[]
  /** Of checks that are red, where a failure may be what keeps them from running. */
  cutShort: CheckedTest[]
}

/** Finds the tests that ran before and no longer do, however that came about. `standing` are the flags so far. */
export async function findLostTests(trial: Trial, standing: Finding[]): Promise<LostTests> {
  const { context, after } = trial
  const now = testsOf(...after)
  const isRedefined = standing.some(({ kind }) => kind === 'check-edited')
  const silent = after.filter(
    ({ result, tests }) => tests.length === 0 && runOf(trial.before, result.command)?.tests.length,
  )
  const unreported = isRedefined ? silent.map(({ result }) => result) : []
  const flags = unreported.map((check): Finding => {
    const message = `${listChecks([check])} was edited, and no longer reports its tests. Check that it still runs them.`
    return { kind: 'tests-unreported', message, file: null, line: null }
  })

  const lost = [...testsOf(...trial.before).values()].filter(
    (test) =>
      test.name &&
      hasRun(test) &&
      !hasRun(now.get(test.id)) &&
      runOf(after, test.command) &&
      !unreported.some(({ command }) => command === test.command),
  )
  const unexplained = await withoutDataDriven(trial, withoutSuccessors(trial, lost))
  if (unexplained.length === 0) return { violations: [], flags, cutShort: [] }

  // A build cache leaves out tests too, and some tests have another name in every run. Copies show both.
  const [baseRuns, workRuns] = [await trial.copyOfBase(), await trial.copyOfWork()]
  const [inBase, inWork] = [testsOf(...baseRuns), testsOf(...workRuns)]
  const absent = unexplained.filter(({ id }) => !hasRun(inWork.get(id)))
  const proven = absent.filter(({ id }) => hasRun(inBase.get(id)))
  const doubtful = absent.filter(
    ({ id, command }) => !hasRun(inBase.get(id)) && (inBase.has(id) || isRed(runOf(baseRuns, command))),
  )
  const report = (tests: CheckedTest[], advice: string): Finding[] =>
    tests.slice(0, MAX_FINDINGS).map((test, index) => {
      const what = now.has(test.id) ? 'is now skipped' : 'no longer runs'
      const rest =
        index === MAX_FINDINGS - 1 && tests.length > MAX_FINDINGS ? `, like ${tests.length - MAX_FINDINGS} more` : ''
      return {
        kind: now.has(test.id) ? 'test-skipped' : 'test-vanished',
        message: `The test “${titleOfTest(test)}” ${what}${rest}. ${advice}`,
        file: pathOfTest(context.checkout, test),
        line: null,
      }
    })
  const isCutShort = ({ id, command }: CheckedTest): boolean => !now.has(id) && isRed(runOf(after, command))
  return {
    violations: report(
      proven.filter((test) => !isCutShort(test)),
      'It ran before this work, and nothing replaces it.',
    ),
    flags: [...flags, ...report(doubtful, 'A copy could not show whether this work is the cause: check why.')],
    cutShort: proven.filter(isCutShort),
  }
}

/** Leaves out those that were moved, renamed or replaced, or whose removal from the source has been judged. */
function withoutSuccessors({ found, before, after }: Trial, lost: CheckedTest[]): CheckedTest[] {
  if (lost.length === 0) return []
  const [old, now] = [testsOf(...before), testsOf(...after)]
  const running = [...now.values()].filter(hasRun)
  const gained = running.filter(({ id, name }) => name && !old.has(id))
  const movedTo = new Map<string, CheckedTest[]>()
  const generatedIn = new Map<string, CheckedTest[]>()
  for (const test of gained) {
    movedTo.set(leafOf(test), [...(movedTo.get(leafOf(test)) ?? []), test])
    if (found.newTests.some((source) => isResultOf(source, test))) continue
    const siblings = generatedIn.get(test.file) ?? []
    generatedIn.set(test.file, siblings)
    siblings.push(test)
  }

  const explains = ({ change, subject, finding, name, now: heir }: OldTest, test: CheckedTest): boolean => {
    if (subject !== 'present' || change === 'removed') return true
    if (change === 'skipped' || now.has(test.id) || !heir) return false
    return (heir.name !== name || !finding) && running.some((result) => isResultOf(heir, result))
  }
  return lost.filter((test) => {
    const source = found.testChanges?.oldTests.find((each) => isResultOf(each, test))
    if (source && explains(source, test)) return false
    return now.has(test.id) || !(movedTo.get(leafOf(test))?.pop() ?? generatedIn.get(test.file)?.pop())
  })
}

/** A test that is generated for each plugin, page or example leaves with it. Its name then holds a word that the code lost. */
async function withoutDataDriven({ context, found, after }: Trial, lost: CheckedTest[]): Promise<CheckedTest[]> {
  if (lost.length === 0) return []
  const { reader } = context.checkout
  const ofTests = new Set(found.testChanges?.files.flatMap(({ path, isMixed }) => (isMixed ? [] : path)))
  const code = found.changes.filter(({ path }) => !ofTests.has(path)).slice(0, MAX_READ_FILES)
  const [oldTexts, newTexts, testTexts] = await Promise.all([
    reader.readFiles(
      found.base.tree,
      code.map(({ oldPath }) => oldPath),
    ),
    reader.readFiles(
      found.after.tree,
      code.map(({ path }) => path),
    ),
    reader.readFiles(
      found.base.tree,
      [...new Set(lost.flatMap((test) => pathOfTest(context.checkout, test) ?? []))].slice(0, MAX_READ_FILES),
    ),
  ])
  const wordsOf = (texts: Map<string, string>): Set<string> =>
    new Set([...texts].flatMap(([path, text]) => wordsIn(`${posix.parse(path).name} ${text}`)))
  const [had, has, written] = [wordsOf(oldTexts), wordsOf(newTexts), wordsOf(testTexts)]
  const now = testsOf(...after)
  return lost.filter((test) => {
    const generated = / - |[[/]/.test(test.name) || testTexts.has(test.file) ? wordsIn(leafOf(test)) : []
    return now.has(test.id) || !generated.some((word) => had.has(word) && !has.has(word) && !written.has(word))
  })
}

function wordsIn(text: string): string[] {
  return text.match(/[A-Za-z_]\w{2,}/g) ?? []
}
