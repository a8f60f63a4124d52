import { join } from 'node:path'
import { messageOf } from '@shared/errors'
import type { Iteration } from '@shared/model/iteration'
import type { Plan } from '@shared/model/plan'
import { writeLegacyHistory } from '@main/adapters/plans'
import { TRANSCRIPT_FILES } from '@main/adapters/terminal/transcript'
import type { Declaration, IterationResult, Question } from '@main/rules/state'
import { failingChecks, type Judgement } from '@main/rules/verdict'
import type { RunContext } from '../run/context'

const ERROR_CHARS = 2000
const QUOTED_CHARS = 400

export interface Judged {
  iteration: Iteration
  judgement: Judgement
  question: Question | null
  /** Why the run cannot go on until the user has acted. */
  heldUp: string | null
}

/** What the run's rules need to know of an iteration. */
export function resultOf(
  { iteration, judgement, question, heldUp }: Judged,
  choice: number,
  declared: Declaration,
): IterationResult {
  const outputs = failingChecks(iteration.checks).map(({ output }) => output.slice(-ERROR_CHARS))
  const { tokens, costUsd, lastWords } = iteration
  return {
    kind: 'judged',
    choice,
    usage: { tokens, costUsd },
    progress: judgement.progress,
    error: judgement.usesAttempt ? [judgement.reason, ...outputs].join('\n') : null,
    lastWords: lastWords.length > QUOTED_CHARS ? `…${lastWords.slice(-QUOTED_CHARS)}` : lastWords,
    declared,
    question,
    heldUp,
  }
}

/** Copies the transcript to where the plan's own runner would have put it. `position` counts the run's iterations. */
export async function keepLegacyHistory(
  { checkout, runStartedAt }: RunContext,
  plan: Plan,
  { repoId, iteration }: Iteration,
  position: number,
): Promise<void> {
  const output = join(checkout.services.folders.transcript(repoId, iteration), TRANSCRIPT_FILES.output)
  await writeLegacyHistory(checkout.home.path, plan, new Date(runStartedAt), position, output).catch((error: unknown) =>
    checkout.warn(`The transcript was not copied into the repository: ${messageOf(error)}`),
  )
}
