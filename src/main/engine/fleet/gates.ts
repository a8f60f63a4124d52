import type { AgentId } from '@shared/model/agent'

/** What is known about an agent's account, which every loop on that agent shares. */
export interface Gate {
  limitUntil: number
  loginLost: boolean
  /** `until` is the reset where the agent gave one, and otherwise when to ask again. */
  quota: { used: number; resetsAt: number | null; until: number } | null
}

export type Gates = Partial<Record<AgentId, Gate>>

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
