import { basename } from 'node:path'
import type { AgentId } from '@shared/model/agent'

export interface KnownAgent {
  label: string
  command: [program: string, ...args: string[]]
  /** The built-in agent whose account it uses, and so whose hosts and login it gets. */
  account?: AgentId
}

/** The programs that the picker looks for. Any other command works too. */
export const KNOWN_ACP_AGENTS: KnownAgent[] = [
  { label: 'Claude Code', command: ['claude-agent-acp'], account: 'claude' },
  { label: 'Claude Code', command: ['claude-code-acp'], account: 'claude' },
  { label: 'Codex', command: ['codex-acp'], account: 'codex' },
  { label: 'Copilot', command: ['copilot', '--acp'], account: 'copilot' },
  { label: 'Cursor', command: ['cursor-agent', 'acp'], account: 'cursor' },
  { label: 'Gemini', command: ['gemini', '--acp'], account: 'gemini' },
  { label: 'OpenCode', command: ['opencode', 'acp'], account: 'opencode' },
  { label: 'Amp', command: ['amp-acp'], account: 'amp' },
  { label: 'Auggie', command: ['auggie', '--acp'] },
  { label: 'Goose', command: ['goose', 'acp'] },
  { label: 'Kimi', command: ['kimi', 'acp'] },
  { label: 'Kiro', command: ['kiro-cli', 'acp'] },
  { label: 'Mistral Vibe', command: ['vibe-acp'] },
  { label: 'OpenHands', command: ['openhands', 'acp'] },
  { label: 'Pi', command: ['pi-acp'] },
  { label: 'Qwen Code', command: ['qwen', '--acp'] },
]

/** The agent whose hosts and login serve `id` when it runs `program`. */
export function accountOf(id: AgentId, program: string | null | undefined): AgentId {
  const name = id === 'acp' && program ? basename(program).replace(/\.(exe|cmd)$/i, '') : null
  return KNOWN_ACP_AGENTS.find(({ command }) => command[0] === name)?.account ?? id
}
