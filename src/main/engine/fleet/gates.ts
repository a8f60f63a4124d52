import { z } from 'zod'
import { AgentId } from '@shared/model/agent'

/** What is known about an agent's account, which every loop on that agent shares. */
const Gate = z.object({
  limitUntil: z.number(),
  loginLost: z.boolean(),
  /** `until` is the reset where the agent gave one, and otherwise when to ask again. */
  quota: z.object({ used: z.number(), resetsAt: z.number().nullable(), until: z.number() }).nullable(),
})
export type Gate = z.infer<typeof Gate>

export const Gates = z.partialRecord(AgentId, Gate)
export type Gates = z.infer<typeof Gates>

export const OPEN_GATE: Gate = { limitUntil: 0, loginLost: false, quota: null }

export interface Closure {
  reason: 'limit' | 'reserve' | 'login' | 'backoff'
  /** Infinity when only the user can open it. */
  until: number
}

export function closureOf(gate: Gate, reservePercent: number, now: number): Closure | null {
  if (gate.loginLost) return { reason: 'login', until: Infinity }
  if (gate.limitUntil > now) return { reason: 'limit', until: gate.limitUntil }
  const { quota } = gate
  const reserved = quota && reservePercent > 0 && quota.until > now && quota.used * 100 >= 100 - reservePercent
  return reserved ? { reason: 'reserve', until: quota.until } : null
}
