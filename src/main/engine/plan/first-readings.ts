import { setTimeout as delay, setImmediate as nextTurn } from 'node:timers/promises'
import type { Engine } from '../engine'
import type { Checkout } from '../checkout/checkout'

/** By then the window is up. */
const AFTER_LAUNCH_MS = 1000

/** Gives every plan a reading, and lets other work, such as opening a window, go on in between. */
export async function readPlans(engine: Engine): Promise<void> {
  const recalled: Checkout[] = []
  for (const checkout of engine.checkouts.all()) {
    if (checkout.plan.hasReading || !isOpen(engine, checkout)) continue
    if (checkout.plan.recall()) recalled.push(checkout)
    else checkout.plan.refresh()
    await nextTurn()
  }
  if (recalled.length === 0) return
  readAgain(engine, recalled).catch((err: unknown) => engine.log.error({ err }, 'The plans could not be read'))
}

/** Makes the next launch quicker. */
export function leaveReadings({ checkouts }: Engine): void {
  for (const checkout of checkouts.all()) checkout.plan.leaveReading()
}

async function readAgain(engine: Engine, checkouts: Checkout[]): Promise<void> {
  await delay(AFTER_LAUNCH_MS, undefined, { ref: false })
  for (const checkout of checkouts) {
    if (isOpen(engine, checkout)) checkout.plan.refresh()
    await nextTurn()
  }
  // A branch may have been switched before it was watched.
  engine.changes.send()
}

function isOpen({ closing, checkouts }: Engine, checkout: Checkout): boolean {
  return !closing.aborted && checkouts.has(checkout.id)
}
