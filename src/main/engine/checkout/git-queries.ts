import type { Plan } from '@shared/model/plan'
import type { FileChange } from '@main/adapters/git'
import { isBookkeeping, planPaths } from '@main/adapters/plans'
import { isUnder } from '@main/adapters/process/paths'
import type { Checkout } from './checkout'

/** Takes a path relative to the top of the repository. */
export type PathTest = (path: string) => boolean

/** Files that only record work. */
export function bookkeepingOf({ location: { prefix } }: Checkout, plans: (Plan | null)[]): PathTest {
  return (path) =>
    path.startsWith(prefix) && plans.some((plan) => plan && isBookkeeping(plan, path.slice(prefix.length)))
}

/** Bookkeeping and the plan's documents. */
export function planFilesOf(checkout: Checkout, plans: (Plan | null)[]): PathTest {
  const roots = plans.flatMap((plan) => (plan ? planPaths(plan) : [])).map((path) => checkout.location.prefix + path)
  const isBookkeeping = bookkeepingOf(checkout, plans)
  return (path) => isUnder(path, roots) || isBookkeeping(path)
}

export function pathsOf(changes: FileChange[]): string[] {
  return [...new Set(changes.flatMap(({ path, oldPath }) => [path, oldPath]))]
}

export function changedPaths({ reader }: Checkout, from: string | null, to: string | null): Promise<string[]> {
  return reader.changedPaths(from, to)
}

/** Whether `later` is `earlier` or builds on it. Null is a branch with no commits. */
export async function buildsOn({ reader }: Checkout, earlier: string | null, later: string | null): Promise<boolean> {
  return earlier === null || earlier === later || (later !== null && reader.isAncestor(earlier, later))
}

/** Each as its short id and subject. */
export async function nameCommits({ reader }: Checkout, commits: string[]): Promise<string[]> {
  return (await reader.describe(commits)).map(({ id, subject }) => `${id.slice(0, 7)} “${subject}”`)
}
