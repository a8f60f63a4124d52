import { NightloopError } from '@shared/errors'
import { betweenIterations } from '../checkout/between-iterations'
import type { Checkout } from '../checkout/checkout'
import { checkCommands } from '../checkout/checks'
import { sandboxSettings } from '../checkout/sandboxed'
import { checkFreshCheckout } from './fresh-checkout'

/** Refuses to hand a commit on unless a clone of it would pass its checks. */
export async function requireFreshCheckout(checkout: Checkout, head: string, signal: AbortSignal): Promise<void> {
  if (checkCommands(checkout, sandboxSettings(checkout)).length === 0) return
  const problem = await betweenIterations(checkout, async (sandboxed) =>
    (await checkout.reader.head()).head === head
      ? checkFreshCheckout({ ...sandboxed, signal, activity: { show: () => undefined } })
      : 'The branch has moved meanwhile. Look at it again.',
  )
  signal.throwIfAborted()
  if (problem) throw new NightloopError('conflict', problem)
}
