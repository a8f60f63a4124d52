import { rmSync, symlinkSync } from 'node:fs'
import { dirname, join, relative, sep } from 'node:path'
import { isWithin, lstatOf, realPaths } from '@main/adapters/process/paths'
import { allowedReads, type ReadContext } from '@main/adapters/sandboxes/allow-read'
import type { Checkout } from './checkout'
import { virtualenvsOf } from './copy-virtualenvs'

/** Where a worktree's code looks for what lies beside the repository; null for any other path. */
export function besideWorktree(
  { parent, location }: Checkout,
  path: string,
): { link: string; target: string; path: string } | null {
  if (!parent) return null
  const { topDir } = parent.location
  // The folder as the user named it may be a link to the real one.
  const named = join(parent.path, parent.location.prefix.replace(/[^/]+\//g, '../'), '..')
  const outer = [dirname(topDir), named].find((dir) => isWithin(path, dir) && path !== dir)
  if (!outer || isWithin(realPaths([path])[0] ?? path, topDir)) return null
  const [name = '', ...rest] = relative(outer, path).split(sep)
  const link = join(dirname(location.topDir), name)
  return { link, target: join(outer, name), path: join(link, ...rest) }
}

/** What a worktree's sandbox is shown besides `allowed`. Links are made beside it, so that `../common` leads there too. */
export function worktreeReads(checkout: Checkout, allowed: string[], context: ReadContext): string[] {
  if (!checkout.parent) return []
  const neighbours = allowed.flatMap((path) => {
    const beside = besideWorktree(checkout, path)
    const stats = beside && lstatOf(beside.link)
    if (!beside || (stats && !stats.isSymbolicLink())) return []
    if (realPaths([beside.link, beside.target]).length > 1) rmSync(beside.link)
    if (!lstatOf(beside.link)) symlinkSync(beside.target, beside.link, 'junction')
    return beside.path
  })
  // The hook that pre-commit installs names the checkout's own interpreter.
  return [...neighbours, ...allowedReads(virtualenvsOf(checkout.parent), context)]
}
