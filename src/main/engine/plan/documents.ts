import { NightloopError } from '@shared/errors'
import type { Checkout } from '../checkout/checkout'

/** The text of a document that the loop can do without; null when it is missing or cannot be read. */
export function readDocument(checkout: Checkout, file: string): string | null {
  try {
    return (
      checkout.plan
        .files()
        .read(file)
        ?.replace(/^\uFEFF/, '') ?? null
    )
  } catch (error) {
    if (error instanceof NightloopError) return null
    throw error
  }
}
