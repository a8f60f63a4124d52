import type { Snapshot } from '@shared/model/iteration'
import { currentBranch } from './current-branch'
import { NO, type Git } from './git'
import type { RepoLocation } from './types'

export type Head = Pick<Snapshot, 'head' | 'branch'> & { headTree: string | null }

export async function readHead(git: Git, location: RepoLocation): Promise<Head> {
  const args = ['cat-file', '--batch-check=%(objectname)']
  const [head = null, headTree = null] = (await git.lines(args, { input: 'HEAD\nHEAD^{tree}\n' })).map((line) =>
    line.endsWith(' missing') ? null : line,
  )
  return { head, headTree, branch: currentBranch(location) ?? (await askBranch(git)) }
}

async function askBranch(git: Git): Promise<string | null> {
  const { code, stdout } = await git.attempt(['symbolic-ref', '--quiet', 'HEAD'], [NO])
  if (code === NO) return null
  return stdout.toString().trim().replace('refs/heads/', '')
}
