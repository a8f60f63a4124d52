import type { AgentRequest } from '@main/adapters/agents/agent'
import { agents } from '@main/adapters/agents/registry'
import type { Exit } from '@main/adapters/process/command'
import type { AgentId } from '@shared/model/agent'

const CLEAN_EXIT: Exit = { code: 0, signal: null }

export function agentRequest(overrides: Partial<AgentRequest> = {}): AgentRequest {
  return {
    model: null,
    args: [],
    scratchDir: '/nonexistent',
    homeDir: null,
    sandboxed: true,
    readOnly: false,
    maxSubagents: 12,
    budgetUsd: null,
    stopHook: null,
    resume: null,
    ...overrides,
  }
}

/** Feeds an agent's reader with output, piece by piece. */
export function readOutput(
  id: AgentId,
  pieces: Iterable<string>,
  { exit = CLEAN_EXIT, prompt = '', request = agentRequest() } = {},
) {
  const reader = agents[id].createReader(prompt, request)
  const events = [...pieces].flatMap((piece) => reader.push(piece))
  const end = reader.finish(exit)
  return { events: [...events, ...end.events], report: end.report }
}

export const jsonLines = (...events: object[]) => events.map((event) => `${JSON.stringify(event)}\r\n`)

/** Cuts a text at the given places, each taken modulo its length. */
export function cutAt(text: string, places: number[]): string[] {
  const cuts = [0, ...places.map((place) => place % (text.length + 1)).sort((a, b) => a - b)]
  return cuts.map((cut, index) => text.slice(cut, cuts[index + 1]))
}
