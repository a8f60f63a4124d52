import type { ErrorCode } from '@shared/errors'
import type { Outcome } from '@shared/model/run'

export const EXIT_CODES: Record<Outcome, number> = {
  complete: 0,
  'max-iterations': 1,
  blocked: 2,
  decide: 3,
  'sandbox-error': 4,
  'login-needed': 5,
  stalled: 6,
  budget: 7,
  usage: 64,
  'plan-error': 65,
  internal: 70,
  busy: 75,
  stopped: 130,
}

/** From `doctor`. */
export const PROBLEM_FOUND_EXIT_CODE = 1
/** From `connect`. */
export const NO_ENGINE_EXIT_CODE = 69
/** What a shell reports for a program that wrote to a closed pipe. */
export const BROKEN_PIPE_EXIT_CODE = 141

export function outcomeOf(code: ErrorCode): Outcome {
  if (code === 'not-found' || code === 'conflict') return 'usage'
  return code === 'disconnected' ? 'internal' : code
}
