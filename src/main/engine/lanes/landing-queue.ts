import type { CheckResult, Snapshot } from '@shared/model/iteration'
import { failingChecks } from '@main/rules/verdict'
import { keepSubmoduleCommits } from '../checkout/before-removal'
import { asHeldUp, HeldUp } from '../checkout/held-up'
import type { CheckoutFacts } from '../checkout/facts'
import type { Decision } from '../iteration/record-verdict'
import { commonPlanOf } from '../project/worktree-plan'
import type { RunContext } from '../run/context'
import { SerialQueue } from '../serial-queue'
import { conflictDecision, judgeOnTip, lanePlan, replayOnto } from './replay-on-tip'
import type { Target, Tip } from './target'

/** What the checks gave on a commit, and what was learnt about them. */
export interface Checked {
  checks: CheckResult[]
  facts: Pick<CheckoutFacts, 'detectedChecks' | 'reportsOfChecks'>
}

/** One lane's work, replayed on the tip or on the candidate ahead of it. */
class Candidate {
  readonly landed: Promise<boolean>
  private outcome: boolean | null = null
  private resolve: (landed: boolean) => void = () => {}

  constructor(
    readonly onto: Tip,
    readonly replayed: Tip,
    public ahead: Candidate | null,
  ) {
    this.landed = new Promise((resolve) => (this.resolve = resolve))
  }

  get mayStillLand(): boolean {
    return this.outcome === null && !this.buildsOnFailure
  }

  private get buildsOnFailure(): boolean {
    return this.ahead !== null && (this.ahead.outcome === false || this.ahead.buildsOnFailure)
  }

  settle(landed: boolean): void {
    this.outcome ??= landed
    if (this.outcome) this.ahead = null
    this.resolve(this.outcome)
  }
}

/**
 * Lands the lanes' work on one branch, which moves only to a commit that was judged exactly as it is.
 * Each waiting change is checked on top of those ahead of it, all at the same time. If one fails, those behind it start again.
 */
export class LandingQueue {
  private readonly joining = new SerialQueue()
  private candidates: Candidate[] = []
  private latest: { commit: string; checked: Promise<Checked> } | null = null

  /** `exclusively` runs a job while nothing else touches the home checkout. */
  constructor(
    readonly target: Target,
    readonly exclusively: <T>(job: () => Promise<T>) => Promise<T>,
  ) {}

  /** `run` is called only where no lane has checked this commit. */
  checked(commit: string, run: () => Promise<Checked>): Promise<Checked> {
    if (this.latest?.commit === commit) return this.latest.checked
    const checked = run()
    const latest = (this.latest = { commit, checked })
    checked.catch(() => this.latest === latest && (this.latest = null))
    return checked
  }

  /** Takes a decision to accept a lane's work, and returns the final one. Only accepted work has landed. */
  async land(context: RunContext, inLane: Decision): Promise<Decision> {
    const { checkout, activity } = context
    // Ticks with no work behind them must not reach the plan.
    if (!inLane.judgement.credits && inLane.found.ticked.length > 0) return inLane
    activity.beginLanding()
    const { accepted } = checkout.state.expect('running')
    checkout.state.apply({ type: 'landing', accepted, work: inLane.found.after })

    let decision = inLane
    // Work that fails on top of other unlanded work gets another try on the real tip.
    for (let careful = false; ;) {
      if (context.signal.aborted) return stopped(decision)
      const candidate = await this.joining.run(() => this.join(context, decision, careful)).catch(asHeldUp)
      if (candidate instanceof HeldUp) return blocked(decision, candidate.message)
      if (!(candidate instanceof Candidate))
        return withFreeRetry(context, await conflictDecision(context, decision, candidate.conflicts))
      try {
        const { ahead, onto, replayed } = candidate
        // Work with no commit of its own leaves the branch as it is.
        const isJudged =
          [decision.found.after.head, onto.commit].includes(replayed.commit) && decision.judgement.action === 'accept'
        if (!isJudged)
          decision = await judgeOnTip(context, decision, onto, replayed, (run) =>
            this.checksOf(context, candidate, run),
          )
        if (decision.judgement.action !== 'accept') {
          if (!ahead || context.signal.aborted) return withFreeRetry(context, decision)
          careful = true
          continue
        }
        activity.show('Landing')
        if (ahead && !(await ahead.landed)) continue

        const base = commonPlanOf(checkout).load() ?? {}
        const copy = lanePlan(context, decision)
        const waitsFor = (obstacle: string): void => {
          activity.show(`Waiting to land. ${obstacle}`)
          checkout.say('Git', activity.words)
        }
        await keepSubmoduleCommits(context)
        const moved = await this.exclusively(() =>
          this.target.move(onto.commit, replayed.commit, base, copy, waitsFor),
        ).catch(asHeldUp)
        if (moved instanceof HeldUp) return blocked(decision, moved.message)
        if (moved.kind === 'tip-changed') continue
        if (moved.kind === 'in-the-way')
          return context.signal.aborted ? stopped(decision) : blocked(decision, moved.reason)
        if (replayed.commit !== onto.commit)
          this.latest = {
            commit: replayed.commit,
            checked: Promise.resolve({ checks: decision.evidence.facts.checks, facts: factsOfChecks(context) }),
          }
        candidate.settle(true)
        return onBranch(decision, this.target.branch)
      } finally {
        candidate.settle(false)
      }
    }
  }

  private async join(
    context: RunContext,
    decision: Decision,
    careful: boolean,
  ): Promise<Candidate | { conflicts: string[] }> {
    for (;;) {
      this.candidates = this.candidates.filter(({ mayStillLand }) => mayStillLand)
      const ahead = this.candidates.at(-1) ?? null
      // Beside old failures a verdict needs the exact results of what it builds on, and those of a candidate are not known yet.
      if (ahead && (careful || failingChecks(decision.evidence.facts.checks).length > 0)) {
        await ahead.landed
        continue
      }
      const onto = ahead?.replayed ?? (await this.exclusively(() => this.target.tip()))
      const replayed = (await this.hasLanded(context, decision, onto))
        ? onto
        : await replayOnto(context, decision, onto)
      if ('conflicts' in replayed) {
        if (!ahead || (await ahead.landed)) return replayed
        continue
      }
      const candidate = new Candidate(onto, replayed, ahead)
      this.candidates.push(candidate)
      return candidate
    }
  }

  /** An engine can die between moving the branch and recording that. */
  private async hasLanded({ checkout }: RunContext, { found }: Decision, { commit }: Tip): Promise<boolean> {
    const { head } = found.after
    return found.cutOff && head !== null && head !== found.base.head && checkout.reader.isAncestor(head, commit)
  }

  private async checksOf(
    context: RunContext,
    { ahead, onto }: Candidate,
    run: () => Promise<CheckResult[]>,
  ): Promise<CheckResult[]> {
    if (ahead) return context.checkout.state.expect('running').accepted.checks
    return (await this.checked(onto.commit, async () => ({ checks: await run(), facts: factsOfChecks(context) })))
      .checks
  }
}

export function factsOfChecks({ checkout }: RunContext): Checked['facts'] {
  const { detectedChecks, reportsOfChecks } = checkout.facts.value
  return { detectedChecks, reportsOfChecks }
}

/** The first time that a task's work fails only on the tip, the agent is not to blame. */
function withFreeRetry({ checkout }: RunContext, decision: Decision): Decision {
  const { begun, found, judgement } = decision
  if (!judgement.usesAttempt) return decision
  const { tasks } = checkout.project
  const usesAttempt = tasks.get(found.planBefore, begun.taskId).failedToLand ?? false
  tasks.update(found.planBefore, begun.taskId, { failedToLand: true })
  const reason = judgement.feedback
    ? judgement.reason
    : `It passed in its lane, but not on top of what has landed since. ${judgement.reason}`
  return { ...decision, judgement: { ...judgement, reason, usesAttempt } }
}

const NOT_LANDED = { action: 'keep', credits: false, usesAttempt: false, progress: 'neutral' } as const

function stopped(decision: Decision): Decision {
  return {
    ...decision,
    judgement: { ...NOT_LANDED, verdict: 'interrupted', reason: 'You stopped the run before this work had landed.' },
  }
}

function blocked(decision: Decision, obstacle: string): Decision {
  const reason = `The work passed its checks, and could not land. ${obstacle}`
  const facts = { ...decision.evidence.facts, end: { kind: 'blocked', asks: 'blocked', reason } as const }
  return {
    ...decision,
    evidence: { ...decision.evidence, facts },
    judgement: { ...NOT_LANDED, verdict: 'blocked', reason },
  }
}

/** History describes landed work as it is on the branch. */
function onBranch(decision: Decision, branch: string | null): Decision {
  const { begun, found } = decision
  const there = (snapshot: Snapshot): Snapshot => ({ ...snapshot, branch })
  return {
    ...decision,
    begun: { ...begun, base: there(begun.base), before: there(begun.before) },
    found: { ...found, after: there(found.after) },
  }
}
