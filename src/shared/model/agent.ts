import { z } from 'zod'

export const AgentId = z.enum(['claude', 'codex', 'copilot', 'cursor', 'gemini', 'opencode', 'amp', 'acp', 'custom'])
export type AgentId = z.infer<typeof AgentId>

export const AgentChoice = z.object({ agent: AgentId, model: z.string().min(1).max(200).nullable() })
export type AgentChoice = z.infer<typeof AgentChoice>

/** Null means that the agent did not report it, which is never shown or summed as zero. */
export const Usage = z.object({ tokens: z.number().nullable(), costUsd: z.number().nullable() })
export type Usage = z.infer<typeof Usage>

export const UNKNOWN_USAGE: Usage = { tokens: null, costUsd: null }

export function addUsage(a: Usage, b: Usage): Usage {
  const add = (x: number | null, y: number | null): number | null => (x === null ? y : x + (y ?? 0))
  return { tokens: add(a.tokens, b.tokens), costUsd: add(a.costUsd, b.costUsd) }
}

export const AgentError = z.object({
  /** `account` needs the user, and neither a login nor a reset mends it: no credit, a disabled organisation. */
  kind: z.enum(['usage-limit', 'overload', 'network', 'login', 'account', 'budget', 'crash']),
  message: z.string(),
  /** Epoch milliseconds at which a usage limit ends, where the agent says. */
  resetsAt: z.number().nullable(),
})
export type AgentError = z.infer<typeof AgentError>

/** The id of the subagent that an event came from; null for the top-level agent. */
const subagent = z.string().nullable()

/** What every agent's stream is turned into. */
export const AgentEvent = z.discriminatedUnion('type', [
  z.object({ type: z.literal('text'), text: z.string(), subagent }),
  z.object({
    type: z.literal('tool-call'),
    id: z.string(),
    /** A short verb: Read, Edit, Run, Search… */
    tool: z.string(),
    /** One line: the file, command or query. */
    summary: z.string(),
    input: z.string(),
    /** What the agent is doing, for status lines: "Writing tests", "Committing"… */
    activity: z.string(),
    subagent,
  }),
  z.object({ type: z.literal('tool-result'), id: z.string(), ok: z.boolean(), output: z.string(), subagent }),
  z.object({ type: z.literal('subagent-started'), id: z.string(), description: z.string() }),
  z.object({ type: z.literal('subagent-ended'), id: z.string() }),
  /** The total so far in this process. */
  z.object({ type: z.literal('usage'), usage: Usage }),
  /** `used` is the share of the subscription's window, from 0 to 1. */
  z.object({ type: z.literal('quota'), used: z.number(), resetsAt: z.number().nullable() }),
  /** The CLI is retrying by itself. */
  z.object({ type: z.literal('retry'), error: AgentError }),
  z.object({ type: z.literal('error'), error: AgentError }),
  /** The final result has come and no background work is pending. */
  z.object({ type: z.literal('finished') }),
  /** Output that is not part of the agent's protocol, or all of a plain-text agent's. */
  z.object({ type: z.literal('output'), text: z.string() }),
])
export type AgentEvent = z.infer<typeof AgentEvent>
