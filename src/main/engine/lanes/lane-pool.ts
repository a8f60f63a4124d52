import { NightloopError } from '@shared/errors'
import type { Task } from '@shared/model/plan'
import { readyTasks, tasksOfIteration } from '@shared/task-order'
import { currentBranch } from '@main/adapters/git'
import { taskForLane } from '@main/rules/lanes'
import type { Checkout } from '../checkout/checkout'
import { asHeldUp } from '../checkout/held-up'
import { setUnacceptedAside } from '../checkout/set-aside'
import { PullRequestRun } from '../issues/pull-request-run'
import { skippedIn } from '../project/situation'
import type { BudgetShare, RunContext } from '../run/context'
import { CheckTurns } from './check-turns'
import { LandingQueue } from './landing-queue'
import { Lane, type Claim, type Pool } from './lane'
import { retireLanes } from './retire-lanes'
import { Target, type Tip } from './target'

/** The lanes of one run. It hands out the tasks, and owns the queue in which their work lands. */
export class LanePool implements Pool {
  readonly lanes: Lane[]
  readonly turns: CheckTurns
  pullRequests: PullRequestRun | null = null
  private landing: LandingQueue | null = null
  /** By branch, where each task has its own. */
  private readonly ownLandings = new Map<string, LandingQueue>()
  private needsBaseline = true

  /** `hasRoomBeside` says whether the run's limits allow one more iteration beside so many. */
  constructor(
    private readonly checkout: Checkout,
    count: number,
    readonly home: () => RunContext,
    private readonly hasRoomBeside: (busy: number, reservedUsd: number) => boolean,
  ) {
    this.lanes = Array.from(
      { length: count },
      (_, index) => new Lane(index + 1, this, () => checkout.services.changes.send()),
    )
    this.turns = new CheckTurns(() => home().settings.serialChecks)
  }

  /** The dollars that agents at work in other lanes have been allowed, and how many lanes share what is left. */
  shareFor(lane: Lane | null): BudgetShare {
    const granted = this.lanes.flatMap((other) => (other === lane ? [] : (other.grantedUsd ?? [])))
    return {
      reservedUsd: granted.reduce((sum, dollars) => sum + dollars, 0),
      parts: this.lanes.length - granted.length,
    }
  }

  /** The caller holds the home checkout's queue. */
  async open(): Promise<void> {
    const { checkout } = this
    const home = this.home()
    if ((await checkout.reader.head()).head === null) {
      throw new NightloopError(
        'usage',
        'Lanes need a commit to start from. Make a first commit, or run one task at a time.',
      )
    }
    // Work that is half done here would have the lanes' work landed on top of it.
    await setUnacceptedAside(home)
    this.landing = new LandingQueue(new Target(home, currentBranch(checkout.location)), (job) =>
      checkout.queue.run(job),
    )
    if (home.settings.pullRequests) this.pullRequests = await PullRequestRun.open(home)
    const { concurrency } = checkout.services.settings.value
    if (concurrency < this.lanes.length) {
      checkout.warn(
        `At most ${concurrency} of the ${this.lanes.length} lanes work at once. Raise that with: nightloop config --global concurrency ${this.lanes.length}`,
      )
    }
  }

  takeBaseline(): boolean {
    const needed = this.needsBaseline
    this.needsBaseline = false
    return needed
  }

  beside(lane: Lane): Task[] {
    return this.lanes.flatMap((other) => (other === lane ? [] : (other.claim?.tasks ?? [])))
  }

  /** The tip is read and the task taken in one turn of the queue, so that no landing falls between the two. */
  claim(lane: Lane): Promise<Claim | null> {
    const { landing } = this
    // A lane that is resumed while the run is still being prepared is woken when that is done.
    if (!landing) return Promise.resolve(null)
    return landing.exclusively(async () => {
      const tip = await landing.target.tip()
      for (;;) {
        const tasks = this.tasksFor(lane, tip)
        const [task] = tasks ?? []
        if (!task || !this.pullRequests) return (lane.claim = tasks && { tasks, tip, landing })
        const branch = await this.pullRequests.branchFor(tip.copy.plan, task.id)
        if (branch === null) continue
        const own =
          this.ownLandings.get(branch) ?? new LandingQueue(new Target(this.home(), branch), landing.exclusively)
        this.ownLandings.set(branch, own)
        const start = await own.target.tip()
        const checked = start.commit === this.pullRequests.base ? landing : own
        return (lane.claim = { tasks: [task], tip: start, landing: own, checked })
      }
    })
  }

  async allowHost(host: string): Promise<void> {
    await Promise.all(this.lanes.map(async ({ context }) => context?.session.allowHost(host)))
  }

  /** Sets aside what has not landed, ends every process and deletes the lanes. The caller holds the home checkout's queue. */
  async close(): Promise<void> {
    if (!this.landing) return
    await this.landing.target.undoAgentsMove().catch(asHeldUp)
    await retireLanes(
      this.home(),
      this.lanes.flatMap(({ context }) => context ?? []),
    )
  }

  /** Null to wait for the others. With no task to take and nobody else at work, the lane works alone on what is left. */
  private tasksFor(lane: Lane, { copy: { plan } }: Tip): Task[] | null {
    const others = this.lanes.flatMap((other) => (other === lane ? [] : (other.claim ?? [])))
    if (
      others.some(({ tasks }) => tasks.length === 0) ||
      (others.length > 0 && !this.hasRoomBeside(others.length, this.shareFor(lane).reservedUsd))
    )
      return null
    const skip = skippedIn(this.checkout, plan)
    const running = new Set(this.beside(lane).map(({ id }) => id))
    const wanted = lane.unfinishedTaskId ?? lane.claim?.tasks[0]?.id
    const taken = new Set([...skip, ...running])
    const task = readyTasks(plan.tasks, taken).find(({ id }) => id === wanted) ?? taskForLane(plan.tasks, skip, running)
    if (task) return tasksOfIteration(plan.tasks, task, { wholeSection: this.home().settings.bySection, skip: taken })
    return others.length > 0 ? null : []
  }
}
