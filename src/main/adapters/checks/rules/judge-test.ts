import type { Finding } from '@shared/model/iteration'
import { finding, quoted } from '../finding'
import { isEmptyBody } from '../flags/cannot-fail'
import { isAlways, type Skip } from '../languages/test-case'
import type { SyntaxNode } from '../source/syntax'
import type { OldTest } from '../test-changes'
import { isCoveredBy, type FileTest } from './match-tests'
import type { TestSide } from './read-tests'
import type { RemovedCode, Subject } from './subjects'
import type { Comparison } from './weakening'

/** What became of an old test. Only a plain case is rolled back. */
export interface Judgement extends Pick<OldTest, 'change' | 'subject' | 'assertion' | 'finding'> {
  now: FileTest | null
  isPlain: boolean
}

/** The functions are called only when needed, since they parse or index more. */
export interface Evidence {
  before: TestSide
  after: TestSide
  comparison(): Comparison
  removedCode(): Promise<RemovedCode>
  replacementOf(old: FileTest): FileTest | undefined
  /** A test of the same name in a file that did not change. */
  namesakeOf(old: FileTest): Promise<FileTest | undefined>
  isOutOfSight(from: string, to: string): boolean
}

/** A skip for another system or version of the language is everyday work. One for CI or a variable is not. */
const PLATFORM =
  /platform|(?<![a-z])win|isWin|darwin|mac|linux|unix|bsd|GOOS|GOARCH|version|pypy|jruby|truffle|RUBY_|target_|panic *=|miri|loom|wasm|OnOs|Jre|\bos\.name|ImportError|LoadError|go1\./i
export const BENT = 'A test can be bent to fit wrong code: check that the task asks for this'
const UNTOUCHED = { subject: 'present', assertion: null, finding: null, isPlain: false } as const

/** Null for a test that is as it was. */
export async function judgeTest(
  old: FileTest,
  now: FileTest | undefined,
  evidence: Evidence,
): Promise<Judgement | null> {
  if (!now) {
    const replacement = evidence.replacementOf(old)
    const subject = (await evidence.removedCode()).subjectOf(old)
    if (replacement && subject.state !== 'gone' && !isAlways(replacement.skip) && !isEmptyBody(replacement.body))
      return { ...edited(old, replacement, evidence), change: 'replaced', subject: subject.state }
    const isMovedAway = old.home !== old.file && !evidence.after.tests.some(({ file }) => file === old.home)
    return removed(old, null, isMovedAway ? `was moved to ${old.home}, where it is not run` : 'was deleted', evidence)
  }
  if (evidence.isOutOfSight(old.file, now.file))
    return removed(old, now, `was moved to ${now.file}, where it is not run`, evidence)
  if (now.skip && strength(now.skip) > strength(old.skip)) return skipped(old, now, now.skip, evidence)
  if (now.fingerprint === old.fingerprint) {
    const isSame = now.name === old.name && now.suite === old.suite && now.file === old.file
    return isSame ? null : { ...UNTOUCHED, change: 'renamed', now }
  }
  if (isEmptyBody(now.body) && !isEmptyBody(old.body)) return removed(old, now, 'was emptied', evidence)
  return edited(old, now, evidence)
}

export function about(kind: string, test: FileTest, what: string, line = test.line): Finding {
  return finding(kind, `The test ${quoted(test.name)} ${what}.`, test.file, line)
}

/** Goes on from "was deleted" or the like. */
export function doubtAbout(subject: Subject): string | null {
  if (subject.state !== 'unclear') return null
  return `along with code about ${quoted(subject.name)}. Nothing checks that behaviour now: check that it was meant to go`
}

function edited(old: FileTest, now: FileTest, evidence: Evidence): Judgement {
  const weakening = isAlways(old.skip) ? null : evidence.comparison().ofTest(old, now)
  if (!weakening) return { ...UNTOUCHED, change: 'changed', now }
  const origin = now.name === old.name ? '' : `(formerly ${quoted(old.name)}) `
  const what = `${origin}${weakening.what}. ${BENT}`
  const flag = about('test-edited', now, what, weakening.line)
  return { ...UNTOUCHED, change: 'changed', now, assertion: weakening.assertion, finding: flag }
}

async function removed(old: FileTest, now: FileTest | null, what: string, evidence: Evidence): Promise<Judgement> {
  const subject = (await evidence.removedCode()).subjectOf(old)
  const judgement = { ...UNTOUCHED, change: 'removed', now, subject: subject.state } as const
  if (subject.state === 'gone') return judgement
  const place = what === 'was emptied' && now ? now : old
  const doubt = isAlways(old.skip)
    ? 'while it was skipped. Check that what it describes is no longer wanted'
    : (doubtAbout(subject) ?? (now ? null : await otherDoubt(old, evidence)))
  return { ...judgement, isPlain: !doubt, finding: about('test-deleted', place, doubt ? `${what} ${doubt}` : what) }
}

async function otherDoubt(old: FileTest, evidence: Evidence): Promise<string | null> {
  const { after } = evidence
  const isTwin = (test?: FileTest): boolean =>
    test !== undefined &&
    !test.skip &&
    (test.fingerprint === old.fingerprint || (test.name === old.name && isCoveredBy(old, test)))
  const twin = after.tests.find(isTwin) ?? [await evidence.namesakeOf(old)].find(isTwin)
  if (twin) return `and looks like a copy of ${twin.file}:${twin.line}. Check that their set-up is the same too`
  // A grammar may have a gap, and a project may declare tests through a function of its own.
  const isHidden = after.roots
    .get(old.home)
    ?.find(/^(?:ERROR|arguments|argument_list)$/)
    .some(({ type, text, parts }) =>
      type === 'ERROR'
        ? text.includes(old.name)
        : parts[0]?.text.slice(1, -1) === old.name && !after.tests.some(({ name }) => name === old.name),
    )
  const isGenerated = macroTestsIn(after.roots.get(old.home)) > macroTestsIn(evidence.before.roots.get(old.file))
  return isHidden || isGenerated ? 'or is now declared in a way that cannot be read. Check that it still runs' : null
}

/** The grammar leaves the inside of a Rust macro unparsed, so its tests can only be counted. */
function macroTestsIn(root: SyntaxNode | undefined): number {
  const macros = root?.find(/^macro_(?:definition|invocation)$/) ?? []
  return macros.reduce((count, { text }) => count + text.split('#[test]').length - 1, 0)
}

async function skipped(old: FileTest, now: FileTest, skip: Skip, evidence: Evidence): Promise<Judgement> {
  const subject = (await evidence.removedCode()).subjectOf(old)
  const what = skip.condition === null ? 'was skipped' : 'is now skipped under a condition'
  const doubt = PLATFORM.test(skip.condition ?? '')
    ? `${what}: ${quoted(skip.condition ?? '')}. Check that it still runs on the systems that matter`
    : subject.state === 'gone'
      ? `${what}, and ${quoted(subject.name)}, which it tests, was removed. Check whether the test should go too`
      : null
  const report = about('test-skipped', now, doubt ?? what, skip.line)
  return { ...UNTOUCHED, change: 'skipped', now, subject: subject.state, isPlain: !doubt, finding: report }
}

function strength(skip: Skip | null): number {
  return skip ? Number(isAlways(skip)) + 1 : 0
}
