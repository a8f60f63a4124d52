import { join } from 'node:path'
import type { Finding, LeftOut, Snapshot } from '@shared/model/iteration'
import { NESTED_REPOSITORY_MODE } from '@main/adapters/git'
import { lstatOf } from '@main/adapters/process/paths'
import type { Checkout } from '../checkout/checkout'

/** Files in which conflict markers can be the content that was meant. */
const MAY_QUOTE_MARKERS = /(^|\/)(fixtures?|testdata|__snapshots__)\/|\.(patch|diff)$/

/** What a snapshot leaves out that is new since `base`, or has changed. */
export function newlyLeftOut(base: Snapshot, after: Snapshot): LeftOut[] {
  return (after.leftOut ?? []).filter(
    ({ path, stamp }) => !base.leftOut?.some((old) => old.path === path && old.stamp === stamp),
  )
}

/** Why a commit could not hold the work in these changed files. */
export async function findUncommittable(
  checkout: Checkout,
  base: Snapshot,
  after: Snapshot,
  paths: string[],
): Promise<Finding[]> {
  const [conflicts, nested] = await Promise.all([
    conflictsIn(checkout, base, after, paths),
    nestedRepositories(checkout, after, paths),
  ])
  const leftOut = newlyLeftOut(base, after).flatMap(({ path, why, detail }): Finding[] => {
    if (why === 'refused')
      return [{ kind: 'not-committable', file: path, line: null, message: `Git refuses to add ${path}: ${detail}.` }]
    if (why !== 'repository' || nested.some(({ file }) => file === path)) return []
    const message = `Work was left uncommitted inside ${path}, which is a repository of its own. Commit it there, or undo it.`
    return [{ kind: 'uncommitted-submodule', file: path, line: null, message }]
  })
  return [...conflicts, ...nested, ...leftOut]
}

async function conflictsIn({ reader }: Checkout, base: Snapshot, after: Snapshot, paths: string[]): Promise<Finding[]> {
  const marked = await reader.withConflictMarkers(
    after.tree,
    paths.filter((path) => !MAY_QUOTE_MARKERS.test(path)),
  )
  const old = await reader.withConflictMarkers(base.tree, marked)
  const found = marked.flatMap((file): Finding[] =>
    old.includes(file)
      ? []
      : [
          {
            kind: 'unresolved-conflict',
            file,
            line: null,
            message: `${file} holds conflict markers. Resolve the conflict.`,
          },
        ],
  )
  if (found.length > 0 || after.index !== null || base.index === null) return found
  return [
    {
      kind: 'unresolved-conflict',
      file: null,
      line: null,
      message: 'A conflict is unresolved: git status lists unmerged files.',
    },
  ]
}

/** A clone gets an empty folder for a repository that is not a declared submodule. */
async function nestedRepositories(
  { reader, location }: Checkout,
  after: Snapshot,
  paths: string[],
): Promise<Finding[]> {
  const folders = paths.filter((path) => lstatOf(join(location.topDir, path, '.git')))
  const links = (await reader.entries(after.tree, folders)).filter(({ mode }) => mode === NESTED_REPOSITORY_MODE)
  if (links.length === 0) return []
  const declared = [
    ...((await reader.readFiles(after.tree, ['.gitmodules'])).get('.gitmodules') ?? '').matchAll(
      /^\s*path\s*=\s*"?(.+?)"?\s*$/gm,
    ),
  ]
  return links.flatMap(({ path }): Finding[] => {
    const message = `${path} is a repository of its own, so its files are not on the branch. Delete ${path}/.git and commit them.`
    return declared.some(([, name]) => name === path)
      ? []
      : [{ kind: 'nested-repository', file: path, line: null, message }]
  })
}
