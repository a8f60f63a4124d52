import type { CheckResult, Finding, Verdict } from '@shared/model/iteration'

/** How the agent's turn ended. */
export type TurnEnd =
  | { kind: 'finished' }
  | { kind: 'interrupted'; reason: string }
  | { kind: 'blocked'; reason: string }
  | { kind: 'failed'; reason: string }

export interface Facts {
  end: TurnEnd
  violations: Finding[]
  /** Something other than bookkeeping differs from the last accepted state. */
  realChanges: boolean
  /** This iteration itself changed something other than bookkeeping. */
  worked: boolean
  ticked: string[]
  /** In a feature list, checking a feature that already works is honest work. */
  bareTicksAreWork: boolean
  checks: CheckResult[]
  /** The commands that failed at the last accepted state. */
  failedBefore: string[]
  /** What the second opinion objects to. */
  objections: string | null
}

export interface Judgement {
  verdict: Verdict
  reason: string
  /** `keep` leaves the work in place, unaccepted, for the next attempt. */
  action: 'accept' | 'keep' | 'set-aside'
  /** Whether the ticks stand. */
  credits: boolean
  usesAttempt: boolean
  progress: 'made' | 'none' | 'neutral'
}

/** The verdicts that need no check to be run; null when the checks decide. */
export function judgeBeforeChecks(facts: Pick<Facts, 'end' | 'violations' | 'worked'>): Judgement | null {
  const { end, violations } = facts
  const [violation] = violations
  if (violation) {
    const more =
      violations.length > 1 ? ` There ${violations.length > 2 ? 'are' : 'is'} ${violations.length - 1} more.` : ''
    const reason = violation.message + more
    return { verdict: 'rejected', reason, action: 'set-aside', credits: false, usesAttempt: true, progress: 'neutral' }
  }
  if (end.kind === 'finished') return null
  if (end.kind === 'failed') return attemptFailed('failed', end.reason, facts.worked)
  return {
    verdict: end.kind,
    reason: end.reason,
    action: 'keep',
    credits: false,
    usesAttempt: false,
    progress: 'neutral',
  }
}

/** The first rule that fits decides. */
export function judge(facts: Facts): Judgement {
  const early = judgeBeforeChecks(facts)
  if (early) return early

  const broken = brokenChecks(facts)
  if (broken.length > 0) {
    const how = broken.every(({ status }) => status === 'timed-out') ? 'timed out' : 'failed'
    return attemptFailed('rejected', `${listChecks(broken)} ${how} after this work, and did not before.`, facts.worked)
  }
  if (facts.objections !== null) {
    return attemptFailed('rejected', `The second opinion objects: ${facts.objections}`, facts.worked)
  }

  if (!facts.realChanges) {
    if (facts.ticked.length === 1) {
      const reason = 'The task was ticked, but only bookkeeping changed.'
      return { ...accepted('unverified', reason), progress: facts.bareTicksAreWork ? 'made' : 'none' }
    }
    const reason =
      facts.ticked.length === 0
        ? 'Nothing changed but bookkeeping, and no task was ticked.'
        : `${facts.ticked.length} tasks were ticked with no work behind them, and have been reopened.`
    return { ...accepted('no-progress', reason), credits: false, progress: 'none' }
  }

  if (facts.checks.length === 0) return accepted('unverified', 'No checks are set, so nothing proves this work.')
  const failing = failingChecks(facts.checks)
  if (failing.length > 0) {
    return accepted('unverified', `${listChecks(failing)} failed before this work too, so nothing proves it.`)
  }
  const passed = facts.checks.length === 1 ? 'The check passes' : `All ${facts.checks.length} checks pass`
  return accepted('verified', `${passed} with these changes.`)
}

export function failingChecks(checks: CheckResult[]): CheckResult[] {
  return checks.filter(({ status }) => status !== 'passed')
}

export function brokenChecks({ checks, failedBefore }: Pick<Facts, 'checks' | 'failedBefore'>): CheckResult[] {
  return failingChecks(checks).filter(({ command }) => !failedBefore.includes(command))
}

export function listChecks(checks: CheckResult[]): string {
  return checks.map(({ command }) => `\`${command}\``).join(' and ')
}

function accepted(verdict: Verdict, reason: string): Judgement {
  return { verdict, reason, action: 'accept', credits: true, usesAttempt: false, progress: 'made' }
}

function attemptFailed(verdict: Verdict, reason: string, worked: boolean): Judgement {
  return { verdict, reason, action: 'keep', credits: false, usesAttempt: true, progress: worked ? 'neutral' : 'none' }
}
