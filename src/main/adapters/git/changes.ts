import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { readFiles } from './blobs'
import { treeOrEmpty, type Git } from './git'
import { objectsOf, type Objects } from './objects'
import type { FileChange, RepoLocation } from './types'

const STATUS: Record<string, FileChange['status']> = { A: 'added', D: 'deleted', R: 'renamed' }

export const PLAIN_DIFF = ['--no-ext-diff', '--no-textconv', '--ignore-submodules=none', '--no-color']

export async function listChanges(
  git: Git,
  location: RepoLocation,
  from: string | null,
  to: string | null,
): Promise<FileChange[]> {
  if (from === to) return []
  const trees = await Promise.all([treeOrEmpty(git, from), treeOrEmpty(git, to)])
  const format = ['-r', '-z', '-M', '-l2000', '--raw', '--numstat']
  const changes = parseChanges(await git.fields(['diff-tree', ...format, ...PLAIN_DIFF, '--end-of-options', ...trees]))
  // The one source of attributes that no setting turns off.
  if (existsSync(join(location.commonGitDir, 'info', 'attributes')))
    await unmaskText(objectsOf(location), trees, changes)
  return changes
}

/** The raw records come first, then the counts in the same order. */
function parseChanges(fields: string[]): FileChange[] {
  const changes: FileChange[] = []
  let at = 0
  const next = (): string => fields[at++] ?? ''
  while (fields[at]?.startsWith(':')) {
    const status = STATUS[next().split(' ')[4]?.[0] ?? ''] ?? 'modified'
    const oldPath = next()
    const path = status === 'renamed' ? next() : oldPath
    changes.push({ status, path, oldPath, binary: false, linesAdded: 0, linesRemoved: 0 })
  }
  for (const change of changes) {
    const [added, removed] = next().split('\t')
    if (change.status === 'renamed') at += 2
    if (added === '-') change.binary = true
    else Object.assign(change, { linesAdded: Number(added), linesRemoved: Number(removed) })
  }
  return changes
}

/** A file that an attribute calls binary is still text to the integrity rules. */
async function unmaskText(objects: Objects, [from, to]: [string, string], changes: FileChange[]): Promise<void> {
  const masked = changes.filter((change) => change.binary)
  const paths = masked.flatMap((change) => [change.oldPath, change.path])
  const [before, after] = await Promise.all([readFiles(objects, from, paths), readFiles(objects, to, paths)])
  for (const change of masked) {
    const wasText = change.status === 'added' || before.has(change.oldPath)
    const isText = change.status === 'deleted' || after.has(change.path)
    change.binary = !(wasText && isText)
  }
}
