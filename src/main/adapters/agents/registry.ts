import type { AgentId } from '@shared/model/agent'
import type { Agent } from './agent'
import { acp } from './clis/acp'
import { amp } from './clis/amp'
import { claude } from './clis/claude'
import { codex } from './clis/codex'
import { copilot } from './clis/copilot'
import { cursor } from './clis/cursor'
import { custom } from './clis/custom'
import { gemini } from './clis/gemini'
import { opencode } from './clis/opencode'

export const agents: Record<AgentId, Agent> = { claude, codex, copilot, cursor, gemini, opencode, amp, acp, custom }

/** Why the agent cannot run in a sandbox that brings its own programs; null if it can. */
export function imageProblem({ label, needsHostRuntime }: Agent): string | null {
  return needsHostRuntime
    ? `An ${label} is driven by a helper program from this machine, which a container or a VM cannot run. Choose the built-in sandbox, or another agent.`
    : null
}
