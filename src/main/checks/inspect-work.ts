import { posix } from 'node:path'
import picomatch from 'picomatch'
import type { Finding } from '@shared/model/iteration'
import type { FileChange } from '../git/types'
import { modelChecks } from './definitions/selection'
import { finding, type Findings } from './finding'
import { flagFiles } from './flags/added-files'
import { flagAddedLines } from './flags/added-lines'
import { flagDependencies } from './flags/dependencies'
import { inspectChecks } from './inspect-checks'
import { inspectTests, type NewTest } from './inspect-tests'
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
  const touched = protectedChanges(work)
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

/** As in a .gitignore: a name without a slash matches at any depth, a folder covers its contents, `!` makes an exception. */
function protectedChanges({ changes, protect, prefix }: Work): Finding[] {
  const rules = protect
    .map((line) => line.trim().replaceAll('\\', '/'))
    .filter((line) => !/^(?:#|!?$)/.test(line))
    .map((line) => {
      const path = line.replace(/^!/, '').replace(/\/$/, '')
      const glob = path.includes('/')
        ? posix.join(prefix, path).replace(/^\//, '')
        : posix.join(prefix, path === '.' ? '' : '**', path)
      const literal = posix.join(prefix, path)
      const matches = picomatch([glob, `${glob}/**`], { dot: true })
      return {
        protects: !line.startsWith('!'),
        covers: (file: string) => matches(file) || `${file}/`.startsWith(`${literal}/`),
      }
    })
  const isProtected = (file: string): boolean => rules.findLast(({ covers }) => covers(file))?.protects ?? false
  return changes.flatMap(({ status, path, oldPath }) => {
    const file = [oldPath, path].find(isProtected)
    return file
      ? finding('protected-path', `${file} is protected, and was ${status === 'modified' ? 'changed' : status}.`, file)
      : []
  })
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
