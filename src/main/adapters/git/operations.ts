import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { RepoLocation } from './types'

export interface Operation {
  name: string
  /** In git's folder while it is under way. */
  marker: string
  /** What the user runs to give it up. */
  abort: string
  /** Forgets it and leaves the files and HEAD as they are. */
  quit: string[]
  detaches?: true
}

const OPERATIONS: Operation[] = [
  { name: 'patch series', marker: 'rebase-apply/applying', abort: 'am --abort', quit: ['am', '--quit'] },
  { name: 'rebase', marker: 'rebase-apply', abort: 'rebase --abort', quit: ['rebase', '--quit'], detaches: true },
  { name: 'rebase', marker: 'rebase-merge', abort: 'rebase --abort', quit: ['rebase', '--quit'], detaches: true },
  { name: 'merge', marker: 'MERGE_HEAD', abort: 'merge --abort', quit: ['merge', '--quit'] },
  { name: 'cherry-pick', marker: 'CHERRY_PICK_HEAD', abort: 'cherry-pick --abort', quit: ['cherry-pick', '--quit'] },
  { name: 'revert', marker: 'REVERT_HEAD', abort: 'revert --abort', quit: ['revert', '--quit'] },
  { name: 'cherry-pick', marker: 'sequencer', abort: 'cherry-pick --quit', quit: ['cherry-pick', '--quit'] },
  { name: 'bisect', marker: 'BISECT_LOG', abort: 'bisect reset', quit: ['bisect', 'reset', 'HEAD'], detaches: true },
]

/** What git was left in the middle of. */
export function halfDoneOperations(location: RepoLocation): Operation[] {
  return OPERATIONS.filter(({ marker }) => existsSync(join(location.gitDir, marker)))
}
