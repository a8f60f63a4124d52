import type { PatternMatches } from '@shared/contract/forms'
import { patternProblem, type ProjectPlace } from '@shared/setting-rules'
import { protectedChanges } from '@main/adapters/checks/rules/protected-paths'
import { openReader } from '@main/adapters/git'
import type { FileChange } from '@main/adapters/git/types'
import type { RepoRecord } from '@main/adapters/storage/repos'

const MAX_EXAMPLES = 3

export function placeOf({ path, location }: RepoRecord): ProjectPlace {
  return { root: path, prefix: location.prefix }
}

/** Asks the rule that judges an iteration what it would say to a change of every committed file. */
export async function matchProtected(repo: RepoRecord, patterns: string[]): Promise<PatternMatches[]> {
  const reader = openReader(repo.location)
  const { head } = await reader.head()
  const files = head === null ? [] : await reader.listFiles(head)
  const changes = files.map((path) => ({ status: 'modified', path, oldPath: path }) as FileChange)
  return patterns.map((pattern) => {
    const problem = patternProblem(pattern, placeOf(repo))
    const found = problem ? [] : protectedChanges(changes, [pattern.replace(/^!/, '')], repo.location.prefix)
    return {
      pattern,
      problem,
      count: found.length,
      examples: found.slice(0, MAX_EXAMPLES).flatMap(({ file }) => file ?? []),
    }
  })
}
