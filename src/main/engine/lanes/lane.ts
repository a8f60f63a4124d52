import type { Task } from '@shared/model/plan'
import type { RepoSettings } from '@shared/model/settings'
import { findHazards } from '@main/adapters/git'
import { unacceptedWorkOf } from '@main/rules/checkout-state'
import type { IterationResult, Survey } from '@main/rules/state'
import { checkpoint } from '../checkout/checkpoint'
import { noteCheckOutputs } from '../checkout/check-outputs'
import { openSandboxed, retakeSnapshot, takeSnapshot } from '../checkout/sandboxed'
import { setUnacceptedAside } from '../checkout/set-aside'
import { setUpWorktree } from '../checkout/worktrees'
import type { PullRequestRun } from '../issues/pull-request-run'
import { iterate, type Admission } from '../iteration/iterate'
import { Activity } from '../run/activity'
import type { Allowance, BudgetShare, RunContext } from '../run/context'
import { survey } from '../run/survey'
import type { Workplace } from '../run/workplace'
import { SerialQueue } from '../serial-queue'
import type { CheckTurns } from './check-turns'
import { addLane, setLandingBranch } from './lane-checkouts'
import { factsOfChecks, type LandingQueue } from './landing-queue'
import { acceptLanePlan, moveLane, snapshotAt } from './move-lane'
import type { Tip } from './target'

/** A lane's hold on its next piece of work. With no tasks it works alone, on whatever the plan calls for. */
export interface Claim {
  tasks: Task[]
  tip: Tip
  landing: LandingQueue
  /** Remembers what the checks gave on the tip, for claims that start from one commit and land apart. */
  checked?: LandingQueue
}

/** What a lane needs of the pool that it belongs to. */
export interface Pool {
  readonly turns: CheckTurns
  /** Set where each task lands on a branch of its own. */
  readonly pullRequests: PullRequestRun | null
  home(): RunContext
  /** Null while it has to wait for other lanes. */
  claim(lane: Lane): Promise<Claim | null>
  /** True once, for the first checks of the run. */
  takeBaseline(): boolean
  /** The tasks of the other lanes. */
  beside(lane: Lane): Task[]
  shareFor(lane: Lane): BudgetShare
}

/** Works on one task at a time, in a worktree that it makes when it first has work and then reuses. */
export class Lane implements Workplace {
  readonly queue = new SerialQueue()
  readonly activity: Activity
  claim: Claim | null = null
  context: RunContext | null = null
  /** What the agent at work here may spend. */
  grantedUsd: number | null = null
  private userAgrees = false

  constructor(
    readonly number: number,
    private readonly pool: Pool,
    changed: () => void,
  ) {
    this.activity = new Activity(changed)
  }

  /** The task whose unaccepted work lies here. */
  get unfinishedTaskId(): string | null {
    return (this.context && unacceptedWorkOf(this.context.checkout.state.value)?.taskId) ?? null
  }

  userAgreed(): void {
    this.userAgrees = true
  }

  async survey(): Promise<Survey> {
    const claim = await this.pool.claim(this)
    if (!claim) return { kind: 'idle' }
    if (claim.tasks.length > 0) return { kind: 'work' }
    return this.pool.pullRequests?.conclude() ?? survey(await this.prepareFor(claim), 'nothing')
  }

  async iterate(admission: Omit<Admission, 'declared'>): Promise<IterationResult> {
    try {
      // The plan and the tip may have changed while it waited in the queue.
      const claim = await this.pool.claim(this)
      const { pullRequests } = this.pool
      if (!claim || (pullRequests && claim.tasks.length === 0)) return { kind: 'skipped', heldUp: null }
      const context = await this.prepareFor(claim)
      const work = (): Promise<IterationResult> => iterate(context, { ...admission, declared: 'nothing' })
      return await (pullRequests?.withIteration(context, claim.tasks[0]?.id ?? '', work) ?? work())
    } finally {
      this.grantedUsd = null
      if (this.context?.checkout.state.value.kind !== 'unaccepted') this.claim = null
    }
  }

  /** Goes on with its own unfinished work on the same task, or else starts afresh from the tip. */
  private async prepareFor(claim: Claim): Promise<RunContext> {
    const { landing, tasks, tip } = claim
    this.activity.show('Preparing the lane')
    const opened = (this.context ??= await this.open(tip))
    const context: RunContext = {
      ...opened,
      settings: this.settings(),
      allowance: (agent) => this.reserve(opened.allowance(agent, this.pool.shareFor(this))),
      lane: { landing, turns: this.pool.turns, beside: () => this.pool.beside(this) },
    }
    const { checkout, workspace } = context
    if (checkout.lane) checkout.lane.taskIds = tasks.map(({ id }) => id)

    if (this.userAgrees && unacceptedWorkOf(checkout.state.value)?.dispute) checkout.state.apply({ type: 'released' })
    this.userAgrees = false
    const goesOn = this.unfinishedTaskId === (tasks[0]?.id ?? null) && !workspace.isMidOperation()
    if (!goesOn) await setUnacceptedAside(context)
    if (checkout.state.value.kind !== 'clean') return context
    setLandingBranch(checkout, landing.target.branch)
    await this.resetTo(context, claim)
    return context
  }

  private reserve(allowance: Allowance): Allowance {
    if ('budgetUsd' in allowance) this.grantedUsd = allowance.budgetUsd
    return allowance
  }

  /** A lane that blocks costs only its task. */
  private settings(): RepoSettings {
    return { ...this.pool.home().settings, onBlock: 'continue' }
  }

  private async open(tip: Tip): Promise<RunContext> {
    const home = this.pool.home()
    const checkout = await home.checkout.queue.run(() => addLane(home.checkout, this.number, tip.commit))
    const sandboxed = await openSandboxed(checkout, this.settings(), home.hostEnv)
    const session = { ...sandboxed.session, exec: this.pool.turns.guard(sandboxed.session.exec) }
    return { ...home, ...sandboxed, session, activity: this.activity }
  }

  private async resetTo(context: RunContext, { tip, landing, checked = landing }: Claim): Promise<void> {
    const { checkout, workspace, signal } = context
    const isNew = checkout.state.value.accepted === null
    if (isNew) await workspace.checkOut()
    const now = await retakeSnapshot(context, 'before-move', checkout.state.value.accepted?.snapshot)
    const target = await snapshotAt(context, tip, now)
    await moveLane(context, now, target)
    await setUpWorktree(context, signal)
    const snapshot = await takeSnapshot(context, 'before')
    // What set-up leaves in the work tree is nobody's work, like a check's output.
    await noteCheckOutputs(checkout, target, snapshot, [])
    if (isNew) checkout.facts.update({ hazards: await findHazards(checkout.location, snapshot.tree, checkout.reader) })

    acceptLanePlan(context, tip.copy)
    let ranHere = false
    const { checks, facts } = await checked.checked(tip.commit, async () => {
      ranHere = true
      checkout.state.apply({ type: 'adopted', accepted: { snapshot, checks: [], recheck: true } })
      await checkpoint(context, { baseline: this.pool.takeBaseline(), userAgrees: true })
      return { checks: checkout.state.value.accepted?.checks ?? [], facts: factsOfChecks(context) }
    })
    if (ranHere) return
    checkout.facts.update(facts)
    checkout.state.apply({ type: 'adopted', accepted: { snapshot, checks } })
  }
}
