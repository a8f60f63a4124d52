import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { lstatOf } from '../process/paths'
import { NESTED_REPOSITORY_MODE } from './blobs'
import type { WorkTree, Scratch } from './work-tree'
import { gitFailure } from './failures'
import { asInput, fromRaw, toRaw, treeOrEmpty, type Git } from './git'
import type { OuterRules } from './ignore-rules'
import { editIndex } from './tree-edits'

/** What a plan's folder collects over many nights. Where it is ignored, hashing it for every snapshot would be slow. */
const IGNORED_BULK = ['history/', 'screenshots/', 'node_modules/']
const MAX_IGNORED_FILE_BYTES = 8 * 1024 * 1024

/** Git lists a nested repository with a closing slash. */
export const isNested = (rawPath: string): boolean => rawPath.endsWith('/')

export function sizeOf({ location }: WorkTree, rawPath: string): number | null {
  return lstatOf(join(location.topDir, fromRaw(rawPath)))?.size ?? null
}

/** The arguments with which `ls-files` lists the untracked files that a snapshot holds, plan files aside. */
export async function untrackedFlags({ dir }: Scratch, outer: OuterRules): Promise<string[]> {
  const excludes = join(dir, 'excludes')
  await writeFile(excludes, outer.excludes, { flag: 'wx' })
  return ['--others', `--exclude-from=${excludes}`, '--exclude-per-directory=.gitignore']
}

/** The untracked files under these paths, ignored ones too. */
export async function listPlanFiles(workTree: WorkTree, git: Git, paths: string[]): Promise<string[]> {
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
  return files.filter((path) => named.has(path) || (sizeOf(workTree, path) ?? 0) <= MAX_IGNORED_FILE_BYTES)
}

export async function addUntracked(git: Git, paths: string[]): Promise<void> {
  // A nested repository may have no commit to point at, so any fixed id marks its place.
  const nested = paths.filter(isNested)
  if (nested.length > 0) {
    const mark = `${NESTED_REPOSITORY_MODE} ${await treeOrEmpty(git, null)}`
    await editIndex(git, new Map(nested.map((path) => [path.slice(0, -1), mark])))
  }
  const args = ['update-index', '--add', '--remove', '--replace', '-z', '--stdin']
  for (let files = paths.filter((path) => !isNested(path)); files.length > 0;) {
    const { code, stderr } = await git.attempt(args, { input: asInput(files) })
    if (code === 0) return
    // A device or a file that cannot be read is no reason to go without a checkpoint.
    const refused = /unsupported file type|open\(".*"\): Permission denied/.test(stderr)
    const rest = files.filter((path) => !stderr.endsWith(`Unable to process path ${fromRaw(path)}\n`))
    if (!refused || rest.length === files.length) throw gitFailure(args, stderr)
    files = rest
  }
}
