import { messageOf } from '@shared/errors'
import { setAlarm } from './clock'
import { upcomingWindow, type ScheduleWindow } from '@shared/schedule'
import { assign } from '@main/rules/assignment'
import { coalesced } from '../channel'
import type { Engine } from '../engine'
import { situationOf } from '../project/situation'
import type { Checkout } from '../checkout/checkout'
import { startRun } from '../run/start'

/** Changes come in bursts, and a schedule is set by the minute. */
const REPLAN_MS = 500

/** The next window of its schedule that has not been acted on. The schedule for all leaves out worktrees and samples. */
export function windowOf(checkout: Checkout, now: number): ScheduleWindow | null {
  const shared = checkout.parent || checkout.record.demo ? null : checkout.services.settings.value.schedule
  const schedule = checkout.savedSettings().schedule ?? shared
  if (!schedule) return null
  const window = upcomingWindow(schedule, now)
  return window.opensAt === checkout.facts.value.lastWindowAt ? upcomingWindow(schedule, window.closesAt) : window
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
      checkout.facts.update({ lastWindowAt: opensAt })
      if (await hasWork(checkout))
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

/** Whether starting it unasked would give an agent something to do. A question that is still open is not asked again. */
async function hasWork(checkout: Checkout): Promise<boolean> {
  const { plan } = await checkout.plan.refresh()
  if (!plan || checkout.run) return false
  const asking = checkout.services.inbox.items.some(
    ({ repoId, kind }) => repoId === checkout.id && (kind === 'blocked' || kind === 'decide'),
  )
  const finished = checkout.services.store.runs.latest(checkout.id)?.ending?.outcome === 'complete'
  return (
    !(asking && checkout.savedSettings().onBlock === 'stop') && 'kind' in assign(situationOf(checkout, plan, finished))
  )
}
