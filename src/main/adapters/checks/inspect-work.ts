import type { Finding } from '@shared/model/iteration'
import { modelChecks } from './definitions/selection'
import type { Findings } from './finding'
import { flagFiles } from './flags/added-files'
import { flagAddedLines } from './flags/added-lines'
import { flagDependencies } from './flags/dependencies'
import { flagGaming } from './flags/gaming'
import { flagSnapshots } from './flags/snapshots'
import { inspectChecks } from './rules/inspect-checks'
import { inspectTests, type NewTest } from './rules/inspect-tests'
import { protectedChanges } from './rules/protected-paths'
import { testFilesAmong } from './rules/test-files'
import type { TestChanges } from './test-changes'
import { openTrees, type FileChange, type TreeReader } from './tree-files'

/** Of each kind. More would bury the rest, in the review and in the next prompt. */
const MAX_FINDINGS = 25
const SUSPICIONS = new Set(['test-deleted', 'test-skipped', 'test-edited', 'check-narrowed'])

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

export interface WorkInspection extends Findings {
  newTests: NewTest[]
  /** Absent when the iteration changed no test, and nothing that tests lean on. */
  testChanges?: TestChanges
}

export async function inspectWork(work: Work): Promise<WorkInspection> {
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
  const files = await testFilesAmong(inspection, tests.testFiles)
  const allowable = [...tests.violations, ...checks.narrowed]
  const flags = capped([
    ...(work.allowTestChanges ? allowable.map(asAllowed) : []),
    ...tests.flags,
    ...(await flagSnapshots(inspection, files)),
    ...checks.flags,
    ...(await flagGaming(inspection)),
    ...(await flagAddedLines(inspection)),
    ...(await flagDependencies(inspection)),
    ...flagFiles(changes, work.prefix),
  ])
  const violations = capped([...(work.allowTestChanges ? [] : allowable), ...checks.violations, ...touched])
  const found = { violations, flags, newTests: tests.newTests }

  const settings = new Set(files.filter(({ role }) => role === 'config' || role === 'setup').map(({ path }) => path))
  const suspicions = [...violations, ...flags].filter(
    ({ kind, file }) => SUSPICIONS.has(kind) || (kind === 'check-edited' && settings.has(file ?? '')),
  )
  if (files.length === 0 && suspicions.length === 0) return found
  return { ...found, testChanges: { files, oldTests: tests.oldTests, suspicions } }
}

/** Changes the finding itself, since an old test refers to it. */
function asAllowed(entry: Finding): Finding {
  entry.message += ' Test changes were allowed: check that this one was meant.'
  return entry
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
