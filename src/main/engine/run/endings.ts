import { randomUUID } from 'node:crypto'
import { existsSync } from 'node:fs'
import { failureOf } from '@shared/errors'
import { sentences } from '@shared/format'
import { endingLabel } from '@shared/labels'
import { Outcome, type RunEnding } from '@shared/model/run'
import { routes } from '@shared/routes'
import { countUnverified } from '@main/rules/assignment'
import type { Ending } from '@main/rules/state'
import { folderGone } from '../plan/plan-reading'
import type { Checkout } from '../checkout/checkout'
import { CUT_OFF, notJudgedYet } from '../iteration/recover-iteration'
import { HeldUp } from '../checkout/held-up'
import { limitsReached } from './limits'

export function endingOfError(error: unknown): Ending {
  if (error instanceof HeldUp) return { outcome: 'blocked', message: error.message, asked: true }
  const { code, message } = failureOf(error)
  if (/ENOSPC|no space left|disk is full/i.test(message)) {
    return { outcome: 'internal', message: `The disk is full. Free some space and start again. (${message})` }
  }
  return { outcome: Outcome.safeParse(code).data ?? (code === 'internal' ? 'internal' : 'usage'), message }
}

/** Whatever broke, a folder that has gone is the cause worth naming. */
export function endingInRepo(checkout: Checkout, error: unknown): Ending {
  if (!existsSync(checkout.path)) return { outcome: 'usage', message: folderGone(checkout.path) }
  const ending = endingOfError(error)
  if (ending.outcome === 'internal') checkout.services.log.error({ err: error, checkout: checkout.id }, 'A run failed')
  return ending
}

export function completeEnding(checkout: Checkout, { outcome, message }: Ending, iterations: number): RunEnding {
  const plan = checkout.plan.shown
  const { runs, iterations: history } = checkout.services.store
  const record = outcome === 'budget' || outcome === 'max-iterations' ? runs.latest(checkout.id) : null
  const limit = record && outcome === 'budget' && limitsReached(checkout, record).find((kind) => kind !== 'cap')
  const last = record && history.ofRun(record).at(-1)
  return {
    outcome,
    ...(limit && { limit }),
    message: sentences(
      message,
      !!last?.asideRef && `The last attempt was set aside: its work can be restored from iteration ${last.iteration}.`,
    ),
    iterations,
    unverified: plan ? countUnverified({ plan, records: checkout.project.tasks.of(plan, checkout) }) : 0,
  }
}

export function recordEnding(checkout: Checkout, runId: number, ending: RunEnding): void {
  const { store, log } = checkout.services
  const endedAt = new Date().toISOString()
  markUnjudged(checkout)
  store.runs.update(runId, { endedAt, ending })
  log.info({ checkout: checkout.id, runId, outcome: ending.outcome }, 'Run ended')
}

/** An iteration that could not be judged shows as interrupted, and the user is told, until something judges it. */
export function markUnjudged(checkout: Checkout): void {
  checkout.lanes.forEach(markUnjudged)
  const state = checkout.state.value
  if (state.kind !== 'running' || checkout.history.require(state.iteration).verdict !== null) return
  checkout.history.update(state.iteration, {
    verdict: 'interrupted',
    reason: CUT_OFF,
    endedAt: new Date().toISOString(),
  })
  checkout.raise({ kind: 'warning', iteration: state.iteration, text: notJudgedYet(state.iteration) })
}

/** Stop needs no notice, and a question or a lost login has had one. */
export function announceEnding(checkout: Checkout, { outcome, message, asked }: Ending): void {
  if (outcome === 'stopped' || outcome === 'login-needed' || asked) return
  const complete = outcome === 'complete'
  const recorded = checkout.services.store.runs.latest(checkout.id)?.ending
  const ending = recorded?.outcome === outcome ? recorded : { outcome, message }
  checkout.services.notices.publish({
    id: randomUUID(),
    kind: complete ? 'complete' : 'ended',
    repoId: checkout.id,
    repoName: checkout.name,
    taskId: null,
    title: complete ? `${checkout.name} is complete` : `${checkout.name}: ${endingLabel(ending).toLowerCase()}`,
    body: ending.message,
    route: routes.repo(checkout.id),
    inboxId: null,
    at: new Date().toISOString(),
  })
}
