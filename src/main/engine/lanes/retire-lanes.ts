import { existsSync } from 'node:fs'
import { messageOf } from '@shared/errors'
import { listed } from '@shared/format'
import { saveBeforeRemoval } from '../checkout/before-removal'
import type { Checkout } from '../checkout/checkout'
import { openSandboxed, takeSnapshot } from '../checkout/sandboxed'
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
 * Deletes a checkout's lanes, and closes those that are `open`. Work that was cut off there is judged first, and lands
 * or is set aside. The caller holds the home checkout's queue.
 */
export async function retireLanes(home: RunContext, open: RunContext[] = []): Promise<void> {
  // A lane that was landing may have written its files into the checkout already, so it goes first.
  const isLanding = ({ state: { value } }: Checkout): number =>
    Number(value.kind === 'running' && value.landing !== undefined)
  for (const lane of [...lanesOf(home.checkout)].sort((a, b) => isLanding(b) - isLanding(a))) {
    const context = open.find(({ checkout }) => checkout === lane)
    const whyKept = await emptyLane(home, lane, context).catch(messageOf)
    markUnjudged(lane)
    if (whyKept !== null) {
      home.checkout.report(
        `The folder of lane ${lane.lane?.number} stays. ${whyKept} When you have what you need: git worktree remove --force ${lane.location.topDir}`,
      )
    }
    await removeLane(lane, home.hostEnv, whyKept !== null)
  }
}

/** Returns why its folder must stay, if it must. */
async function emptyLane(home: RunContext, checkout: Checkout, open: RunContext | undefined): Promise<string | null> {
  // One that is gone, or was never set up, holds no work.
  if (!existsSync(checkout.path) || checkout.state.value.accepted === null) return (await open?.close()) ?? null
  const landing = new LandingQueue(new Target(home, landingBranchOf(checkout)), (job) => job())
  const sandboxed = open ?? (await openSandboxed(checkout, { ...home.settings, onBlock: 'continue' }, home.hostEnv))
  const context = { ...home, ...sandboxed, lane: { landing, turns: new CheckTurns(() => false), beside: () => [] } }
  try {
    await checkout.plan.refresh()
    const state = checkout.state.value
    if (state.kind === 'running' && state.landing)
      await moveLane(context, await takeSnapshot(context, 'before-move'), state.landing)
    await finishPendingStep(context)
    await setUnacceptedAside(context)
    const unsaved = await saveBeforeRemoval(context)
    return unsaved.length === 0 ? null : `No checkpoint holds ${listed(unsaved)}.`
  } finally {
    await sandboxed.close()
  }
}
