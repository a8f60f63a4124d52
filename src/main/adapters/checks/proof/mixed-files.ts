import { posix } from 'node:path'
import { parse, stringify } from 'smol-toml'
import { withTestModules } from '../languages/rust'

type Table = Record<string, unknown>

/** The new version of a file that holds both work and tests or their settings, with the latter as they were. */
export async function withOldTestPart(path: string, before: string, after: string): Promise<string> {
  if (path.endsWith('.rs')) return (await withTestModules(after, before)) ?? after
  const name = posix.basename(path)
  try {
    if (name === 'package.json') {
      const [old, now] = [before, after].map((text) => JSON.parse(text.replace(/^\uFEFF/, '')) as Table) as [
        Table,
        Table,
      ]
      const scripts = { ...(now.scripts as Table), ...(old.scripts as Table) }
      return JSON.stringify({ ...now, scripts, jest: old.jest, mocha: old.mocha }, null, 2)
    }
    if (name === 'pyproject.toml') {
      const [old, now] = [parse(before), parse(after)]
      return stringify({
        ...now,
        tool: { ...(now.tool as Table), pytest: (old.tool as Table | undefined)?.pytest ?? {} },
      })
    }
  } catch {
    return after
  }
  // A build file's dependencies belong to the work.
  return /^(?:setup\.cfg|tox\.ini)$/.test(name) ? before : after
}
