import { HOUR_MS, plural } from '@shared/format'
import { addUsage } from '@shared/model/agent'
import type { Ending, IterationResult, Limits, Progress, Trouble } from './state'

const BACKOFF_GROWTH = 3
/** With the default first wait, about four minutes in all, on top of each CLI's own retries. */
const MAX_OUTAGE_RETRIES = 5
/** Under a dollar cap, a run gets this many iterations in which to learn what its tokens cost. */
const MAX_UNPRICED_ITERATIONS = 2
const NO_TROUBLE: Trouble = { outages: 0, limits: 0, notBefore: 0, message: '' }

/** Two errors are the same when only their times, ids and paths differ. */
export function errorSignature(text: string): string {
  return text
    .replace(/(?:[A-Za-z]:)?[\w.~@-]{0,200}[\\/][\w.~@\\/-]+/g, '<path>')
    .replace(/\b[\da-f]{7,}\b|\d+(?:[.,:]\d+)*\s?(?:[mµn]?s\b)?/gi, '<n>')
    .replace(/\s+/g, ' ')
    .trim()
}

export function countIteration(progress: Progress, result: IterationResult, limits: Limits, now: number): Progress {
  if (result.kind === 'skipped') return { ...progress, calls: progress.calls.slice(0, -1) }
  const usage = addUsage(progress.usage, result.usage)
  const unpricedTokens = progress.unpricedTokens + (result.usage.costUsd === null ? (result.usage.tokens ?? 0) : 0)
  const earlier = progress.trouble[result.choice] ?? NO_TROUBLE

  if (result.kind === 'refused') {
    const outages = earlier.outages + Number(result.cause === 'outage')
    const hits = earlier.limits + Number(result.cause === 'limit')
    const backoffMs = Math.min(limits.backoffMs * BACKOFF_GROWTH ** (outages + hits - 1), limits.limitWaitMs)
    const notBefore = result.cause === 'login' ? 0 : now + backoffMs
    const trouble = { outages, limits: hits, notBefore, message: result.message }
    return { ...progress, usage, unpricedTokens, trouble: { ...progress.trouble, [result.choice]: trouble } }
  }

  const made = result.progress === 'made'
  return {
    ...progress,
    used: progress.used + 1,
    usage,
    unpricedTokens,
    withoutProgress: made ? 0 : progress.withoutProgress + Number(result.progress === 'none'),
    lastError: result.error === null ? null : countError(progress.lastError, result.error),
    lastWords: result.lastWords,
    cooledDown: progress.cooledDown && !(made && result.error === null),
    trouble: { ...progress.trouble, [result.choice]: NO_TROUBLE },
  }
}

function countError(last: Progress['lastError'], text: string): Progress['lastError'] {
  const signature = errorSignature(text)
  return { signature, text, count: last?.signature === signature ? last.count + 1 : 1 }
}

/** Why the breaker has tripped, or null. */
export function breakerReason({ withoutProgress, lastError, lastWords }: Progress, limits: Limits): string | null {
  if (lastError && lastError.count >= limits.breakerSameError) {
    return `${lastError.count} iterations in a row ended with the same error: ${lastError.text.split('\n', 1)[0]}`
  }
  if (withoutProgress < limits.breakerNoProgress) return null
  const quote = lastWords ? ` The agent’s last words: “${lastWords}”` : ''
  return `${withoutProgress} iterations in a row made no progress.${quote}`
}

/** Set once every agent of the chain has used up its retries. */
export function outageEnding({ trouble }: Progress, limits: Limits): Ending | null {
  const chain = chainTrouble(trouble, limits)
  if (chain.some(({ outages }) => outages <= MAX_OUTAGE_RETRIES)) return null
  const message = `The provider could not be reached in ${MAX_OUTAGE_RETRIES + 1} tries: ${chain[0]?.message}`
  return { outcome: 'stalled', message }
}

export function chainTrouble(trouble: Progress['trouble'], limits: Limits): Trouble[] {
  return Array.from({ length: limits.choices }, (_, choice) => trouble[choice] ?? NO_TROUBLE)
}

/** What the dollar cap counts: an iteration that was cut short is priced like the run's others. */
export function dollarsSpent({ usage, unpricedTokens }: Progress): number {
  const pricedTokens = (usage.tokens ?? 0) - unpricedTokens
  return (usage.costUsd ?? 0) * (pricedTokens > 0 ? 1 + unpricedTokens / pricedTokens : 1)
}

/** Set when no further iteration may start. */
export function limitEnding(progress: Progress, limits: Limits, now: number): Ending | null {
  const { used, usage, unpricedTokens } = progress
  const budget = (message: string): Ending => ({ outcome: 'budget', message })
  if (limits.maxCostUsd !== null && dollarsSpent(progress) >= limits.maxCostUsd) {
    const besides = unpricedTokens > 0 ? `, and used ${unpricedTokens} tokens more without a price` : ''
    return budget(
      `The budget of $${limits.maxCostUsd} is spent: the agent reported $${usage.costUsd?.toFixed(2)}${besides}.`,
    )
  }
  const noPrice = unpricedTokens > 0 && unpricedTokens === usage.tokens
  if (limits.maxCostUsd !== null && noPrice && used >= MAX_UNPRICED_ITERATIONS) {
    return budget(
      `No iteration got as far as reporting its cost, so the budget of $${limits.maxCostUsd} cannot be kept.`,
    )
  }
  if (limits.maxTokens !== null && (usage.tokens ?? 0) >= limits.maxTokens) {
    return budget(`The budget of ${limits.maxTokens} tokens is spent: the agent reported ${usage.tokens}.`)
  }
  if (used >= limits.maxIterations) {
    return {
      outcome: 'max-iterations',
      message: `The cap of ${plural(limits.maxIterations, 'iteration')} was reached with work left.`,
    }
  }
  return limits.deadline !== null && now >= limits.deadline ? budget('The deadline passed with work left.') : null
}

export function callsInLastHour(calls: number[], now: number): number[] {
  return calls.filter((at) => at > now - HOUR_MS)
}

/** When the call rate next allows an agent to start; null when it does now. */
export function rateWaitUntil({ calls }: Progress, limits: Limits, now: number): number | null {
  if (limits.maxCallsPerHour === null) return null
  const oldest = callsInLastHour(calls, now).at(-limits.maxCallsPerHour)
  return oldest === undefined ? null : oldest + HOUR_MS
}
