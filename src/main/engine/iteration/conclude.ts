import { VERDICT_LABELS } from '@shared/labels'
import { IterationRow, type Iteration } from '@shared/model/iteration'
import type { Question } from '../../loop/state'
import type { Judgement, TurnEnd } from '../../loop/verdict'
import { noticeSteering } from '../repo/steering'
import { branchSwitched } from './checkpoint'
import type { Inspection } from './inspect'
import { recordVerdict } from './record'
import { settle } from './settle'
import { HeldUp, type Shift } from './shift'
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
  shift: Shift,
  begun: Iteration,
  found: Inspection,
  how: Circumstances,
): Promise<Conclusion> {
  const { repo, workspace } = shift
  noticeSteering(repo, 'after-iteration')
  const switched = found.after.branch !== begun.before.branch && !workspace.isMidOperation()
  let heldUp = switched ? branchSwitched(begun.before.branch, found.after.branch) : null
  const end: TurnEnd =
    heldUp !== null && how.end.kind === 'finished' ? { kind: 'interrupted', reason: heldUp } : how.end

  const weighing = await weigh(shift, begun, found, end)
  const { judgement } = weighing
  const question: Question | null =
    judgement.verdict === 'blocked'
      ? { kind: how.asked ?? 'blocked', text: judgement.reason, aboutTask: begun.taskId !== null }
      : null
  const recorded = recordVerdict(shift, begun, found, weighing, question)
  shift.judged = true
  const tone = judgement.verdict === 'verified' ? 'good' : judgement.usesAttempt ? 'bad' : 'plain'
  repo.say(`#${begun.iteration}`, `${VERDICT_LABELS[judgement.verdict]}. ${judgement.reason}`, tone)

  shift.show('Saving the result')
  try {
    await settle(shift, how.doubt, weighing.checked)
  } catch (error) {
    if (!(error instanceof HeldUp)) throw error
    heldUp = error.message
  }
  const iteration = repo.services.store.iterations.get(repo.id, begun.iteration) ?? recorded
  repo.events.send({ type: 'iteration-ended', ...IterationRow.parse(iteration) })
  return { iteration, judgement, question, heldUp }
}
