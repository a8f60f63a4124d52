import { VERDICT_LABELS } from '@shared/labels'
import { IterationRow, type Iteration } from '@shared/model/iteration'
import type { Question } from '@main/rules/state'
import type { Judgement, TurnEnd } from '@main/rules/verdict'
import { noticeSteering } from '../project/steering'
import { branchSwitched } from './checkpoint'
import type { Inspection } from './inspect'
import { recordVerdict } from './record'
import { settle } from './settle'
import { HeldUp, type RunContext } from '../run/context'
import { weigh } from './weigh'

export interface Conclusion {
  iteration: Iteration
  judgement: Judgement
  question: Question | null
  heldUp: string | null
}

interface Circumstances {
  end: TurnEnd
  /** How the agent put its question, if it ended with one. */
  asked?: Question['kind']
  doubt?: string
}

/** Judges an iteration's work, records the verdict, and acts on it. */
export async function conclude(
  context: RunContext,
  begun: Iteration,
  found: Inspection,
  how: Circumstances,
): Promise<Conclusion> {
  const { checkout, workspace } = context
  noticeSteering(checkout, 'after-iteration')
  const switched = found.after.branch !== begun.before.branch && !workspace.isMidOperation()
  let heldUp = switched ? branchSwitched(begun.before.branch, found.after.branch) : null
  const end: TurnEnd =
    heldUp !== null && how.end.kind === 'finished' ? { kind: 'interrupted', reason: heldUp } : how.end

  const weighing = await weigh(context, begun, found, end)
  const { judgement } = weighing
  const question: Question | null =
    judgement.verdict === 'blocked'
      ? { kind: how.asked ?? 'blocked', text: judgement.reason, aboutTask: begun.taskId !== null }
      : null
  const recorded = recordVerdict(context, begun, found, weighing, question)
  context.judged = true
  const tone = judgement.verdict === 'verified' ? 'good' : judgement.usesAttempt ? 'bad' : 'plain'
  checkout.say(`#${begun.iteration}`, `${VERDICT_LABELS[judgement.verdict]}. ${judgement.reason}`, tone)

  context.show('Saving the result')
  try {
    await settle(context, how.doubt, weighing.checked)
  } catch (error) {
    if (!(error instanceof HeldUp)) throw error
    heldUp = error.message
  }
  const iteration = checkout.services.store.iterations.get(checkout.id, begun.iteration) ?? recorded
  checkout.events.send({ type: 'iteration-ended', ...IterationRow.parse(iteration) })
  return { iteration, judgement, question, heldUp }
}
