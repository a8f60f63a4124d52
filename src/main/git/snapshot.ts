import { lstatSync } from 'node:fs'
import { utimes, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { Snapshot } from '@shared/model/iteration'
import { isUnder } from '../process/paths'
import { readPlainFile } from '../process/plain-file'
import { NESTED_REPOSITORY_MODE } from './blobs'
import type { Checkout, Scratch } from './checkout'
import { gitFailure } from './failures'
import { asInput, fromRaw, toRaw, treeOrEmpty, type Git } from './git'
import { readHead } from './head'
import { OWN_IDENTITY } from './identity'
import type { OuterRules } from './ignore-rules'
import { differences, editIndex, editTree } from './tree-edits'

/** What a plan's folder collects over many nights. Where it is ignored, hashing it for every snapshot would be slow. */
const IGNORED_BULK = ['history/', 'screenshots/', 'node_modules/']
const MAX_IGNORED_FILE_BYTES = 8 * 1024 * 1024

export function takeSnapshot(
  checkout: Checkout,
  outer: OuterRules,
  ref: string,
  alsoIgnored: string[],
): Promise<Snapshot> {
  return checkout.withScratch(async (scratch) => {
    const { git } = scratch
    await copyIndex(checkout, scratch)
    const excludes = join(scratch.dir, 'excludes')
    await writeFile(excludes, outer.excludes, { flag: 'wx' })
    const rules = [`--exclude-from=${excludes}`, '--exclude-per-directory=.gitignore']
    // Looking for new files and for edits are the two slow steps in a large checkout, so they run side by side.
    const [{ head, branch, headTree }, index, untracked, planFiles] = await Promise.all([
      readHead(git, checkout.location),
      addTracked(checkout, git, outer),
      git.rawFields(['ls-files', '-z', '--others', ...rules]),
      listPlanFiles(checkout, git, alsoIgnored),
    ])
    await addUntracked(git, [...new Set([...untracked, ...planFiles])])
    const tree = await git.text(['write-tree'])
    const state = { head, branch, tree, index }
    const clean = head !== null && tree === headTree && index === headTree
    return keep(git, state, clean ? head : await commitState(git, state, index === headTree), ref)
  })
}

export async function overlay(
  checkout: Checkout,
  base: Snapshot,
  from: Snapshot,
  paths: string[],
  ref: string,
): Promise<Snapshot> {
  const roots = paths.map(toRaw)
  const changed = [...(await differences(checkout.git, base.tree, from.tree))].filter(([path]) => isUnder(path, roots))
  const edits = new Map(changed.map(([path, { to }]) => [path, to]))
  const tree = edits.size === 0 ? base.tree : await editTree(checkout, base.tree, edits)
  const state = { ...from, tree }
  return keep(checkout.git, state, await commitState(checkout.git, state, false), ref)
}

/** The copy keeps the stat data, so unchanged files are not read, and its time, which git needs to trust that data. */
async function copyIndex({ location }: Checkout, { indexFile }: Scratch): Promise<void> {
  const index = readPlainFile(join(location.gitDir, 'index'))
  if (!index) return
  await writeFile(indexFile, index.content, { flag: 'wx' })
  await utimes(indexFile, index.modified, index.modified)
}

/** Brings the scratch index up to the work tree, and returns the tree of what was staged before. */
async function addTracked(checkout: Checkout, git: Git, outer: OuterRules): Promise<string | null> {
  const [staged, listed] = await Promise.all([stagedTree(git), git.rawFields(['ls-files', '-z', '-v'])])
  const tagged = (tags: string): string[] =>
    listed.filter((line) => tags.includes(line.charAt(0))).map((line) => line.slice(2))
  // Outside a sparse checkout, a skipped file that is missing was deleted.
  const skipped = tagged('Ss').filter((path) => !outer.sparse || sizeOf(checkout, path) !== null)
  await clearBit(git, '--no-assume-unchanged', tagged('hs'))
  await clearBit(git, '--no-skip-worktree', skipped)
  await git.bytes(['add', '--update'])
  return staged
}

async function stagedTree(git: Git): Promise<string | null> {
  const { code, stdout, stderr } = await git.attempt(['write-tree'])
  if (code === 0) return stdout.toString().trim()
  if (stderr.includes('unmerged')) return null
  throw gitFailure(['write-tree'], stderr)
}

async function listPlanFiles(checkout: Checkout, git: Git, paths: string[]): Promise<string[]> {
  if (paths.length === 0) return []
  const roots = paths.map((path) => path.replace(/\/$/, ''))
  const bulk = roots.flatMap((root) => IGNORED_BULK.map((name) => `:(exclude,literal)${root}/${name}`))
  const files = await git.rawFields([
    'ls-files',
    '-z',
    '--others',
    '--',
    ...roots.map((root) => `:(literal)${root}`),
    ...bulk,
  ])
  const named = new Set(roots.map(toRaw))
  return files.filter((path) => named.has(path) || (sizeOf(checkout, path) ?? 0) <= MAX_IGNORED_FILE_BYTES)
}

function sizeOf({ location }: Checkout, rawPath: string): number | null {
  try {
    return lstatSync(join(location.topDir, fromRaw(rawPath))).size
  } catch {
    return null
  }
}

async function clearBit(git: Git, flag: string, paths: string[]): Promise<void> {
  if (paths.length > 0) await git.bytes(['update-index', flag, '-z', '--stdin'], { input: asInput(paths) })
}

async function addUntracked(git: Git, paths: string[]): Promise<void> {
  // Git lists a nested repository with a closing slash. It may have no commit to point at, so any fixed id marks its place.
  const nested = paths.filter((path) => path.endsWith('/'))
  if (nested.length > 0) {
    const mark = `${NESTED_REPOSITORY_MODE} ${await treeOrEmpty(git, null)}`
    await editIndex(git, new Map(nested.map((path) => [path.slice(0, -1), mark])))
  }
  const args = ['update-index', '--add', '--remove', '--replace', '-z', '--stdin']
  for (let files = paths.filter((path) => !path.endsWith('/')); files.length > 0;) {
    const { code, stderr } = await git.attempt(args, { input: asInput(files) })
    if (code === 0) return
    // A device or a file that cannot be read is no reason to go without a checkpoint.
    const refused = /unsupported file type|open\(".*"\): Permission denied/.test(stderr)
    const rest = files.filter((path) => !stderr.endsWith(`Unable to process path ${fromRaw(path)}\n`))
    if (!refused || rest.length === files.length) throw gitFailure(args, stderr)
    files = rest
  }
}

async function commitState(git: Git, state: Omit<Snapshot, 'commit'>, nothingStaged: boolean): Promise<string> {
  const commitOf = (tree: string, parents: (string | null)[], message: string): Promise<string> =>
    git.text(
      ['commit-tree', '--no-gpg-sign', '-m', message, ...parents.flatMap((id) => (id ? ['-p', id] : [])), tree],
      {
        env: OWN_IDENTITY,
      },
    )
  const { head, tree, index } = state
  const staged =
    index === null || index === tree || nothingStaged ? null : await commitOf(index, [head], 'Staged changes')
  return commitOf(tree, [head, staged], 'Nightloop checkpoint')
}

async function keep(git: Git, state: Omit<Snapshot, 'commit'>, commit: string, ref: string): Promise<Snapshot> {
  await git.bytes(['update-ref', '--no-deref', ref, commit])
  return { ...state, commit }
}
