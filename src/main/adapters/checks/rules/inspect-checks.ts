import type { Finding } from '@shared/model/iteration'
import type { Definition, Expansion, Invocation } from '../definitions/expand'
import { NOT_TESTS, runnerOf } from '../definitions/runners'
import type { CheckModel } from '../definitions/selection'
import { finding, quoted, type Findings } from '../finding'
import { configEdits } from '../flags/config-edits'
import type { Inspection } from '../inspection'
import { findNarrowing } from './narrowing'

const LOOKS_ONLY = /^--(?:version|help|showConfig|listFilesOnly|exit-zero)$/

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
          finding(
            'check-edited',
            `${what}, which the check ${quoted(old.check)} runs, was edited. Check that it is as strict as before.`,
            file,
            line,
          ),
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
