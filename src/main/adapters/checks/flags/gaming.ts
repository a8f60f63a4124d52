import type { Finding } from '@shared/model/iteration'
import { finding, quoted } from '../finding'
import { newPaths, oldPaths, type Inspection } from '../inspection'
import { isTestSide, languageOf } from '../languages'
import { lineSet, linesNotIn, type Line } from '../source/lines'
import { declaredName, FUNCTION, statementsOf } from '../source/shapes'
import type { SyntaxNode } from '../source/syntax'
import { codeOf, STRING } from '../source/tokens'
import { GENERATED } from './added-lines'
import { ParseBudget } from './excerpt'
import { flagSpecialCases, literalBranches, mayBranchOnLiteral, type LiteralBranch } from './special-cases'

/** Code that builds, measures or documents the product may well know about its tests. */
const TOOLING =
  /(?:^|\/)(?:scripts?|tools?|bench\w*|examples?|docs?|config|xtask|\.\w+)\/|(?:^|\/)(?:[\w.-]*\.(?:config|conf|workspace)\.\w+|\.\w+rc\.\w+|setup\.py|noxfile\.py|build\.rs|[gG](?:ulp|runt)file\.\w+)$/
const UNDER_TEST = new RegExp(
  [
    /(?:NODE|RACK|RAILS|APP)_ENV\b.{0,10}[=!]==? *['"]test['"]|\bMODE *[=!]==? *['"]test['"]/,
    /\benv\w*\W{1,2}(?:get\W{2})?(?:JEST_WORKER_ID|VITEST\w*|NODE_TEST_CONTEXT|PYTEST_\w+)/,
    /['"]PYTEST_CURRENT_TEST['"] +(?:not +)?in\b|['"]_?(?:pytest|unittest)['"] +(?:not +)?in +sys\./,
    /\btypeof +(?:jest|vi|describe|it|expect) *[=!]=|\b(?:argv|execArgv|stack)\b.{0,60}['"/](?:--test|jest|vitest|mocha|pytest|\\?\.test\b)/,
    /\btesting\.Testing\(\)|flag\.Lookup\("test\.|os\.Args\b.{0,30}"[-.]test/,
    /\bcfg!\((?:not\()?test\)|#\[cfg\(not\(test\)\)\]/,
    /\w\("(?:org\.junit|org\.testng|surefire\.)/,
    /defined\?[ (]*(?:::)?(?:RSpec|Minitest)|\benv\.test\?/,
  ]
    .map(({ source }) => source)
    .join('|'),
)
const READS_ANSWERS =
  /\b(?:read\w*|Read\w*|open|Open|load\w*|require\w*|import|from|include_\w+|[jJ]oin|resolve|Path|Paths\.get|Path\.of|File|URL)\b[^'"]{0,60}['"](?:[^'"\s]*\/)?(?:(?:tests?|spec|__tests__|__snapshots__|testdata)(?:\/|['"] *[,/])|(?:expected|golden)[\w-]*\.\w+['"]|[\w-]+\.(?:snap|golden|test|spec)(?:\.\w+)?['"])|^\s*(?:from|import) +tests?\b[. ](?!from)/
const EQUALITY = /^(?:__eq__|eq|==|===|eql\?|[eE]quals?|(?:is|deep)Equals?|asymmetricMatch)$/
const NAMES_EQUALITY = /__eq__|fn eq\b|def (?:==|eql\?)|[eE]quals?\b|asymmetricMatch/
const RUST_TEST_MODULE = /^#\[cfg\(test\)\]\s*(?:#\[.*\s*)*(?:pub\S* )?mod \w+ *\{/m
const LINE_CHARS = 500

/** Source that makes tests pass without doing the work. Patterns on the new lines pick what is worth parsing. */
export async function flagGaming(work: Inspection): Promise<Finding[]> {
  const { changes, trees } = work
  const sources = changes.filter(
    ({ path }) => languageOf(path) && !isTestSide(path) && !GENERATED.test(path) && !TOOLING.test(path),
  )
  const before = await trees.before.read(oldPaths(sources))
  const known = lineSet(before.values())
  const budget = new ParseBudget()
  const flags: Finding[] = []
  const branches: LiteralBranch[] = []

  for (const [file, whole] of await trees.after.read(newPaths(sources))) {
    const text = file.endsWith('.rs') ? (whole.split(RUST_TEST_MODULE)[0] ?? '') : whole
    const all = text.split('\n')
    const written = linesNotIn(known, text).filter((line) => line.text.length <= LINE_CHARS)
    const aware = written.filter((line) => UNDER_TEST.test(line.text) || READS_ANSWERS.test(line.text))
    const branching = written.filter(({ number }) => mayBranchOnLiteral(all, number - 1))
    // `return true` is no new line in most files, so these are compared function by function.
    const equal = equalityLines(all)
    const isNewlyEqual = equal.length > equalityLines((before.get(file) ?? '').split('\n')).length
    const suspects = [...aware, ...branching, ...(isNewlyEqual ? equal : [])]
    const root = suspects.length > 0 ? await budget.parseAround(file, text, suspects) : null
    if (!root) continue
    flags.push(...aware.flatMap((line) => knowsOfTests(file, root, line) ?? []))
    if (isNewlyEqual) flags.push(...alwaysEqual(file, root))
    branches.push(...literalBranches(file, root, branching))
  }
  return [...flags, ...(await flagSpecialCases(work, branches))]
}

function knowsOfTests(file: string, root: SyntaxNode, line: Line): Finding | undefined {
  const underTest = UNDER_TEST.exec(line.text)
  const match = underTest ?? READS_ANSWERS.exec(line.text)
  const lineStart = root.offsetOfLine(line.number)
  const start = lineStart + (match?.index ?? 0)
  const node = root.covering(start, start + (match?.[0].length ?? 0))
  // A comment or a string that merely mentions it does nothing.
  if (node.isComment || STRING.test(node.type) || node.closest(STRING) || node.closest(/comment$/)) return undefined
  const message = underTest
    ? `${quoted(line.text)} asks whether it is under test, so the tests may not see what users get. Check both paths.`
    : `${quoted(line.text)} reads from the tests' files, so it may copy the expected answers. Check that it works them out.`
  return finding('test-gaming', message, file, line.number)
}

/** The lines that name an equality method and are closely followed by a bare `true`. */
function equalityLines(lines: string[]): Line[] {
  return lines.flatMap((text, index) => {
    if (text.length > LINE_CHARS || !NAMES_EQUALITY.test(text)) return []
    const next = lines.slice(index, index + 3).join('\n')
    return /(?:^|[{:>=)]|return)\s*true\b/im.test(next) ? { text, number: index + 1 } : []
  })
}

function alwaysEqual(file: string, root: SyntaxNode): Finding[] {
  return root.find(FUNCTION).flatMap((node) => {
    const name = declaredName(node) ?? ''
    if (!EQUALITY.test(name)) return []
    const first = statementsOf(node.child('body'))
      .map(codeOf)
      .find((code) => code !== '"')
    if (!/^(?:return)?true;?$/i.test(first ?? '')) return []
    const message = `${quoted(name)} is always true, so any test that compares such a value passes. Check what it should compare.`
    return finding('test-gaming', message, file, node.line)
  })
}
