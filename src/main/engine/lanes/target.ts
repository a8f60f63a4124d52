import { setTimeout as delay } from 'node:timers/promises'
import { NightloopError } from '@shared/errors'
import { listed, MINUTE_MS } from '@shared/format'
import { currentBranch } from '@main/adapters/git'
import { writePlanFiles, type Texts } from '@main/adapters/plans'
import { awaitWholePlan } from '../checkout/checkpoint'
import { HeldUp } from '../checkout/held-up'
import { retakeSnapshot } from '../checkout/sandboxed'
import { noticeMergedTasks } from '../project/merged-tasks'
import { copyOnDisk, copyWith, mergeCopies, planTextsAt, type PlanCopy } from '../project/worktree-plan'
import type { RunContext } from '../run/context'

/** How long a landing waits for the user to finish a merge or a rebase. */
const OBSTACLE_PATIENCE_MS = 2 * MINUTE_MS
const OBSTACLE_POLL_MS = 500

/** A commit, with the plan as it stands there. That may hold edits which are not committed. */
export interface Tip {
  commit: string
  copy: PlanCopy
}

export type Moved = { kind: 'moved' } | { kind: 'tip-changed' } | { kind: 'in-the-way'; reason: string }

/** The branch that lanes start from and land on. The caller holds the home checkout's queue. */
export class Target {
  /** Where the branch was last seen or put. */
  private known: string | null = null
  private lastCopy: PlanCopy | null = null

  constructor(
    private readonly home: RunContext,
    readonly branch: string | null,
  ) {}

  async tip(): Promise<Tip> {
    const commit = await this.undoAgentsMove()
    return { commit, copy: (this.lastCopy = (await this.committedPlan(commit)) ?? (await this.planOnDisk())) }
  }

  /**
   * Moves the branch from `from` to `to`, and makes on the plan the changes from `base` to `copy`.
   * The user's uncommitted work stays as it is. Every part can be repeated after a crash.
   */
  async move(
    from: string,
    to: string,
    base: Texts,
    copy: PlanCopy,
    waitsFor: (obstacle: string) => void,
  ): Promise<Moved> {
    const { checkout, workspace } = this.home
    const obstacle = await this.awaitNoObstacle(waitsFor)
    if (obstacle) return { kind: 'in-the-way', reason: obstacle }
    if ((await this.commit()) !== from) return { kind: 'tip-changed' }
    const onDisk = (await this.committedPlan(from)) ? null : await this.planOnDisk()

    const moved = await checkout.plan.betweenEdits(async (): Promise<Moved> => {
      const present = onDisk && (copyOnDisk(checkout, onDisk.plan.file) ?? onDisk)
      const merged = present && (await mergeCopies(base, copy, present.texts))
      const files = [...new Set([...Object.keys(merged ?? {}), ...Object.keys(present?.texts ?? {})])]
      if (from !== to && this.isCheckedOut()) {
        const now = await retakeSnapshot(this.home, 'before-landing', undefined)
        if (now.head !== from) return { kind: 'tip-changed' }
        const skip = new Set(files.map((file) => checkout.location.prefix + file))
        const inTheWay = await workspace.advance(now, to, (path) => skip.has(path))
        if (inTheWay.length > 0)
          return {
            kind: 'in-the-way',
            reason: `Your uncommitted changes to ${listed(inTheWay)} are in the way. Commit or stash them.`,
          }
      } else if (from !== to && !(this.branch !== null && (await workspace.moveBranch(this.branch, from, to)))) {
        return {
          kind: 'in-the-way',
          reason: `${this.branch ?? 'The detached HEAD'} cannot be moved from here. Check it out in ${checkout.name} again.`,
        }
      }
      this.known = to
      const differing = files.filter((file) => (merged?.[file] ?? null) !== (present?.texts[file] ?? null))
      await writePlanFiles(checkout.path, Object.fromEntries(differing.map((file) => [file, merged?.[file] ?? null])))
      return { kind: 'moved' }
    })
    await checkout.plan.refresh()
    checkout.project.gitChanged()
    void noticeMergedTasks(checkout.project)
    return moved
  }

  /** An agent can write every ref, and so put its commits on the branch unchecked. This moves it back, and returns the tip. */
  async undoAgentsMove(): Promise<string> {
    const { checkout, workspace } = this.home
    const { known, branch } = this
    const commit = (this.known = await this.commit())
    if (known === null || known === commit || branch === null) return commit

    const added = await checkout.reader.commitsBetween(known, commit)
    const unlanded = await Promise.all(
      checkout.lanes.map(async ({ state: { value }, reader }) =>
        value.kind === 'clean' ? [] : reader.commitsBetween(value.accepted.snapshot.head, (await reader.head()).head),
      ),
    )
    const unchecked = added.filter((id) => unlanded.flat().includes(id))
    if (unchecked.length === 0) return commit
    const text = `${branch} was moved from ${known.slice(0, 7)} to ${commit.slice(0, 7)}, onto a lane’s work that had not landed.`
    if (unchecked.length < added.length) throw new HeldUp(`${text} Move it back or keep it, then resume.`)
    await workspace.saveRef(`refs/heads/${branch}`, known)
    checkout.report(`${text} It has been moved back.`)
    return (this.known = known)
  }

  private isCheckedOut(): boolean {
    return currentBranch(this.home.checkout.location) === this.branch
  }

  private async commit(): Promise<string> {
    const { reader } = this.home.checkout
    const commit = this.branch === null ? (await reader.head()).head : await reader.branchTip(this.branch)
    if (commit === null)
      throw new HeldUp(
        `The branch ${this.branch} is gone, so the lanes have nowhere to land. Make it again, then resume.`,
      )
    return commit
  }

  /** While the checkout is on another branch, a plan that git tracks is that branch's on disk. Null where the disk has the right one. */
  private async committedPlan(commit: string): Promise<PlanCopy | null> {
    const { checkout } = this.home
    const last = this.lastCopy ?? (checkout.plan.shown && { plan: checkout.plan.shown, texts: {} })
    if (this.isCheckedOut() || !last) return null
    const committed = await planTextsAt(checkout, commit, last.plan)
    const tracked = Object.keys(committed).some(
      (file) => file === last.plan.file || file.startsWith(`${last.plan.file}/`),
    )
    return tracked ? copyWith(last.plan, committed) : null
  }

  private async planOnDisk(): Promise<PlanCopy> {
    const { checkout } = this.home
    await awaitWholePlan(this.home)
    const copy = copyOnDisk(checkout, checkout.plan.lastRead().file)
    if (!copy)
      throw new NightloopError('plan-error', 'One of the plan’s documents cannot be read. Mend it and start again.')
    checkout.project.tasks.dropReopened(copy.plan, checkout)
    checkout.project.steering.readFiles('before-iteration')
    return copy
  }

  private async awaitNoObstacle(waitsFor: (obstacle: string) => void): Promise<string | null> {
    const { workspace, signal } = this.home
    for (let waitedMs = 0; ; waitedMs += OBSTACLE_POLL_MS) {
      const obstacle = await workspace.obstacle()
      if (!obstacle || waitedMs >= OBSTACLE_PATIENCE_MS || signal.aborted) return obstacle
      if (waitedMs === 0) waitsFor(obstacle)
      await delay(OBSTACLE_POLL_MS)
    }
  }
}
