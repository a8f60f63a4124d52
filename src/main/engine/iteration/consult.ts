import type { AgentChoice, AgentEvent } from '@shared/model/agent'
import type { RepoSettings } from '@shared/model/settings'
import type { Environment } from '@main/adapters/process/command'
import { sandboxes } from '@main/adapters/sandboxes/registry'
import type { Checkout } from '../checkout/checkout'
import { sandboxSpecOf } from '../checkout/sandbox-spec'
import { runAgent, type Turn } from './run-agent'

export interface Consultation {
  checkout: Checkout
  settings: RepoSettings
  hostEnv: Environment
  choice: AgentChoice
  prompt: string
  budgetUsd: number | null
  signal: AbortSignal
  onEvents(events: AgentEvent[]): void
}

/** Has an agent read the repository, in a sandbox of its own in which it cannot write it. */
export async function consult(consultation: Consultation): Promise<Turn> {
  const { checkout, settings, hostEnv, choice, prompt, budgetUsd, signal } = consultation
  // The loop's own session may hold the dev ports.
  const own = { ...settings, agent: choice.agent, fallbacks: [], secondOpinion: null, ports: [] }
  const session = await sandboxes[settings.sandbox].open(await sandboxSpecOf(checkout, own, hostEnv, true))
  try {
    const request = { readOnly: true, budgetUsd, stopHook: null, resume: null }
    return await runAgent({
      session,
      settings,
      hostEnv,
      choice,
      prompt,
      request,
      signal,
      onOutput: (_, events) => consultation.onEvents(events),
    })
  } finally {
    await session.close()
  }
}
