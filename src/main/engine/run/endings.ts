import { randomUUID } from 'node:crypto'
import { existsSync } from 'node:fs'
import { failureOf } from '@shared/errors'
import { OUTCOME_LABELS } from '@shared/labels'
import { Outcome, type RunEnding } from '@shared/model/run'
import { routes } from '@shared/routes'
import { countUnverified } from '../../loop/assignment'
import type { Ending } from '../../loop/state'
import { folderGone } from '../repo/plan-reading'
import type { Repo } from '../repo/repo'

export function endingOfError(error: unknown): Ending {
  const { code, message } = failureOf(error)
  if (/ENOSPC|no space left|disk is full/i.test(message)) {
    return { outcome: 'internal', message: `The disk is full. Free some space and start again. (${message})` }
  }
  return { outcome: Outcome.safeParse(code).data ?? (code === 'internal' ? 'internal' : 'usage'), message }
}

/** Whatever broke, a folder that has gone is the cause worth naming. */
export function endingInRepo(repo: Repo, error: unknown): Ending {
  if (!existsSync(repo.path)) return { outcome: 'usage', message: folderGone(repo.path) }
  const ending = endingOfError(error)
  if (ending.outcome === 'internal') repo.services.log.error({ err: error, repo: repo.id }, 'A run failed')
  return ending
}

export function completeEnding(repo: Repo, { outcome, message }: Ending, iterations: number): RunEnding {
  const plan = repo.plan.shown
  return {
    outcome,
    message,
    iterations,
    unverified: plan ? countUnverified({ plan, records: repo.tasks.of(plan) }) : 0,
  }
}

export function recordEnding(repo: Repo, runId: number, ending: RunEnding): void {
  const { store, log } = repo.services
  const endedAt = new Date().toISOString()
  const { owed } = repo.ledger.value
  // It could not be judged now; the next start will.
  if (owed?.step === 'judge')
    store.iterations.update(repo.id, owed.iteration, { verdict: 'interrupted', reason: ending.message, endedAt })
  store.runs.update(runId, { endedAt, ending })
  log.info({ repo: repo.id, runId, outcome: ending.outcome }, 'Run ended')
  repo.touch()
}

/** Stop needs no notice, and a question or a lost login has had one. */
export function announceEnding(repo: Repo, { outcome, message, asked }: Ending): void {
  if (outcome === 'stopped' || outcome === 'login-needed' || asked) return
  const complete = outcome === 'complete'
  repo.services.notices.publish({
    id: randomUUID(),
    kind: complete ? 'complete' : 'ended',
    repoId: repo.id,
    repoName: repo.name,
    taskId: null,
    title: complete ? `${repo.name} is complete` : `${repo.name}: ${OUTCOME_LABELS[outcome].toLowerCase()}`,
    body: message,
    route: routes.repo(repo.id),
    inboxId: null,
    at: new Date().toISOString(),
  })
}
