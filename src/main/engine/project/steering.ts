import { NightloopError } from '@shared/errors'
import type { Checkout } from '../checkout/checkout'

/**
 * Queues the lines that were added to the steering file. A file that is merely not empty holds no news,
 * and neither does one from which the agent has deleted what it finished.
 */
export function noticeSteering(checkout: Checkout, moment: 'before-iteration' | 'after-iteration'): void {
  const file = checkout.plan.shown?.documents.find(({ role }) => role === 'steering')?.file
  if (!file) return
  const lines =
    readDocument(checkout, file)
      ?.split(/\r?\n/)
      .filter((line) => line.trim() !== '') ?? []
  const { steeringSeen, steering } = checkout.ledger.value
  const seen = new Set(steeringSeen ?? lines)
  const added = lines.filter((line) => !seen.has(line))
  checkout.ledger.update({
    // A rollback may yet bring deleted lines back, so they are forgotten only when the next iteration begins.
    steeringSeen: moment === 'before-iteration' ? lines : [...seen, ...added],
    steering: added.length === 0 ? steering : [...steering, `New in ${file}:\n\n${added.join('\n')}`],
  })
}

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
