import type { Finding, Snapshot } from '@shared/model/iteration'
import { findHazards } from '@main/adapters/git'
import type { Checkout } from '../checkout/checkout'

/** New ways in which git could run a program. Nightloop is safe from them, but the user's terminal and editor are not. */
export async function newHazards(checkout: Checkout, after: Snapshot, iteration: number): Promise<Finding[]> {
  const known = checkout.facts.value.hazards
  const hazards = await findHazards(checkout.location, after.tree, checkout.reader)
  checkout.facts.update({ hazards })
  const fresh = Object.entries(hazards).flatMap(([key, { digest, finding }]) =>
    known && known[key]?.digest !== digest ? finding : [],
  )
  for (const { message } of fresh) checkout.report(message, iteration)
  return fresh
}
