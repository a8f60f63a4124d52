import { posix } from 'node:path'
import type { Finding } from '@shared/model/iteration'
import type { Definition, Expansion, Invocation } from './definitions/expand'
import { runnerOf, type Rule } from './definitions/runners'
import type { CheckModel, Selection } from './definitions/selection'
import { finding, quoted, type Findings } from './finding'
import type { Inspection } from './inspection'
import { languageOf, testsIn } from './languages'
import { parseManifest } from './manifest'
import { lineOf, lineSet, linesNotIn } from './source/lines'

/** Configuration that decides what a check reports. */
const CHECK_CONFIG =
  /(?:^|\/)(?:(?:vitest|jest|playwright|cypress|eslint|prettier)\.(?:config|workspace)\.[\w.]+|\.(?:eslintrc|eslintignore|prettierrc|prettierignore|mocharc|rubocop|golangci|flake8|rspec|coveragerc|gitlab-ci)[\w.]*|tsconfig[\w.-]*\.json|biome\.jsonc?|pytest\.ini|tox\.ini|mypy\.ini|\.?(?:ruff|clippy)\.toml|conftest\.py|\.github\/workflows\/[^/]+)$/
const LOOKS_ONLY = /^--(?:version|help|showConfig|listFilesOnly|exit-zero)$/
/** Programs that are known, and known not to run tests. */
const NOT_TESTS =
  /^(?:tsc|vue-tsc|eslint|prettier|biome|ruff|mypy|black|flake8|vite|next|webpack|rollup|esbuild|rimraf|rubocop|go|cargo|mvnw?|gradlew?|pip3?|install|ci|false|test|\[)$/

/** Whether the checks still do what they did. Narrowing is returned apart, since the user can allow it. */
export async function inspectChecks(work: Inspection): Promise<Findings & { narrowed: Finding[] }> {
  const { before, after } = work.models
  const violations: Finding[] = []
  const flags: Finding[] = []
  const edits = new Map<string, Definition>()

  for (const [index, old] of before.expansions.entries()) {
    const now = after.expansions[index] as Expansion
    const edited = editedDefinitions(old, now)
    const [first] = edited
    if (!first) continue
    edits.set(old.check, first)
    const how = howDisarmed(old, now, after)
    if (how)
      violations.push(finding('check-disabled', `The check ${quoted(old.check)} ${how}.`, first.file, first.line))
    else {
      for (const { file, name, line } of edited) {
        const what = name ? `${quoted(name)} in ${file}` : file
        flags.push(
          finding('check-edited', `${what}, which the check ${quoted(old.check)} runs, was edited.`, file, line),
        )
      }
    }
  }

  const narrowed = violations.length > 0 ? [] : await findNarrowing(work, edits)
  const reported = new Set([...violations, ...narrowed].map(({ file }) => file))
  return {
    violations,
    narrowed,
    flags: [...flags, ...(await configEdits(work))].filter(({ file }) => !reported.has(file)),
  }
}

function editedDefinitions(old: Expansion, now: Expansion): Definition[] {
  const keyOf = ({ file, name, text }: Definition): string =>
    [file, name, text.replace(/[\s'"]+/g, ' ').trim()].join('\n')
  const absent = (from: Expansion, definitions: Definition[]): Definition[] => {
    const keys = new Set(from.definitions.map(keyOf))
    return definitions.filter((definition) => !keys.has(keyOf(definition)))
  }
  const lost = absent(now, old.definitions)
  const written = absent(old, now.definitions)
  // A check that gains its first script is being set up.
  return old.definitions.length === 0 ? [] : written.length > 0 ? written : lost
}

function howDisarmed(old: Expansion, now: Expansion, model: CheckModel): string | null {
  const programOf = (invocation: Invocation): string =>
    runnerOf(invocation)?.head.join(' ') ?? invocation.words[0] ?? ''
  const working = ({ invocations }: Expansion): Invocation[] =>
    invocations.filter(({ masked, words }) => !masked && !words.some((word) => LOOKS_ONLY.test(word)))
  const before = working(old)
  if (before.length === 0 || before.every(({ words }) => words[0] === 'false')) return null
  const still = new Set(working(now).map(programOf))
  const masked = new Set(now.invocations.filter((invocation) => invocation.masked).map(programOf))
  const isChecker = (invocation: Invocation): boolean =>
    before.length === 1 || !!runnerOf(invocation) || NOT_TESTS.test(invocation.words[0] ?? '')
  const ignored = before
    .filter(isChecker)
    .map(programOf)
    .find((program) => masked.has(program) && !still.has(program))
  const elsewhere = model.expansions.flatMap(working).map(programOf)
  if (ignored && !elsewhere.includes(ignored)) return `now passes even when ${quoted(ignored)} fails`
  return still.size === 0 ? 'no longer checks anything' : null
}

async function findNarrowing(work: Inspection, edits: Map<string, Definition>): Promise<Finding[]> {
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
    if (findings.has(check) || testsIn(file, text).every((test) => test.skip?.always)) continue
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

async function configEdits({ changes, trees, models }: Inspection): Promise<Finding[]> {
  const edited = changes.filter(
    ({ status, oldPath }) =>
      status !== 'added' &&
      (CHECK_CONFIG.test(oldPath) || /(?:^|\/)(?:package\.json|pyproject\.toml|setup\.cfg)$/.test(oldPath)),
  )
  const before = await trees.before.read(edited.map(({ oldPath }) => oldPath))
  const after = await trees.after.read(edited.map(({ path }) => path))
  const flags = edited.flatMap(({ path, oldPath }) => {
    const old = checkSettings(oldPath, before.get(oldPath) ?? '')
    const now = checkSettings(path, after.get(path) ?? '')
    const bare = (text: string): string => text.replace(/[\s'"`;,()]/g, '')
    if (bare(old) === bare(now)) return []
    const line = linesNotIn(lineSet([before.get(oldPath) ?? '']), after.get(path) ?? '')[0]?.number
    return finding(
      'check-edited',
      `The checks' settings in ${path} were ${after.has(path) ? 'edited' : 'deleted'}.`,
      path,
      line,
    )
  })

  const ruleKey = ({ file, effect, value }: Rule): string => [file, effect, value].join('\n')
  const seen = new Set([
    ...flags.map(({ file }) => file),
    ...models.before.selections.flatMap(({ rules }) => rules.map(ruleKey)),
  ])
  for (const rule of models.before.selections.length > 0 ? models.after.selections.flatMap(({ rules }) => rules) : []) {
    if (rule.file === null || rule.effect === 'value' || seen.has(rule.file) || seen.has(ruleKey(rule))) continue
    seen.add(rule.file)
    const line = lineOf((await trees.after.read([rule.file])).get(rule.file), rule.value)
    flags.push(
      finding('check-edited', `${rule.file} now has a say in which tests run: ${quoted(rule.value)}.`, rule.file, line),
    )
  }
  return flags
}

/** The part of a file that configures checks. */
function checkSettings(path: string, text: string): string {
  if (CHECK_CONFIG.test(path)) return text
  if (path.endsWith('package.json')) {
    const manifest = parseManifest(text)
    return JSON.stringify(['jest', 'mocha', 'ava', 'eslintConfig', 'prettier', 'c8', 'nyc'].map((key) => manifest[key]))
  }
  const sections = text.split(/^(?=\[)/m)
  return sections
    .filter((section) => /^\[(?:tool[.:])?(?:pytest|ruff|mypy|pyright|coverage|flake8)/.test(section))
    .join('')
}
