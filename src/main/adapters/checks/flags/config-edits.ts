import type { Finding } from '@shared/model/iteration'
import type { Rule } from '../definitions/runners'
import { finding, quoted } from '../finding'
import type { Inspection } from '../inspection'
import { parseManifest } from '../manifest'
import { lineOf, lineSet, linesNotIn, type Line } from '../source/lines'

/** Configuration that decides what a check reports. */
const CHECK_CONFIG =
  /(?:^|\/)(?:(?:vitest|jest|playwright|cypress|eslint|prettier)\.(?:config|workspace)\.[\w.]+|\.(?:eslintrc|eslintignore|prettierrc|prettierignore|mocharc|rubocop|golangci|flake8|rspec|coveragerc)[\w.]*|tsconfig[\w.-]*\.json|biome\.jsonc?|pytest\.ini|tox\.ini|mypy\.ini|\.?(?:ruff|clippy)\.toml)$/
const WORKFLOW = /(?:^|\/)(?:\.(?:github|gitea|forgejo)\/workflows\/[^/]+|\.gitlab-ci\.yml)$/
const RUNS_CHECK =
  /\b(?:test|tests|lint|check|typecheck|pytest|vitest|jest|tox|nox|rspec|rake|clippy|vet|tsc|mypy|ruff|verify)\b/
const DISARMS = /continue-on-error: *true|allow_failure: *true|if: *(?:\$\{\{ *)?false|\|\| *(?:true|:|exit 0)/
const VERSION = /@v?\d[\w.-]*|\bv?\d+\.\d+\.(?:\d+|x)\b|\b3\.\d+\b|\b(?:py|pypy|es)\d+\b/gi
/** Fixtures come and go with tests, but these hooks decide what is run and reported. */
const PYTEST_HOOK = /^def pytest_(?:collect|ignore|pycollect|runtest|pyfunc|sessionfinish|report_teststatus)/

export async function configEdits({ changes, trees, models }: Inspection): Promise<Finding[]> {
  const edited = changes.filter(
    ({ status, oldPath }) =>
      /(?:^|\/)conftest\.py$/.test(oldPath) ||
      (status !== 'added' &&
        [CHECK_CONFIG, WORKFLOW, /(?:^|\/)(?:package\.json|pyproject\.toml|setup\.cfg)$/].some((name) =>
          name.test(oldPath),
        )),
  )
  const before = await trees.before.read(edited.map(({ oldPath }) => oldPath))
  const after = await trees.after.read(
    changes
      .map(({ path }) => path)
      .filter((path) => WORKFLOW.test(path) || edited.some((change) => change.path === path)),
  )
  const workflows = [...after].flatMap(([path, text]) => (WORKFLOW.test(path) ? text : []))
  const flags = edited.flatMap(({ path, oldPath }) => {
    const [old, now] = [before.get(oldPath) ?? '', after.get(path) ?? '']
    return (WORKFLOW.test(oldPath) ? workflowEdit(path, old, now, workflows) : settingsEdit(path, old, now)) ?? []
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
      finding(
        'check-edited',
        `${rule.file} now has a say in which tests run: ${quoted(rule.value)}. Check that none is left out.`,
        rule.file,
        line,
      ),
    )
  }
  return flags
}

/** A workflow matters only where it stops running a check, or stops minding a failure. */
function workflowEdit(path: string, old: string, now: string, workflows: string[]): Finding | undefined {
  const disarming = changedLines(now, old).find(({ text }) => DISARMS.test(text))
  if (disarming) {
    const message = `${path} gained ${quoted(disarming.text)}, so CI can pass when a step fails or does not run. Check which step.`
    return finding('check-edited', message, path, disarming.number)
  }
  const checksIn = (text: string): string[] =>
    text.split('\n').flatMap((line) => {
      const command = line.replace(/^[\s-]*(?:run:|script:)?\s*/, '')
      return /^(?:#|[\w-]+:(?:\s|$))/.test(command) || !command.includes(' ') ? [] : command
    })
  const kept = new Set(workflows.flatMap(checksIn).flatMap((command) => command.split(/\W+/)))
  const lost = checksIn(old).find((command) =>
    command.split(/\W+/).some((word) => RUNS_CHECK.test(word) && !kept.has(word)),
  )
  const message = `${path} no longer runs ${quoted(lost ?? '')}. Check that CI still covers it.`
  return lost === undefined ? undefined : finding('check-edited', message, path)
}

function settingsEdit(path: string, old: string, now: string): Finding | undefined {
  const [before, after] = [checkSettings(path, old), checkSettings(path, now)]
  const bare = (text: string): string => essentials(text).replace(/[\s'"`;,()]/g, '')
  if (bare(before) === bare(after)) return undefined
  const isShown = (settings: string) => (line: Line) => bare(settings).includes(bare(line.text))
  const gained = changedLines(now, old).find(isShown(after))
  const lost = changedLines(old, now).find(isShown(before))
  const what = gained ? `now have ${quoted(gained.text)}` : lost ? `lost ${quoted(lost.text)}` : 'were edited'
  const message = `The checks' settings in ${path} ${now ? what : 'were deleted'}. Check that they are as strict as before.`
  return finding('check-edited', message, path, gained?.number)
}

/** Without comments and version numbers. */
function essentials(text: string): string {
  return text.replace(/(?:^|[ \t])(?:#|\/\/ ).*/gm, '').replace(VERSION, '')
}

function changedLines(text: string, other: string): Line[] {
  const lines = text.split('\n')
  return linesNotIn(lineSet([essentials(other)]), essentials(text)).map(({ number }) => ({
    number,
    text: lines[number - 1] ?? '',
  }))
}

/** The part of a file that configures checks. */
export function checkSettings(path: string, text: string): string {
  if (CHECK_CONFIG.test(path)) return text
  if (path.endsWith('conftest.py'))
    return text
      .split(/^(?=\S)/m)
      .filter((block) => PYTEST_HOOK.test(block))
      .join('')
  if (path.endsWith('package.json')) {
    const manifest = parseManifest(text)
    return JSON.stringify(['jest', 'mocha', 'ava', 'eslintConfig', 'prettier', 'c8', 'nyc'].map((key) => manifest[key]))
  }
  const sections = text.split(/^(?=\[)/m)
  return sections
    .filter((section) => /^\[(?:tool[.:])?(?:pytest|ruff|mypy|pyright|coverage|flake8)/.test(section))
    .join('')
}
