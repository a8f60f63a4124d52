import { AGENT_LABELS } from '@shared/labels'
import type { RepoSettings } from '@shared/model/settings'
import { agents } from '@main/adapters/agents/registry'
import type { Checkout } from '../checkout/checkout'
import { agentsOf } from '../checkout/sandbox-spec'
import type { Engine } from '../engine'
import { isQuestion } from '../project/inbox'

/** Something that keeps the app from starting a run (`error`), or that the user should know first. */
export interface Condition {
  topic: string
  level: 'warning' | 'error'
  message: string
  fix: string
}

/** What the night and the Inbox say about a start. Start refuses on an error, and Preflight lists them all. */
export function startConditions(engine: Engine, checkout: Checkout, settings: RepoSettings): Condition[] {
  const conditions = uncountedBudgets(checkout, settings)
  const beginsNight = engine.night.isRested() && !engine.checkouts.all().some(({ run }) => run)
  const spent = beginsNight ? null : engine.fleet.refusal(Date.now())
  if (spent !== null)
    conditions.push({
      topic: 'Budget',
      level: 'error',
      message: spent,
      fix: 'Raise it in the settings for all repositories.',
    })

  const questions = engine.inbox.items.filter((item) => item.repoId === checkout.id && isQuestion(item))
  if (questions.some(({ taskId, kind }) => taskId === null && kind !== 'parked')) {
    const message = 'The agent is waiting for your answer.'
    conditions.push({ topic: 'Inbox', level: 'error', message, fix: 'Answer or dismiss it in the Inbox.' })
  }
  return conditions
}

/** Which of the night's budgets some agent of these settings reports nothing for. */
export function uncountedBy(settings: RepoSettings): { dollars: string[]; tokens: string[] } {
  const lacking = (report: 'reportsCost' | 'reportsTokens'): string[] =>
    agentsOf(settings).flatMap((id) => (agents[id][report] ? [] : AGENT_LABELS[id]))
  return { dollars: lacking('reportsCost'), tokens: lacking('reportsTokens') }
}

export function uncountedBudgets(checkout: Checkout, settings: RepoSettings): Condition[] {
  const { maxCostUsd, maxTokens } = checkout.services.settings.value
  const { dollars, tokens } = uncountedBy(settings)
  const fix = tokens.length === 0 ? 'Use the token budget.' : 'Limit it with the iteration cap or a deadline.'
  const messages = [
    ...(maxCostUsd === null ? [] : dollars).map(
      (agent) => `${agent} reports no cost, so the shared dollar budget does not count it.`,
    ),
    ...(maxTokens === null ? [] : tokens).map(
      (agent) => `${agent} reports no tokens, so the shared token budget does not count it.`,
    ),
  ]
  return messages.map((message) => ({ topic: 'Budget', level: 'warning', message, fix }))
}
