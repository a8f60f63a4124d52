import type { Plan } from '@shared/model/plan'
import type { PlanFiles, Texts } from '../files'
import { archivePrevious, type PreviousPlan } from './archive-previous'
import { releaseFromPlugin } from './plugin-state'

/** The files to write before a run's first iteration. */
export function prepareForRun(files: PlanFiles, plan: Plan, previous: PreviousPlan | null, today: Date): Texts {
  return { ...archivePrevious(files, plan, previous, today), ...releaseFromPlugin(files) }
}
