import { existsSync } from 'node:fs'
import { messageOf } from '@shared/errors'
import type { Checkout } from '../checkout/checkout'
import { openSandboxed } from '../checkout/sandboxed'
import { setUnacceptedAside } from '../checkout/set-aside'
import { finishPendingStep } from '../iteration/recover-iteration'
import type { RunContext } from '../run/context'
import { markUnjudged } from '../run/endings'
import { CheckTurns } from './check-turns'
import { LandingQueue } from './landing-queue'
import { landingBranchOf, lanesOf, removeLane } from './lane-checkouts'
import { moveLane } from './move-lane'
import { Target } from './target'

/**
 * Deletes a checkout's lanes. Work that was cut off there is judged first, and lands or is set aside.
 * The caller holds the home checkout's queue.
 */
export async function retireLanes(home: RunContext): Promise<void> {
  // A lane that was landing may have written its files into the checkout already, so it goes first.
  const isLanding = ({ state: { value } }: Checkout): number =>
    Number(value.kind === 'running' && value.landing !== undefined)
  for (const lane of [...lanesOf(home.checkout)].sort((a, b) => isLanding(b) - isLanding(a))) {
    try {
      if (lane.state.value.kind !== 'clean' && existsSync(lane.path)) await finishWork(home, lane)
      markUnjudged(lane)
      await removeLane(lane, home.hostEnv)
    } catch (error) {
      markUnjudged(lane)
      home.checkout.report(`A lane could not be cleared away, so its folder stays: ${lane.path}. ${messageOf(error)}`)
      await removeLane(lane, home.hostEnv, true)
    }
  }
}

async function finishWork(home: RunContext, checkout: Checkout): Promise<void> {
  const landing = new LandingQueue(new Target(home, landingBranchOf(checkout)), (job) => job())
  await checkout.plan.refresh()
  const sandboxed = await openSandboxed(checkout, { ...home.settings, onBlock: 'continue' }, home.hostEnv)
  const context = { ...home, ...sandboxed, lane: { landing, turns: new CheckTurns(() => false), beside: () => [] } }
  try {
    const state = checkout.state.value
    if (state.kind === 'running' && state.landing) await moveLane(context, state.landing)
    await finishPendingStep(context)
    await setUnacceptedAside(context)
  } finally {
    await sandboxed.close()
  }
}
