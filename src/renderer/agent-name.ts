import { AGENT_LABELS } from '@shared/labels'
import type { AgentId } from '@shared/model/agent'
import type { IterationRow } from '@shared/model/iteration'
import type { RepoStatus } from '@shared/model/status'

/** An id that Nightloop made up means nothing to the user. */
export function shownId(id: string | null): string | null {
  return id === null || /^t-[0-9a-f]{6}(-\d+)?$/.test(id) ? null : id
}

/** The id comes first, unless the title holds it already. */
export function taskName({ taskId, title }: Pick<IterationRow, 'taskId' | 'title'>): string {
  const id = shownId(taskId)
  return id && !title.includes(id) ? `${id} ${title}` : title
}

/** To the engine, the demo's agent is a custom command. */
export function agentName(agent: AgentId, repo: RepoStatus | undefined): string {
  return repo?.demo && agent === 'custom' ? 'Scripted agent' : AGENT_LABELS[agent]
}
