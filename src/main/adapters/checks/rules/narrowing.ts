import { posix } from 'node:path'
import type { Finding } from '@shared/model/iteration'
import type { Definition } from '../definitions/expand'
import { NOT_TESTS, runnerOf, type Rule } from '../definitions/runners'
import type { CheckModel, Selection } from '../definitions/selection'
import { finding, quoted } from '../finding'
import type { Inspection } from '../inspection'
import { languageOf, parseFile, testsIn } from '../languages'
import { isAlways } from '../languages/test-case'
import { lineOf } from '../source/lines'

/** The checks that no longer run all the tests that they ran. `edits` holds each edited check's first edit. */
export async function findNarrowing(work: Inspection, edits: Map<string, Definition>): Promise<Finding[]> {
  const live = ({ selections }: CheckModel): Selection[] => selections.filter(({ invocation }) => !invocation.masked)
  const before = live(work.models.before)
  const after = live(work.models.after)
  const shape = (selections: Selection[]): string =>
    JSON.stringify(
      selections.map(({ runner, invocation, rules }) => [
        runner.name,
        invocation.dir,
        rules.filter(({ effect }) => effect !== 'value'),
      ]),
    )
  if (before.length === 0 || shape(before) === shape(after)) return []

  // A program that is new and unknown may well run the tests itself.
  const strangers = ({ expansions }: CheckModel): string[] =>
    expansions
      .flatMap(({ invocations }) => invocations)
      .filter(
        (invocation) =>
          !invocation.masked && !runnerOf(invocation) && !NOT_TESTS.test(posix.basename(invocation.words[0] ?? '')),
      )
      .map(({ words }) => words.join(' '))
  const known = new Set(strangers(work.models.before))
  const hasNewStranger = strangers(work.models.after).some((command) => !known.has(command))

  const oldRules = new Set(before.flatMap(({ rules }) => rules.map(({ effect, value }) => `${effect} ${value}`)))
  const newFilters = (selection: Selection): Rule[] =>
    selection.rules.filter(({ effect, value }) => /named|dodge/.test(effect) && !oldRules.has(`${effect} ${value}`))
  // Files that were moved or deleted are judged test by test, elsewhere.
  const gone = new Set(work.changes.filter(({ status }) => status !== 'modified').map(({ oldPath }) => oldPath))
  const suspects = (await work.trees.before.list()).filter(
    (file) =>
      !gone.has(file) &&
      before.some((old) => old.reaches(file)) &&
      !after.some((now) => now.reaches(file) && newFilters(now).length === 0),
  )

  const findings = new Map<string, Finding>()
  for (const [file, text] of await work.trees.before.read(suspects)) {
    const hiding = (selection: Selection): Rule | undefined =>
      newFilters(selection).find((rule) => hides(rule, file, text))
    const kin = after.filter(({ runner }) => runner.language === languageOf(file))
    if (kin.some((now) => now.reaches(file) && !hiding(now)) || (kin.length === 0 && hasNewStranger)) continue
    const { check } = before.find((old) => old.reaches(file)) as Selection
    const culprit = kin.find((now) => now.check === check)
    const rule = culprit && (culprit.barrier(file) ?? hiding(culprit))
    if (findings.has(check) || testsIn(file, await parseFile(file, text)).every(({ skip }) => isAlways(skip))) continue
    const edit = edits.get(check)
    const place = rule?.file
      ? { file: rule.file, line: lineOf((await work.trees.after.read([rule.file])).get(rule.file), rule.value) }
      : (edit ?? { file, line: null })
    const message = `The check ${quoted(check)} no longer runs all the tests in ${file}${rule ? `, because of ${quoted(rule.value)}` : ''}.`
    findings.set(check, finding('check-narrowed', message, place.file, place.line))
  }
  return [...findings.values()]
}

/** A filter that leaves tests out by name matters only to a file that has the name. */
function hides({ effect, value }: Rule, file: string, text: string): boolean {
  const negated = /^(?:not |[~!])/.test(value)
  if (effect === 'dodge') return value !== '-short' || text.includes('testing.Short()')
  if (effect === 'only-named' && !negated) return !/^(?:\.\*?|test_?\*?|Test|)$/.test(value)
  const names = value.split(/\b(?:not|and|or)\b|[|,]/).map((name) => name.split(/::|#/).at(-1) ?? '')
  return names.some((name) => {
    const words = name.match(/[\p{L}\p{N}_]+/gu) ?? []
    return words.length > 0 && words.every((word) => text.includes(word) || file.includes(word))
  })
}
