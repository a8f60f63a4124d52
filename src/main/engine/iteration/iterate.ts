import { rm } from 'node:fs/promises'
import { join } from 'node:path'
import { messageOf } from '@shared/errors'
import { plural } from '@shared/format'
import type { AgentChoice } from '@shared/model/agent'
import type { Iteration } from '@shared/model/iteration'
import { readClaim, type Claim } from '@main/adapters/agents/claims'
import type { IterationResult } from '@main/rules/state'
import { failingChecks, listChecks } from '@main/rules/verdict'
import { writeLegacyHistory } from '@main/adapters/plans'
import { TRANSCRIPT_FILES } from '@main/adapters/terminal/transcript'
import type { Checkout } from '../checkout/checkout'
import { reportRefusal } from '../fleet/accounts'
import { beginIteration } from './begin'
import { conclude, type Conclusion } from './conclude'
import { inspect, type Inspection } from './inspect'
import { lookAhead } from './look-ahead'
import { saveIteration } from './record'
import { HeldUp, type RunContext } from '../run/context'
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
export async function iterate(context: RunContext, admission: Admission): Promise<IterationResult> {
  const { checkout, settings } = context
  context.show('Saving a checkpoint')
  const ahead = await lookAhead(context).catch((error: unknown) =>
    error instanceof HeldUp ? error : Promise.reject(error as Error),
  )
  if (ahead instanceof HeldUp) return { kind: 'skipped', heldUp: ahead.message }
  const allowance = context.allowance(admission.choice.agent)
  if ('outcome' in ahead.next || 'refusal' in allowance || !admission.stillWanted()) {
    return { kind: 'skipped', heldUp: null }
  }

  const { budgetUsd } = allowance
  const blank = beginIteration(context, ahead.next, admission.choice, ahead.before)
  const turn = await work(context, blank, ahead.next, budgetUsd)
  const { finalMessage, usage } = turn.report
  const begun = { ...blank, ...usage, lastWords: finalMessage.trim().slice(-LAST_WORDS_CHARS) }
  saveIteration(checkout, begun)

  const error = refusalOf(turn)
  const refused: IterationResult | null = error && {
    kind: 'refused',
    choice: admission.position,
    cause: reportRefusal(checkout.services, begun.agent, error, settings.limitWaitMs),
    message: error.message,
    usage,
  }
  context.show('Looking at the work')
  // A git command that was ended in the middle leaves its lock behind.
  if (!turn.report.clean) await context.workspace.obstacle()
  const found = await inspect(context, begun)
  if (refused && !usage.tokens && found.after.tree === begun.before.tree && found.after.head === begun.before.head) {
    await forget(checkout, begun)
    return refused
  }

  const claim = readClaim(turn.report, settings.completionPromise)
  const conclusion = await conclude(context, begun, found, {
    end: endOf(turn, claim, settings, budgetUsd !== null),
    asked: claim.kind === 'decide' ? 'decide' : 'blocked',
  })
  if (refused && conclusion.judgement.verdict === 'interrupted' && conclusion.heldUp === null) return refused
  hearClaim(context, claim, conclusion)
  await keepLegacyHistory(context, found, begun, admission.used + 1)
  return resultOf(conclusion, admission.position)
}

/** A call that the provider refused before any work was done is no iteration. */
async function forget(checkout: Checkout, { iteration }: Iteration): Promise<void> {
  const { store, folders } = checkout.services
  await rm(folders.transcript(checkout.id, iteration), { recursive: true, force: true })
  store.transaction(() => {
    store.iterations.delete(checkout.id, iteration)
    checkout.ledger.update({ owed: null })
  })
  checkout.touch()
}

/** COMPLETE decides nothing by itself. Where the plan and the checks do not bear it out, the next iteration is told. */
function hearClaim(context: RunContext, { kind, ralphStatus }: Claim, { iteration, judgement }: Conclusion): void {
  const { checkout } = context
  const signalled = ralphStatus?.exitSignal ?? false
  const claimed =
    kind === 'complete' || (signalled && ((ralphStatus?.indicators ?? 0) > 0 || context.declared !== 'nothing'))
  const stands = judgement.action === 'accept'
  context.declared = !stands ? 'nothing' : claimed ? 'complete' : signalled ? 'exit-signal' : 'nothing'

  const open = checkout.plan.shown?.tasks.filter(({ done, optional }) => !done && !optional) ?? []
  const failing = failingChecks(iteration.checks)
  const grounds = [
    open.length > 0 && `${plural(open.length, 'task is', 'tasks are')} still open`,
    failing.length > 0 && `${listChecks(failing)} still fails`,
  ].filter(Boolean)
  const remark = claimed && grounds.length > 0 ? `The claim of COMPLETE was refused: ${grounds.join(' and ')}.` : null
  checkout.ledger.update({ remark })
  if (remark) checkout.warn(remark)
}

async function keepLegacyHistory(
  context: RunContext,
  found: Inspection,
  { iteration }: Iteration,
  n: number,
): Promise<void> {
  const { checkout } = context
  const output = join(checkout.services.folders.transcript(checkout.id, iteration), TRANSCRIPT_FILES.output)
  await writeLegacyHistory(checkout.path, found.planBefore, new Date(context.runStartedAt), n, output).catch(
    (error: unknown) => checkout.warn(`The transcript was not copied into the repository: ${messageOf(error)}`),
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
