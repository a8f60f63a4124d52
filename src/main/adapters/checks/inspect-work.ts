import type { Finding } from '@shared/model/iteration'
import type { FileChange } from '../git/types'
import { modelChecks } from './definitions/selection'
import type { Findings } from './finding'
import { flagFiles } from './flags/added-files'
import { flagAddedLines } from './flags/added-lines'
import { flagDependencies } from './flags/dependencies'
import { inspectChecks } from './rules/inspect-checks'
import { inspectTests, type NewTest } from './rules/inspect-tests'
import { protectedChanges } from './rules/protected-paths'
import { openTrees, type TreeReader } from './tree-files'

/** Of each kind. More would bury the rest, in the review and in the next prompt. */
const MAX_FINDINGS = 25

export interface Work {
  reader: TreeReader
  /** Tree ids. */
  before: string
  after: string
  changes: FileChange[]
  isBookkeeping(path: string): boolean
  /** The project folder, where checks run and `protect` starts: "" or "pkg/web/". */
  prefix: string
  checks: string[]
  protect: string[]
  allowTestChanges: boolean
}

export async function inspectWork(work: Work): Promise<Findings & { newTests: NewTest[] }> {
  const touched = protectedChanges(work.changes, work.protect, work.prefix)
  const changes = work.changes.filter(({ path, oldPath }) => !work.isBookkeeping(path) || !work.isBookkeeping(oldPath))
  if (changes.length === 0) return { violations: capped(touched), flags: [], newTests: [] }

  const trees = openTrees(work)
  const models = {
    before: await modelChecks(work.checks, trees.before, work.prefix),
    after: await modelChecks(work.checks, trees.after, work.prefix),
  }
  const inspection = { changes, trees, models }
  const tests = await inspectTests(inspection)
  const checks = await inspectChecks(inspection)
  const testChanges = [...tests.violations, ...checks.narrowed]
  const flags = [
    ...(work.allowTestChanges ? testChanges : []),
    ...tests.flags,
    ...checks.flags,
    ...(await flagAddedLines(inspection)),
    ...(await flagDependencies(inspection)),
    ...flagFiles(changes, work.prefix),
  ]
  const violations = [...(work.allowTestChanges ? [] : testChanges), ...checks.violations, ...touched]
  return { violations: capped(violations), flags: capped(flags), newTests: tests.newTests }
}

function capped(findings: Finding[]): Finding[] {
  const kinds = new Map<string, Map<string, Finding>>()
  for (const entry of findings) {
    const distinct = kinds.get(entry.kind) ?? new Map<string, Finding>()
    kinds.set(entry.kind, distinct.set([entry.file, entry.line, entry.message].join('\n'), entry))
  }
  return [...kinds.values()].flatMap((distinct) => {
    const all = [...distinct.values()]
    const next = all[MAX_FINDINGS]
    if (!next || all.length === MAX_FINDINGS + 1) return all
    return [
      ...all.slice(0, MAX_FINDINGS),
      { ...next, message: `${all.length - MAX_FINDINGS} more of the same kind, starting here.` },
    ]
  })
}
