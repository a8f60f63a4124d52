import { listed, plural } from '@shared/format'
import type { CheckResult, Finding, Verdict } from '@shared/model/iteration'

/** How the agent's turn ended. */
export type TurnEnd =
  | { kind: 'finished' }
  | { kind: 'interrupted'; reason: string }
  | { kind: 'blocked'; asks: 'blocked' | 'decide'; reason: string }
  | { kind: 'failed'; reason: string; timedOut?: true }

export interface Facts {
  end: TurnEnd
  violations: Finding[]
  /** What keeps the work from being committed. */
  uncommittable: Finding[]
  /** Something other than bookkeeping differs from the last accepted state. */
  realChanges: boolean
  /** This iteration itself changed something other than bookkeeping. */
  worked: boolean
  ticked: string[]
  /** In a feature list, checking a feature that already works is honest work. So is finding that a comment needs no change. */
  bareTicksAreWork: boolean
  checks: CheckResult[]
  /** The commands that failed at the last accepted state, and have got no worse. */
  failedBefore: string[]
  /** The tests that this work keeps from passing, by name. */
  newlyFailing: string[]
  /** The commands whose every failing test failed before, and whose other tests pass. */
  onlyOldFailures: string[]
  /** Says so if the last accepted state now fails in the same way. */
  brokenEnvironment: string | null
  heldOutFailures: string[]
  /** The iteration was there to repair the checks, and mended nothing. */
  repairFailed: boolean
  /** Why checks that pass in the work tree do not prove the commit. */
  notInCommit: string | null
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
  timedOut?: true
  /** What the next attempt is told, where the reason and the evidence are not enough. */
  feedback?: string
}

/** The verdicts that need no check to be run; null when the checks decide. */
export function judgeBeforeChecks(
  facts: Pick<Facts, 'end' | 'violations' | 'uncommittable' | 'worked'>,
): Judgement | null {
  const { end, violations } = facts
  const reason = firstOf(violations)
  if (reason !== null) {
    return { verdict: 'rejected', reason, action: 'set-aside', credits: false, usesAttempt: true, progress: 'neutral' }
  }
  if (end.kind === 'finished') {
    const obstacle = firstOf(facts.uncommittable)
    return obstacle === null ? null : attemptFailed('rejected', obstacle, facts.worked)
  }
  if (end.kind === 'failed')
    return { ...attemptFailed('failed', end.reason, facts.worked), ...(end.timedOut && { timedOut: true }) }
  return notJudged(end.kind, end.reason)
}

/** The first rule that fits decides. */
export function judge(facts: Facts): Judgement {
  const early = judgeBeforeChecks(facts)
  if (early) return early

  if (facts.brokenEnvironment !== null) return notJudged('interrupted', facts.brokenEnvironment)
  const broken = brokenChecks(facts)
  if (broken.length > 0) {
    const how = broken.every(({ status }) => status === 'timed-out') ? 'timed out' : 'failed'
    const count = facts.newlyFailing.length
    const reason =
      count > 0
        ? `${plural(count, 'test fails', 'tests fail')} after this work, and did not before: ${listed(facts.newlyFailing)}.`
        : `${listChecks(broken)} ${how} after this work, and did not before.`
    return attemptFailed('rejected', reason, facts.worked)
  }
  if (facts.heldOutFailures.length > 0) {
    const count = plural(facts.heldOutFailures.length, 'held-out test fails', 'held-out tests fail')
    return attemptFailed('rejected', `${count}: ${listed(facts.heldOutFailures)}.`, facts.worked)
  }
  if (facts.repairFailed) {
    return attemptFailed('rejected', `${listChecks(failingChecks(facts.checks))} still fails after this repair.`, false)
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
  const blind = failing.filter(({ command }) => !facts.onlyOldFailures.includes(command))
  if (blind.length > 0) {
    return accepted('unverified', `${listChecks(blind)} failed before this work too, so nothing proves it.`)
  }
  if (facts.notInCommit !== null) return accepted('unverified', facts.notInCommit)
  if (failing.length > 0) {
    const count = failing.reduce((total, { tests }) => total + (tests?.failed ?? 0), 0)
    return accepted('verified', `Every test passes with these changes, except ${count} that failed before.`)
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

function firstOf([first, ...others]: Finding[]): string | null {
  if (!first) return null
  return others.length === 0
    ? first.message
    : `${first.message} There ${others.length > 1 ? 'are' : 'is'} ${others.length} more.`
}

function notJudged(verdict: Verdict, reason: string): Judgement {
  return { verdict, reason, action: 'keep', credits: false, usesAttempt: false, progress: 'neutral' }
}

function accepted(verdict: Verdict, reason: string): Judgement {
  return { verdict, reason, action: 'accept', credits: true, usesAttempt: false, progress: 'made' }
}

function attemptFailed(verdict: Verdict, reason: string, worked: boolean): Judgement {
  return { verdict, reason, action: 'keep', credits: false, usesAttempt: true, progress: worked ? 'neutral' : 'none' }
}
