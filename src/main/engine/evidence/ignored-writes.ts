import { join } from 'node:path'
import { z } from 'zod'
import type { Iteration } from '@shared/model/iteration'
import { changedAt, writtenSince } from '@main/adapters/checks'
import { lstatOf } from '@main/adapters/process/paths'
import type { Slot } from '@main/adapters/storage/documents'
import type { Checkout } from '../checkout/checkout'
import type { CheckContext } from '../checkout/checks'
import { planFilesOf } from '../checkout/git-queries'
import type { Inspection } from '../iteration/inspect'
import { outsideGit } from './copy'

const MAX_REMEMBERED = 5000
/** A file's time can lag the clock by a tick of the kernel's. */
const CLOCK_TICK_MS = 20

/** `harmless`: the checks have passed without it. */
const IgnoredWrite = z.object({ path: z.string(), at: z.number(), harmless: z.boolean() })
export type IgnoredWrite = z.infer<typeof IgnoredWrite>

/** A lane's work is judged again on the tip. What was written in between is not the agent's. */
const lastNoted = new WeakMap<Checkout, string>()

function slotOf({ services, id }: Checkout): Slot<IgnoredWrite[]> {
  return services.store.documents.slot(`ignored-writes:${id}`, z.array(IgnoredWrite))
}

/** The files outside git that are as an agent left them. A rollback does not remove them, so they are remembered. */
export function ignoredWrites(checkout: Checkout): IgnoredWrite[] {
  return (slotOf(checkout).load() ?? []).filter(({ path, at }) => {
    const stats = lstatOf(join(checkout.location.topDir, path))
    return stats !== undefined && changedAt(stats) === at
  })
}

/** Adds this iteration's. It may run beside the checks: what they write is newer than the call. */
export async function noteIgnoredWrites(context: CheckContext, begun: Iteration, found: Inspection): Promise<void> {
  const { checkout } = context
  if (lastNoted.get(checkout) === begun.startedAt) return
  lastNoted.set(checkout, begun.startedAt)
  const untilMs = Date.now() - CLOCK_TICK_MS
  const isPlanFile = planFilesOf(checkout, [found.planBefore, found.planAfter])
  const roots = (await outsideGit(context, found.after)).filter((path) => !isPlanFile(path))
  const written = await writtenSince(checkout.location.topDir, roots, Date.parse(begun.startedAt))
  const fresh = [...written].filter(([path, at]) => at < untilMs && !isPlanFile(path))
  if (fresh.length === 0) return
  const earlier = ignoredWrites(checkout).filter(({ path }) => !written.has(path))
  const all = [...earlier, ...fresh.map(([path, at]) => ({ path, at, harmless: false }))]
  slotOf(checkout).save(all.slice(-MAX_REMEMBERED))
}

export function markHarmless(checkout: Checkout, writes: IgnoredWrite[]): void {
  if (writes.some(({ harmless }) => !harmless))
    slotOf(checkout).save(writes.map((write) => ({ ...write, harmless: true })))
}
