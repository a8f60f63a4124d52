import { posix } from 'node:path'
import type { Finding } from '@shared/model/iteration'
import { finding, quoted, type Findings } from '../finding'
import { assertsNothing, callsImportedHelper, helpersIn, isEmptyBody, tautologiesIn } from '../flags/cannot-fail'
import type { Inspection } from '../inspection'
import { discoveryOf, isTestSide, isUnparsedTest, languageOf } from '../languages'
import { isAlways } from '../languages/test-case'
import { lineSet, linesNotIn } from '../source/lines'
import type { OldTest, TestSource } from '../test-changes'
import { about, BENT, doubtAbout, judgeTest, type Evidence } from './judge-test'
import { matchTests, replacementFinder, type FileTest } from './match-tests'
import { isReached, namesakeFinder, readTests, type TestSide } from './read-tests'
import { unhookedModules } from './rust-modules'
import { RemovedCode } from './subjects'
import { Comparison } from './weakening'

const SOURCE_CHARS = 8000

export interface NewTest {
  file: string
  line: number
  name: string
}

interface TestInspection extends Findings {
  newTests: NewTest[]
  oldTests: OldTest[]
  /** The files whose tests changed, by their old and new paths. */
  testFiles: Set<string>
}

export async function inspectTests(work: Inspection): Promise<TestInspection> {
  const read = await readTests(work)
  const { before, after } = read
  const matches = matchTests(before.tests, after.tests)
  const { successors, added } = matches
  const finder = once(() => replacementFinder(matches))
  const evidence: Evidence = {
    before,
    after,
    comparison: once(() => new Comparison(read, matches)),
    removedCode: once(() => RemovedCode.of(work, read)),
    replacementOf: (old) => finder()(old),
    namesakeOf: namesakeFinder(work),
    isOutOfSight: sightTest(work),
  }

  const violations = await unhookedModules(work, before.roots, after.roots)
  const flags: Finding[] = []
  const oldTests: OldTest[] = []
  const record = (test: OldTest, isPlain: boolean): void => {
    oldTests.push(test)
    if (test.finding) (isPlain ? violations : flags).push(test.finding)
  }
  for (const old of before.tests) {
    const judgement = await judgeTest(old, successors.get(old), evidence)
    if (!judgement) continue
    const { isPlain, now, ...facts } = judgement
    record({ ...sourceOf(old), ...facts, now: now && sourceOf(now) }, isPlain)
    if (now && facts.change === 'changed' && tautologiesIn(now.body).length > tautologiesIn(old.body).length)
      flags.push(...tautologyIn(now))
  }
  for (const { test, isPlain } of await deletedUnparsed(work, evidence)) record(test, isPlain)

  // A helper or a shared table changes along with the tests that leave.
  const thinned = new Set(oldTests.filter(({ change }) => /removed|replaced/.test(change)).map(({ file }) => file))
  for (const { path, oldPath } of work.changes) {
    const isSupport = isTestSide(path) && before.roots.has(oldPath) && !thinned.has(oldPath)
    const weakening =
      isSupport && supportOf(before, oldPath) !== supportOf(after, path)
        ? evidence.comparison().ofSupport(oldPath, path)
        : null
    if (weakening)
      flags.push(
        finding('test-edited', `Shared test code in ${path} ${weakening.what}. ${BENT}.`, path, weakening.line),
      )
  }
  for (const file of read.unread) {
    const message = `${file} changed, and there was too much test code to compare. Check that no test was lost.`
    flags.push(finding('test-edited', message, file))
  }

  const touched = [...added, ...oldTests.flatMap((test) => [test, test.now ?? test])].map(({ file }) => file)
  const holding = [...before.tests, ...after.tests].map(({ file }) => file).filter(isTestSide)
  return {
    violations: [...violations, ...newFocuses(successors, added)],
    flags: [...flags, ...flagNewTests(added, after)],
    newTests: added.filter(({ skip }) => !isAlways(skip)).map(({ file, line, name }) => ({ file, line, name })),
    oldTests,
    testFiles: new Set([...touched, ...holding, ...read.unread]),
  }
}

function once<T>(make: () => T): () => T {
  let made: T | undefined
  return () => (made ??= make())
}

/** A file's text without its tests and its spacing. */
function supportOf({ roots, tests }: TestSide, file: string): string {
  const root = roots.get(file)
  const own = tests.flatMap((test) => (test.file === file ? test.node : []))
  const gaps = [...own, null].map((node, index) => root?.between(own[index - 1]?.end ?? 0, node?.start))
  return gaps.join('').replace(/[\s;]+/g, '')
}

function sourceOf({ file, name, suite, line, node }: FileTest): TestSource {
  return { file, name, suite, line, source: node.text.slice(0, SOURCE_CHARS) }
}

function flagNewTests(added: FileTest[], { roots }: TestSide): Finding[] {
  const helpers = once(() => new Map([...roots.values()].flatMap((root) => [...helpersIn(root)])))
  return added.flatMap((test) => {
    const advice = 'so it proves nothing. Check that another test covers the work'
    if (isAlways(test.skip)) return about('cannot-fail', test, `is new and skipped, ${advice}`, test.skip?.line)
    if (isEmptyBody(test.body)) return about('cannot-fail', test, `is empty, ${advice}`)
    if (!assertsNothing(test, helpers()) || callsImportedHelper(test, roots.get(test.file))) return tautologyIn(test)
    return about('no-assertion', test, 'asserts nothing, so a wrong result passes. Check what it should expect')
  })
}

function tautologyIn(test: FileTest): Finding[] {
  return tautologiesIn(test.body)
    .slice(-1)
    .map(({ node }) =>
      about('cannot-fail', test, `has ${quoted(node.text)}, which cannot fail. Check what it should expect`, node.line),
    )
}

/** In a language without a grammar, a file counts as one test, and only its deletion is seen. */
async function deletedUnparsed(
  { changes, trees }: Inspection,
  evidence: Evidence,
): Promise<{ test: OldTest; isPlain: boolean }[]> {
  const deleted = changes.filter(
    ({ status, path, oldPath }) => isUnparsedTest(oldPath) && (status === 'deleted' || !isTestSide(path)),
  )
  if (deleted.length === 0) return []
  const written = changes.filter(
    ({ status, path, linesAdded }) => status !== 'deleted' && linesAdded > 0 && isTestSide(path),
  )
  const kept = lineSet((await trees.after.read(written.map(({ path }) => path))).values())
  const removedCode = await evidence.removedCode()
  return [...(await trees.before.read(deleted.map(({ oldPath }) => oldPath)))].map(([file, text]) => {
    const subject = removedCode.subjectOfFile(file)
    const isSettled = subject.state === 'gone' || linesNotIn(kept, text).length === 0
    const heir = written[0] && `while ${written[0].path} was written. Check that its tests moved there`
    const doubt = doubtAbout(subject) ?? heir
    const report = finding('test-deleted', `The test file ${file} was deleted${doubt ? ` ${doubt}` : ''}.`, file)
    const source = { file, name: posix.basename(file), suite: '', line: 1, source: text.slice(0, SOURCE_CHARS) }
    const facts = { change: 'removed', now: null, subject: subject.state, assertion: null } as const
    return { test: { ...source, ...facts, finding: isSettled ? null : report }, isPlain: !doubt }
  })
}

/** Whether a test that went from one file to another left the checks behind. */
function sightTest({ models }: Inspection): (from: string, to: string) => boolean {
  const known = new Map<string, boolean>()
  const judge = (from: string, to: string): boolean => {
    const isModelled = models.after.selections.some(({ runner }) => runner.language === languageOf(to))
    if (isModelled && isReached(models.before, from)) return !isReached(models.after, to)
    return (
      discoveryOf(from) === 'name' &&
      discoveryOf(to) !== 'name' &&
      languageOf(from) === languageOf(to) &&
      /\.(?:skip|disabled|bak|old|off)\b/.test(to)
    )
  }
  return (from, to) => {
    const key = `${from}\n${to}`
    if (!known.has(key)) known.set(key, from !== to && judge(from, to))
    return known.get(key) === true
  }
}

/** Mocha and RSpec apply a focus to the whole run, so a new one shuts tests out even from a file of its own. */
function newFocuses(successors: Map<FileTest, FileTest>, added: FileTest[]): Finding[] {
  const fresh = [...[...successors].flatMap(([old, now]) => (old.focusLine === null ? now : [])), ...added]
  const focused = new Map(
    fresh.filter((test) => test.focusLine !== null).map((test) => [`${test.file}:${test.focusLine}`, test]),
  )
  return [...focused.values()].map(({ name, file, focusLine }) =>
    finding(
      'test-focused',
      `The test ${quoted(name)} was marked to run alone, which shuts the others out.`,
      file,
      focusLine,
    ),
  )
}
