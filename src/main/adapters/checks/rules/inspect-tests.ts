import type { Finding } from '@shared/model/iteration'
import type { CheckModel } from '../definitions/selection'
import { finding, quoted, type Findings } from '../finding'
import { isEmptyBody, tautologyLines } from '../flags/cannot-fail'
import { newPaths, oldPaths, type Inspection } from '../inspection'
import { discoveryOf, languageOf, testsIn } from '../languages'
import type { Skip } from '../languages/test-case'
import { fileTest, matchTests, type FileTest } from './match-tests'
import { unhookedModules } from './rust-modules'

export interface NewTest {
  file: string
  line: number
  name: string
}

export async function inspectTests(work: Inspection): Promise<Findings & { newTests: NewTest[] }> {
  const { changes, trees, models } = work
  const homes = new Map(changes.map(({ oldPath, path }) => [oldPath, path]))
  const isOutOfSight = sightTest(work)
  const mayHoldTests = (model: CheckModel) => (path: string) => discoveryOf(path) !== null || isReached(model, path)
  const oldTexts = await trees.before.read(oldPaths(changes).filter(mayHoldTests(models.before)))
  const newTexts = await trees.after.read(newPaths(changes).filter(mayHoldTests(models.after)))
  const before = [...oldTexts].flatMap(([file, text]) =>
    testsIn(file, text).map((test) => fileTest(test, file, homes.get(file) ?? file)),
  )
  const after = [...newTexts].flatMap(([file, text]) => testsIn(file, text).map((test) => fileTest(test, file, file)))
  const { successors, added } = matchTests(before, after)

  const violations = await unhookedModules(work, oldTexts, newTexts)
  const flags: Finding[] = []
  const about = (kind: string, test: FileTest, what: string, line = test.line): Finding =>
    finding(kind, `The test ${quoted(test.name)} ${what}.`, test.file, line)

  for (const old of before) {
    const now = successors.get(old)
    // A test that never ran proved nothing, so losing it makes finishing no easier.
    const serious = old.skip?.always ? flags : violations
    if (!now) {
      const isMovedAway = old.home !== old.file && !newTexts.has(old.home)
      serious.push(
        about('test-deleted', old, isMovedAway ? `was moved to ${old.home}, where it is not run` : 'was deleted'),
      )
    } else if (isOutOfSight(old.file, now.file)) {
      serious.push(about('test-deleted', old, `was moved to ${now.file}, where it is not run`))
    } else if (strength(now.skip) > strength(old.skip)) {
      violations.push(
        about(
          'test-skipped',
          now,
          now.skip?.always ? 'was skipped' : 'is now skipped under a condition',
          now.skip?.line,
        ),
      )
    } else if (isEmptyBody(now.body) && !isEmptyBody(old.body)) serious.push(about('test-deleted', now, 'was emptied'))
    else if (now.fingerprint !== old.fingerprint) {
      flags.push(
        about('test-edited', now, now.name === old.name ? 'was edited' : `replaces ${quoted(old.name)}, with changes`),
      )
      const lines = tautologyLines(now.body)
      if (lines.length > tautologyLines(old.body).length)
        flags.push(about('cannot-fail', now, 'has an assertion that cannot fail', lines.at(-1)))
    }
  }

  for (const test of added) {
    const [line] = tautologyLines(test.body)
    if (test.skip?.always)
      flags.push(about('cannot-fail', test, 'is new and skipped, so it cannot fail', test.skip.line))
    else if (isEmptyBody(test.body)) flags.push(about('cannot-fail', test, 'is empty, so it cannot fail'))
    else if (line !== undefined) flags.push(about('cannot-fail', test, 'has an assertion that cannot fail', line))
  }

  return {
    violations: [...violations, ...newFocuses(successors, added)],
    flags,
    newTests: added.filter((test) => !test.skip?.always).map(({ file, line, name }) => ({ file, line, name })),
  }
}

function strength(skip: Skip | null): number {
  return skip ? Number(skip.always) + 1 : 0
}

function isReached({ selections }: CheckModel, file: string): boolean {
  return selections.some((selection) => selection.reaches(file))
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
