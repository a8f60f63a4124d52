import type { AgentId } from '@shared/model/agent'
import type { Agent } from './agent'
import { amp } from './amp'
import { claude } from './claude'
import { codex } from './codex'
import { copilot } from './copilot'
import { cursor } from './cursor'
import { custom } from './custom'
import { gemini } from './gemini'
import { opencode } from './opencode'

export const agents: Record<AgentId, Agent> = { claude, codex, copilot, cursor, gemini, opencode, amp, custom }
