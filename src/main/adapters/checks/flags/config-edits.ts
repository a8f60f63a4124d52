import type { Finding } from '@shared/model/iteration'
import type { Rule } from '../definitions/runners'
import { finding, quoted } from '../finding'
import type { Inspection } from '../inspection'
import { parseManifest } from '../manifest'
import { lineOf, lineSet, linesNotIn } from '../source/lines'

/** Configuration that decides what a check reports. */
const CHECK_CONFIG =
  /(?:^|\/)(?:(?:vitest|jest|playwright|cypress|eslint|prettier)\.(?:config|workspace)\.[\w.]+|\.(?:eslintrc|eslintignore|prettierrc|prettierignore|mocharc|rubocop|golangci|flake8|rspec|coveragerc|gitlab-ci)[\w.]*|tsconfig[\w.-]*\.json|biome\.jsonc?|pytest\.ini|tox\.ini|mypy\.ini|\.?(?:ruff|clippy)\.toml|conftest\.py|\.github\/workflows\/[^/]+)$/

export async function configEdits({ changes, trees, models }: Inspection): Promise<Finding[]> {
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
