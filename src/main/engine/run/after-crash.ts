import type { RunRecord } from '@main/adapters/storage/runs'
import type { Ending } from '@main/rules/state'
import type { Checkout } from '../checkout/checkout'
import type { Engine } from '../engine'
import { announceEnding, completeEnding, endingInRepo, markUnjudged, recordEnding } from './endings'
import { countersOf } from './limits'
import { endSurvivors, judgeCutOffWork } from './recover'
import { endInterrupted, interruptedRun, progressOf, settingsOf } from './saved-run'
import { resumeRun } from './start'

/**
 * Picks up after a dead engine: ends its survivors and, with `resumeRuns`, goes on with the runs that it may.
 * Looking changes nothing, so a checkout whose run does not go on is left exactly as it is.
 */
export async function pickUpAfterCrash(engine: Engine, resumeRuns: boolean): Promise<void> {
  engine.store.waits.endAll()
  const recoveries = engine.checkouts.all().map(async (checkout) => {
    const record = interruptedRun(checkout)
    if (!record) return
    const signal = checkout.nextStop
    const stillOurs = (): boolean => !signal.aborted && interruptedRun(checkout)?.id === record.id
    try {
      await checkout.queue.run(() => endSurvivors(checkout))
      await checkout.plan.refresh()
      if (!stillOurs()) return
      const unattended = record.request.origin !== 'foreground'
      const stopping = countersOf(record).wish === 'stop'
      const question = questionThatEnded(checkout, record)
      if (unattended && resumeRuns && (stopping || question)) await checkout.queue.run(() => judgeCutOffWork(checkout))
      if (!stillOurs()) return

      if (!unattended || stopping) endInterrupted(checkout)
      else if (question) end(checkout, record, question)
      else if (resumeRuns) await resumeRun(engine, checkout, 'crash')
      else markUnjudged(checkout)
    } catch (error) {
      if (stillOurs()) end(checkout, record, endingInRepo(checkout, error))
    }
  })
  await Promise.all(recoveries)
}

/** The run had asked something that it cannot go on without. */
function questionThatEnded(checkout: Checkout, record: RunRecord): Ending | null {
  const { onBlock, parallel } = settingsOf(checkout, record)
  const stopsToAsk = onBlock === 'stop' && parallel === 1
  const asked = checkout.services.inbox.items.find(
    ({ repoId, kind, createdAt }) =>
      repoId === checkout.id &&
      createdAt >= record.startedAt &&
      (kind === 'held-up' || (stopsToAsk && (kind === 'blocked' || kind === 'decide'))),
  )
  return asked ? { outcome: asked.kind === 'decide' ? 'decide' : 'blocked', message: asked.text, asked: true } : null
}

function end(checkout: Checkout, record: RunRecord, ending: Ending): void {
  recordEnding(checkout, record.id, completeEnding(checkout, ending, progressOf(checkout, record).used))
  announceEnding(checkout, ending)
}
