import type { Snapshot } from '@shared/model/iteration'
import { currentBranch, isDetached } from './current-branch'
import { NO, type Git } from './git'
import { objectsOf } from './objects'
import type { RepoLocation } from './types'

export type Head = Pick<Snapshot, 'head' | 'branch'> & { headTree: string | null }

export async function readHead(git: Git, location: RepoLocation): Promise<Head> {
  const commit = await objectsOf(location).read('HEAD')
  const headTree = commit && (/^tree (\w+)/.exec(commit.content.toString())?.[1] ?? null)
  const branch = currentBranch(location) ?? (isDetached(location) ? null : await askBranch(git))
  return { head: commit?.id ?? null, headTree, branch }
}

async function askBranch(git: Git): Promise<string | null> {
  const { code, stdout } = await git.attempt(['symbolic-ref', '--quiet', 'HEAD'], [NO])
  if (code === NO) return null
  return stdout.toString().trim().replace('refs/heads/', '')
}
