import { rm } from 'node:fs/promises'
import { join } from 'node:path'
import { messageOf } from '@shared/errors'
import { plural } from '@shared/format'
import type { AgentChoice } from '@shared/model/agent'
import type { Iteration } from '@shared/model/iteration'
import { readClaim, type Claim } from '../../agents/claims'
import type { IterationResult } from '../../loop/state'
import { failingChecks, listChecks } from '../../loop/verdict'
import { writeLegacyHistory } from '../../plans'
import { TRANSCRIPT_FILES } from '../../terminal/transcript'
import type { Repo } from '../repo/repo'
import { reportRefusal } from './accounts'
import { beginIteration } from './begin'
import { conclude, type Conclusion } from './conclude'
import { inspect, type Inspection } from './inspect'
import { lookAhead } from './look-ahead'
import { saveIteration } from './record'
import { HeldUp, type Shift } from './shift'
import { endOf, refusalOf } from './turn-end'
import { work } from './work'

const LAST_WORDS_CHARS = 2000
const QUOTED_CHARS = 400

/** The agent that the queue admitted, and what the run has used so far. */
export interface Admission {
  position: number
  choice: AgentChoice
  used: number
  /** False once the user has asked for a pause or a stop. */
  stillWanted(): boolean
}

/** One iteration, from the checkpoint to the action on its verdict. */
export async function iterate(shift: Shift, admission: Admission): Promise<IterationResult> {
  const { repo, settings } = shift
  shift.show('Saving a checkpoint')
  const ahead = await lookAhead(shift).catch((error: unknown) =>
    error instanceof HeldUp ? error : Promise.reject(error as Error),
  )
  if (ahead instanceof HeldUp) return { kind: 'skipped', heldUp: ahead.message }
  const allowance = shift.allowance(admission.choice.agent)
  if ('outcome' in ahead.next || 'refusal' in allowance || !admission.stillWanted()) {
    return { kind: 'skipped', heldUp: null }
  }

  const { budgetUsd } = allowance
  const blank = beginIteration(shift, ahead.next, admission.choice, ahead.before)
  const turn = await work(shift, blank, ahead.next, budgetUsd)
  const { finalMessage, usage } = turn.report
  const begun = { ...blank, ...usage, lastWords: finalMessage.trim().slice(-LAST_WORDS_CHARS) }
  saveIteration(repo, begun)

  const error = refusalOf(turn)
  const refused: IterationResult | null = error && {
    kind: 'refused',
    choice: admission.position,
    cause: reportRefusal(repo.services, begun.agent, error, settings.limitWaitMs),
    message: error.message,
    usage,
  }
  shift.show('Looking at the work')
  // A git command that was ended in the middle leaves its lock behind.
  if (!turn.report.clean) await shift.workspace.obstacle()
  const found = await inspect(shift, begun)
  if (refused && !usage.tokens && found.after.tree === begun.before.tree && found.after.head === begun.before.head) {
    await forget(repo, begun)
    return refused
  }

  const claim = readClaim(turn.report, settings.completionPromise)
  const conclusion = await conclude(shift, begun, found, {
    end: endOf(turn, claim, settings, budgetUsd !== null),
    asked: claim.kind === 'decide' ? 'decide' : 'blocked',
  })
  if (refused && conclusion.judgement.verdict === 'interrupted' && conclusion.heldUp === null) return refused
  hearClaim(shift, claim, conclusion)
  await keepLegacyHistory(shift, found, begun, admission.used + 1)
  return resultOf(conclusion, admission.position)
}

/** A call that the provider refused before any work was done is no iteration. */
async function forget(repo: Repo, { iteration }: Iteration): Promise<void> {
  const { store, folders } = repo.services
  await rm(folders.transcript(repo.id, iteration), { recursive: true, force: true })
  store.transaction(() => {
    store.iterations.delete(repo.id, iteration)
    repo.ledger.update({ owed: null })
  })
  repo.touch()
}

/** COMPLETE decides nothing by itself. Where the plan and the checks do not bear it out, the next iteration is told. */
function hearClaim(shift: Shift, { kind, ralphStatus }: Claim, { iteration, judgement }: Conclusion): void {
  const { repo } = shift
  const signalled = ralphStatus?.exitSignal ?? false
  const claimed =
    kind === 'complete' || (signalled && ((ralphStatus?.indicators ?? 0) > 0 || shift.declared !== 'nothing'))
  const stands = judgement.action === 'accept'
  shift.declared = !stands ? 'nothing' : claimed ? 'complete' : signalled ? 'exit-signal' : 'nothing'

  const open = repo.plan.shown?.tasks.filter(({ done, optional }) => !done && !optional) ?? []
  const failing = failingChecks(iteration.checks)
  const grounds = [
    open.length > 0 && `${plural(open.length, 'task is', 'tasks are')} still open`,
    failing.length > 0 && `${listChecks(failing)} still fails`,
  ].filter(Boolean)
  const remark = claimed && grounds.length > 0 ? `The claim of COMPLETE was refused: ${grounds.join(' and ')}.` : null
  repo.ledger.update({ remark })
  if (remark) repo.warn(remark)
}

async function keepLegacyHistory(shift: Shift, found: Inspection, { iteration }: Iteration, n: number): Promise<void> {
  const { repo } = shift
  const output = join(repo.services.folders.transcript(repo.id, iteration), TRANSCRIPT_FILES.output)
  await writeLegacyHistory(repo.path, found.planBefore, new Date(shift.runStartedAt), n, output).catch(
    (error: unknown) => repo.warn(`The transcript was not copied into the repository: ${messageOf(error)}`),
  )
}

function resultOf({ iteration, judgement, question, heldUp }: Conclusion, choice: number): IterationResult {
  const outputs = failingChecks(iteration.checks).map(({ output }) => output.slice(-LAST_WORDS_CHARS))
  const { tokens, costUsd, lastWords } = iteration
  return {
    kind: 'judged',
    choice,
    usage: { tokens, costUsd },
    progress: judgement.progress,
    error: judgement.usesAttempt ? [judgement.reason, ...outputs].join('\n') : null,
    lastWords: lastWords.length > QUOTED_CHARS ? `…${lastWords.slice(-QUOTED_CHARS)}` : lastWords,
    question,
    heldUp,
  }
}
