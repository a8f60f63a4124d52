import { posix } from 'node:path'
import type { Plan } from '@shared/model/plan'
import { exists, type PlanFiles, readIfPossible, type Texts } from '../files'
import { beside } from '../format'
import { LOG_TITLE } from '../formats/prd'
import { localStamp } from './local-stamp'

/** The plan file as it was last run. */
export interface PreviousPlan {
  branch: string
  text: string
}

/** When the plan names a new branch, moves the last plan and its log to archive/<date>-<old branch>/. */
export function archivePrevious(files: PlanFiles, plan: Plan, previous: PreviousPlan | null, today: Date): Texts {
  if (plan.branch === null) return {}
  const marker = beside(plan.file, '.last-branch')
  const log = beside(plan.file, 'progress.txt')
  // The marker is the shell script's record. When it is current, that script has already started the new log.
  const marked = readIfPossible(files, marker)?.trim() || null
  const oldPlan = previous && previous.branch !== plan.branch ? previous : null
  const logBranch = marked ?? oldPlan?.branch ?? plan.branch
  const oldLog = logBranch === plan.branch ? null : files.read(log)

  const name = (oldPlan?.branch ?? logBranch).replace(/^ralph\//, '').replace(/[^\p{L}\p{N}._-]+/gu, '-')
  const base = beside(plan.file, 'archive', `${localStamp(today).date}-${name}`)
  let folder = base
  for (let n = 2; exists(files, folder); n++) folder = `${base}-${n}`

  const texts: Texts = {}
  if (oldPlan) texts[`${folder}/${posix.basename(plan.file)}`] = oldPlan.text
  if (oldLog !== null) {
    texts[`${folder}/progress.txt`] = oldLog
    texts[log] = `${LOG_TITLE}Started: ${today.toString()}\n---\n`
  }
  if (marked !== null && marked !== plan.branch) texts[marker] = `${plan.branch}\n`
  return texts
}
