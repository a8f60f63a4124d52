import { AGENT_LABELS } from '@shared/labels'
import type { AgentId } from '@shared/model/agent'
import type { RepoStatus } from '@shared/model/status'

/** To the engine, the demo's agent is a custom command. */
export function agentName(agent: AgentId, repo: RepoStatus | undefined): string {
  return repo?.demo && agent === 'custom' ? 'Scripted agent' : AGENT_LABELS[agent]
}
