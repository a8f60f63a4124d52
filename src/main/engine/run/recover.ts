import { sandboxes } from '@main/adapters/sandboxes/registry'
import { hasPendingStep, unacceptedWorkOf } from '@main/rules/checkout-state'
import type { Checkout } from '../checkout/checkout'
import { sandboxTargetOf } from '../checkout/sandbox-spec'
import { openSandboxed } from '../checkout/sandboxed'
import { finishPendingStep } from '../iteration/recover-iteration'
import { lanesOf } from '../lanes/lane-checkouts'
import { retireLanes } from '../lanes/retire-lanes'
import type { RunContext } from './context'
import { Activity } from './activity'
import { wrapUp } from './prepare'
import { environmentOf, settingsOf } from './saved-run'

/** Ends whatever a dead engine left running in a checkout. It changes no file. */
export async function endSurvivors(checkout: Checkout): Promise<void> {
  const record = checkout.services.store.runs.latest(checkout.id)
  if (!record) return
  const { sandbox } = settingsOf(checkout, record)
  const hostEnv = await environmentOf(checkout, record)
  for (const each of [checkout, ...lanesOf(checkout)])
    await sandboxes[sandbox].endSurvivors(sandboxTargetOf(each, hostEnv))
}

/** Whether a run that did not close properly has left something to judge or roll back. */
export function needsTidying(checkout: Checkout): boolean {
  const { state } = checkout
  if (lanesOf(checkout).length > 0) return true
  const work = unacceptedWorkOf(state.value)
  return hasPendingStep(state.value) || (work !== null && work.rejected && work.dispute === null)
}

/**
 * Outside a run: judges the iteration that was cut off, and leaves no rejected work on the branch. It starts no agent.
 * The caller holds the checkout's queue. A failure is logged, and shows in the state's staying as it was.
 */
export async function judgeCutOffWork(checkout: Checkout): Promise<void> {
  const { store, changes, log } = checkout.services
  const record = store.runs.latest(checkout.id)
  if (!record || !needsTidying(checkout)) return
  const signal = checkout.nextStop
  const settings = (checkout.recovering = settingsOf(checkout, record))
  changes.send()
  try {
    await checkout.plan.refresh()
    const sandboxed = await openSandboxed(checkout, settings, await environmentOf(checkout, record))
    try {
      const context: RunContext = {
        ...sandboxed,
        runId: record.id,
        runStartedAt: record.startedAt,
        signal,
        activity: new Activity(() => {}),
        allowance: () => ({ refusal: 'No agent is started during recovery from a crash.' }),
      }
      const heldUp = await finishPendingStep(context)
      if (heldUp !== null) checkout.raise({ kind: 'held-up', text: heldUp })
      else await retireLanes(context)
      await wrapUp(sandboxed)
    } finally {
      await sandboxed.close()
    }
  } catch (err) {
    log.error({ err, checkout: checkout.id }, 'Work that was cut off could not be judged')
  } finally {
    checkout.recovering = null
    changes.send()
  }
}
