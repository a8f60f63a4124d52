import { plural } from '@shared/format'
import type { Plan } from '@shared/model/plan'
import { isOpen } from '@main/adapters/forges'
import { assign } from '@main/rules/assignment'
import type { Survey } from '@main/rules/state'
import { checkFreshCheckout } from '../evidence/fresh-checkout'
import { situationOf } from '../project/situation'
import type { RunContext } from '../run/context'
import { placeBranch } from './branches'
import { followPullRequests } from './follow'
import { isReadyToSend, publishFinished } from './publish'

/** One run's pull requests. Its lanes work on a branch for each issue, and nothing is done on the checkout's own. */
export class PullRequestRun {
  private readonly reported = new Set<string>()
  private readonly inHand = new Set<string>()

  private constructor(
    private readonly home: RunContext,
    readonly base: string,
  ) {}

  /** Finds the feedback, and sends what an earlier run could not. */
  static async open(home: RunContext): Promise<PullRequestRun> {
    home.activity.show('Reading the pull requests')
    try {
      const run = new PullRequestRun(home, await followPullRequests(home))
      await run.publish()
      return run
    } finally {
      home.activity.end()
    }
  }

  /** Null where the branch cannot be used, which parks the task. */
  async branchFor(plan: Plan, taskId: string): Promise<string | null> {
    const placed = await placeBranch(this.home, taskId, this.base)
    if ('branch' in placed) return placed.branch
    this.park(plan, taskId, placed.obstacle)
    return null
  }

  /** Runs a lane's iteration. An issue that it finishes is sent once a fresh copy of its branch passes the checks. */
  async withIteration<T>(lane: RunContext, taskId: string, iterate: () => Promise<T>): Promise<T> {
    const { project, plan } = lane.checkout
    this.inHand.add(taskId)
    const result = await iterate()
    const problem = isReadyToSend(project.issues.workOn(taskId)) ? await checkFreshCheckout(lane) : null
    if (problem !== null && !lane.signal.aborted) {
      const text = `The work was not pushed, since a fresh checkout fails. ${problem}`
      project.issues.update(taskId, { done: false, doneBy: null })
      project.tasks.update(plan.lastRead(), taskId, { feedback: text })
      this.park(plan.lastRead(), taskId, text)
    }
    this.inHand.delete(taskId)
    await this.publish()
    return result
  }

  private park(plan: Plan, taskId: string, text: string): void {
    const { checkout } = this.home
    checkout.project.tasks.update(plan, taskId, { parked: text })
    checkout.raise({ kind: 'parked', taskId, text })
  }

  /** What fails is tried again after the next iteration, at the end, and by the next run. */
  private async publish(): Promise<string[]> {
    const failures = await publishFinished(this.home, this.base, this.inHand)
    for (const [taskId, text] of failures) {
      if (!this.reported.has(taskId)) this.home.checkout.report(text)
      this.reported.add(taskId)
    }
    return [...failures.values()]
  }

  /** For when no lane has an issue. Steering and failing checks have no branch of their own, and so are no work. */
  async conclude(): Promise<Survey> {
    const { checkout } = this.home
    const [failure] = await this.publish()
    const plan = await checkout.plan.require()
    const next = assign({ ...situationOf(checkout, plan), steered: false, checks: [] })
    if (!('outcome' in next)) return { kind: 'work' }
    if (failure)
      return { kind: 'over', ending: { outcome: 'blocked', message: `${failure} The next run tries again.` } }
    if (next.outcome !== 'complete' || plan.tasks.length === 0) return { kind: 'over', ending: next }
    const pulls = plan.tasks.flatMap(({ id }) => checkout.project.issues.workOn(id).pull ?? []).filter(isOpen)
    const links = pulls.map(({ url }) => url).join(' ')
    const message = `No issue needs work. ${plural(pulls.length, 'pull request is', 'pull requests are')} open${links ? `: ${links}` : '.'}`
    return { kind: 'over', ending: { outcome: 'complete', message } }
  }
}
