import { NightloopError } from '@shared/errors'
import type { PlanProblem } from '@shared/model/plan'

export const MAX_FILE_BYTES = 10 * 1024 * 1024
export const MAX_TASKS = 20_000

/** A plan that cannot be read. `readPlan` returns its problem; to every other caller it is a plan error. */
export class PlanFault extends NightloopError {
  readonly problem: PlanProblem

  constructor(kind: PlanProblem['kind'], file: string, line: number | null, complaint: string) {
    super('plan-error', line === null ? `${file} ${complaint}` : `${file}:${line}: ${complaint}`)
    this.problem = { kind, file, line, message: this.message }
  }
}

export function tooManyTasks(file: string): PlanFault {
  return new PlanFault('too-large', file, null, 'has more than 20,000 tasks. Split it, or move finished tasks out.')
}

export function tooLarge(file: string): PlanFault {
  return new PlanFault('too-large', file, null, 'is larger than 10 MB. Split it, or move finished work out.')
}
