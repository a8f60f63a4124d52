import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { lstatOf } from '../process/paths'
import { NESTED_REPOSITORY_MODE } from './trees'
import type { WorkTree, Scratch } from './work-tree'
import { gitFailure } from './failures'
import { asInput, FATAL, fromRaw, treeOrEmpty, type Git } from './git'
import type { OuterRules } from './ignore-rules'
import { editIndex } from './tree-edits'

const NOT_THE_FILES_FAULT = /No space left|quota exceeded|diskspace|insufficient permission|index file|\.lock'/i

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

/** Brings the index up to these files. Returns those that git refuses, each with git's reason. */
export async function addFiles(git: Git, paths: string[]): Promise<Map<string, string>> {
  if (paths.length === 0) return new Map()
  const args = ['update-index', '--add', '--remove', '--replace', '-z', '--stdin']
  const { code, stderr } = await git.attempt(args, [FATAL], { input: asInput(paths) })
  if (code === 0) return new Map()
  if (NOT_THE_FILES_FAULT.test(stderr)) throw gitFailure(args, stderr)
  if (paths.length > 1) {
    // Git stops at the first such file and does not always name it, so halving finds them.
    const half = Math.ceil(paths.length / 2)
    return new Map([...(await addFiles(git, paths.slice(0, half))), ...(await addFiles(git, paths.slice(half)))])
  }
  if (!stderr.includes('beyond a symbolic link')) return new Map(paths.map((path) => [path, firstLine(stderr)]))
  await editIndex(git, new Map(paths.map((path) => [path, null])))
  return new Map()
}

/** A nested repository may have no commit to point at, so any fixed id marks its place. */
export async function markNested(git: Git, folders: string[]): Promise<void> {
  if (folders.length === 0) return
  const mark = `${NESTED_REPOSITORY_MODE} ${await treeOrEmpty(git, null)}`
  await editIndex(git, new Map(folders.map((path) => [path, mark])))
}

function firstLine(stderr: string): string {
  return (stderr.split('\n').find((line) => /^(error|fatal): /.test(line)) ?? stderr).replace(/^\w+: /, '').trim()
}
