import { existsSync } from 'node:fs'
import { messageOf, NightloopError } from '@shared/errors'
import type { Schedule } from '@shared/model/settings'
import { setAlarm } from './clock'
import { upcomingWindow, type ScheduleWindow } from '@shared/schedule'
import { assign } from '@main/rules/assignment'
import { coalesced } from '../channel'
import type { Engine } from '../engine'
import { folderGone } from '../plan/plan-reading'
import { situationOf } from '../project/situation'
import type { Checkout } from '../checkout/checkout'
import { startRun } from '../run/start'

/** Changes come in bursts, and a schedule is set by the minute. */
const REPLAN_MS = 500
const UNCONFIRMED = 'It has no sandbox, and you have not confirmed that. Confirm it on its page, or choose a sandbox.'

/** The schedule for all leaves out worktrees and samples. */
function scheduleOf(checkout: Checkout): Schedule | null {
  const shared = checkout.parent || checkout.record.demo ? null : checkout.services.settings.value.schedule
  return checkout.savedSettings().schedule ?? shared
}

/** The next window of its schedule that has not been acted on. */
export function windowOf(checkout: Checkout, now: number): ScheduleWindow | null {
  const schedule = scheduleOf(checkout)
  if (!schedule) return null
  const window = upcomingWindow(schedule, now)
  const { lastWindowAt } = checkout.facts.value
  const hasRun = window.opensAt <= lastWindowAt && lastWindowAt < window.closesAt
  return hasRun ? upcomingWindow(schedule, window.closesAt) : window
}

/** A window that has run, and is edited so that it is still open, is the same window. */
export function noteScheduleEdit(checkout: Checkout): void {
  const now = Date.now()
  const schedule = scheduleOf(checkout)
  const window = schedule && upcomingWindow(schedule, now)
  const { lastWindowClosesAt } = checkout.facts.value
  if (window && window.opensAt <= now && window.opensAt < lastWindowClosesAt)
    checkout.facts.update({ lastWindowAt: window.opensAt, lastWindowClosesAt: window.closesAt })
}

/** The checkout whose "No sandbox" applies to this one and has not been confirmed, if any. */
export function unconfirmedBy(checkout: Checkout): Checkout | null {
  const owner = checkout.record.settings.sandbox ? checkout : (checkout.parent ?? checkout)
  return checkout.savedSettings().sandbox === 'none' && owner.facts.value.noSandboxUnconfirmed ? owner : null
}

export function confirmNoSandbox(checkout: Checkout): void {
  unconfirmedBy(checkout)?.facts.update({ noSandboxUnconfirmed: false })
}

/**
 * Starts each repository once in each window of its schedule, also when the machine wakes or the engine starts inside one.
 * Returns the function that stops it.
 */
export function runSchedules(engine: Engine): () => void {
  let cancelAlarm: (() => void) | undefined
  const replan = coalesced(REPLAN_MS, () => {
    cancelAlarm?.()
    const now = Date.now()
    const due = engine.checkouts.all().flatMap((checkout) => {
      const window = windowOf(checkout, now)
      return window ? { checkout, window } : []
    })
    for (const { checkout, window } of due) if (window.opensAt <= now) void open(checkout, window)
    if (due.length > 0) cancelAlarm = setAlarm(Math.min(...due.map(({ window }) => window.opensAt)), replan)
  })

  async function open(checkout: Checkout, { opensAt, closesAt }: ScheduleWindow): Promise<void> {
    try {
      checkout.facts.update({ lastWindowAt: opensAt, lastWindowClosesAt: closesAt })
      if (!(await hasWork(checkout))) return
      if (unconfirmedBy(checkout)) throw new NightloopError('usage', UNCONFIRMED)
      await startRun(engine, { path: checkout.path, origin: 'app', overrides: {}, deadline: closesAt })
    } catch (error) {
      checkout.raise({ kind: 'warning', text: `The scheduled run could not start. ${messageOf(error)}` })
    }
  }

  const stopListening = engine.changes.listen(replan)
  replan()
  return () => {
    stopListening()
    replan.cancel()
    cancelAlarm?.()
  }
}

/**
 * Whether starting it unasked would give an agent something to do. A question that is still open is not asked again.
 * Throws why its plan cannot be read; a folder that has no plan yet is no failure.
 */
async function hasWork(checkout: Checkout): Promise<boolean> {
  if (!existsSync(checkout.path)) throw new NightloopError('usage', folderGone(checkout.path))
  const { schedule, worktree, onBlock, issues, pullRequests } = checkout.savedSettings()
  const isForProject = worktree || schedule === null
  if ((isForProject ? checkout.project.checkouts : [checkout]).some(({ run }) => run)) return false
  const { plan, problem } = await checkout.plan.refresh()
  if (issues === null && problem && problem.kind !== 'missing') throw new NightloopError('plan-error', problem.message)
  if (checkout.run) return false
  const asking = checkout.services.inbox.items.some(
    ({ repoId, kind, taskId }) =>
      repoId === checkout.id && (kind === 'blocked' || kind === 'decide') && (onBlock === 'stop' || taskId === null),
  )
  const finished = checkout.services.store.runs.latest(checkout.id)?.ending?.outcome === 'complete'
  // Only a run finds out what is new on the forge, and it calls no agent if nothing is.
  if (issues !== null) return !asking || pullRequests
  return !asking && plan !== null && 'kind' in assign(situationOf(checkout, plan, finished))
}
