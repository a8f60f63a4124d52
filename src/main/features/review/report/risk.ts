import { plural } from '@shared/format'
import type { IterationRow, Verdict } from '@shared/model/iteration'
import type { ReviewItem } from '@shared/model/review'

const HIGH = 60
const MEDIUM = 25
const LARGE_CHANGE_LINES = 400

const FLAG_WEIGHT = 30
const HEAVY_FLAGS: Record<string, number> = {
  secret: 100,
  'test-gaming': 90,
  'old-test-fails': 60,
  'test-vanished': 60,
  'tests-unreported': 60,
  'check-edited': 60,
  'test-edited': 60,
  migration: 60,
  placeholder: 45,
}

/** Work that stays on the branch with nothing to prove it weighs most. */
const VERDICT_WEIGHTS: Record<Verdict, number> = {
  unverified: 50,
  blocked: 30,
  failed: 25,
  interrupted: 25,
  rejected: 20,
  'no-progress': 10,
  verified: 0,
}
/** What was taken off the branch can do little harm. */
const SET_ASIDE_SHARE = 0.3

export function assessRisk(row: IterationRow): Pick<ReviewItem, 'risk' | 'why'> & { weight: number } {
  const reasons: [weight: number, why: string][] = []
  const kinds = new Set<string>()
  for (const { kind, message } of row.flags) {
    if (!kinds.has(kind)) reasons.push([HEAVY_FLAGS[kind] ?? FLAG_WEIGHT, message])
    kinds.add(kind)
  }
  const lines = row.linesAdded + row.linesRemoved
  if (lines >= LARGE_CHANGE_LINES) reasons.push([MEDIUM, `A large change, of ${plural(lines, 'line')}.`])
  if (row.attempt > 1 && row.credited.length > 0)
    reasons.push([10 * Math.min(row.attempt, 3), `It took ${row.attempt} attempts.`])
  reasons.push([row.verdict ? VERDICT_WEIGHTS[row.verdict] : 0, row.reason])

  const total = reasons.reduce((sum, [weight]) => sum + weight, 0) * (row.asideRef === null ? 1 : SET_ASIDE_SHARE)
  const why = reasons.sort(([a], [b]) => b - a).map(([, text]) => text)
  // Why work was refused matters more than what else it holds.
  if (row.verdict === 'rejected') why.unshift(...why.splice(why.indexOf(row.reason), 1))
  if (row.asideRef !== null) why.push('It is no longer on the branch.')
  return { weight: total, why, risk: total >= HIGH ? 'high' : total >= MEDIUM ? 'medium' : 'low' }
}
