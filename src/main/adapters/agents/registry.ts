import type { AgentId } from '@shared/model/agent'
import type { Agent } from './agent'
import { amp } from './clis/amp'
import { claude } from './clis/claude'
import { codex } from './clis/codex'
import { copilot } from './clis/copilot'
import { cursor } from './clis/cursor'
import { custom } from './clis/custom'
import { gemini } from './clis/gemini'
import { opencode } from './clis/opencode'

export const agents: Record<AgentId, Agent> = { claude, codex, copilot, cursor, gemini, opencode, amp, custom }
