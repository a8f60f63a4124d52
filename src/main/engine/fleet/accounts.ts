import { randomUUID } from 'node:crypto'
import { formatTime } from '@shared/format'
import { AGENT_LABELS } from '@shared/labels'
import type { AgentError, AgentId } from '@shared/model/agent'
import type { InboxItem } from '@shared/model/inbox'
import { routes } from '@shared/routes'
import type { Services } from '../services'

/** Closes the agent's account to every loop where the refusal concerns them all, and says so once. */
export function reportRefusal(
  { fleet, inbox, notices }: Services,
  agent: AgentId,
  error: AgentError,
  limitWaitMs: number,
): 'limit' | 'login' | 'outage' {
  if (error.kind === 'login') {
    fleet.setGate(agent, { loginLost: true })
    inbox.raise(null, { kind: 'login', agent, text: `${AGENT_LABELS[agent]} is not logged in: ${error.message}` })
    return 'login'
  }
  if (error.kind === 'account') {
    fleet.setGate(agent, { loginLost: true })
    const text = `${AGENT_LABELS[agent]} cannot use its account, and waiting will not help: ${error.message}`
    inbox.raise(null, { kind: 'account', agent, text })
    return 'login'
  }
  if (error.kind !== 'usage-limit') return 'outage'

  const now = Date.now()
  const known = fleet.gate(agent).limitUntil > now
  const limitUntil = error.resetsAt ?? (known ? fleet.gate(agent).limitUntil : now + limitWaitMs)
  fleet.setGate(agent, { limitUntil })
  if (!known) {
    notices.publish({
      id: randomUUID(),
      kind: 'limit',
      repoId: null,
      repoName: null,
      taskId: null,
      title: `${AGENT_LABELS[agent]} reached its usage limit`,
      body: `Its loops use their fallback, or wait until ${formatTime(limitUntil)}.`,
      route: routes.tonight,
      inboxId: null,
      at: new Date(now).toISOString(),
    })
  }
  return 'limit'
}

/** Lets every loop that waits for this login try again. */
export function reportLoggedIn({ fleet, inbox }: Services, agent: AgentId): void {
  if (fleet.gate(agent).loginLost) fleet.setGate(agent, { loginLost: false })
  inbox.resolve((item) => closesAccount(item) && item.agent === agent)
}

export function closesAccount({ kind }: InboxItem): boolean {
  return kind === 'login' || kind === 'account'
}

/** Why a run that does not wait for the user ends at this agent's closed account. */
export function closedAccountMessage({ inbox }: Services, agent: AgentId): string {
  const item = inbox.items.find((open) => closesAccount(open) && open.agent === agent)
  if (item && (item.kind === 'account' || agent === 'acp')) return item.text
  return `${AGENT_LABELS[agent]} is not logged in. Log in with: nightloop run --login --agent ${agent}`
}
