import type { Ending } from '@main/rules/state'
import { sandboxes } from '@main/adapters/sandboxes/registry'
import type { RunRecord } from '@main/adapters/storage/runs'
import type { Engine } from '../engine'
import { finishOwed } from '../iteration/finish-owed'
import { newRunContext } from './context'
import { openSandboxed } from '../checkout/sandboxed'
import type { Checkout } from '../checkout/checkout'
import { sandboxTargetOf } from '../checkout/sandbox-spec'
import { announceEnding, completeEnding, endingInRepo, recordEnding } from './endings'
import { wrapUp } from './prepare'
import { endInterrupted, environmentOf, interruptedRun, progressOf, settingsOf, resumeRun } from './start'

/** Picks up after a dead engine: ends its survivors, judges what they did, and goes on with the runs that it may. */
export async function recover(engine: Engine, resumeRuns: boolean): Promise<void> {
  engine.store.waits.endAll()
  const recoveries = engine.checkouts.all().map(async (checkout) => {
    const record = interruptedRun(checkout)
    if (!record) return
    const signal = checkout.nextStop
    const stillOurs = (): boolean => !signal.aborted && interruptedRun(checkout)?.id === record.id
    const end = (ending: Ending): Promise<void> => {
      recordEnding(checkout, record.id, completeEnding(checkout, ending, progressOf(record).used))
      announceEnding(checkout, ending)
      return tidyUpAfter(checkout, record)
    }
    try {
      const goesOn = record.request.origin !== 'foreground' && progressOf(record).wish !== 'stop'
      await checkout.queue.run(() => reconcile(checkout, record, goesOn, signal))
      if (!stillOurs()) return
      const stopsToAsk = settingsOf(checkout, record).onBlock === 'stop'
      const asked = engine.inbox.items.find(
        ({ repoId, kind, createdAt }) =>
          repoId === checkout.id &&
          createdAt >= record.startedAt &&
          (kind === 'held-up' || (stopsToAsk && (kind === 'blocked' || kind === 'decide'))),
      )
      if (!goesOn) endInterrupted(checkout)
      else if (asked)
        await end({ outcome: asked.kind === 'decide' ? 'decide' : 'blocked', message: asked.text, asked: true })
      else if (resumeRuns) await resumeRun(engine, checkout, 'crash')
    } catch (error) {
      if (stillOurs()) await end(endingInRepo(checkout, error))
    }
  })
  await Promise.all(recoveries)
}

/** For a dead engine's run that will not go on after all: nothing of it is left running, and no rejected work stays. */
export function tidyUpAfter(checkout: Checkout, record: RunRecord): Promise<void> {
  const signal = checkout.nextStop
  return checkout.queue
    .run(() => reconcile(checkout, record, false, signal))
    .catch((err: unknown) => checkout.services.log.error({ err, checkout: checkout.id }, 'A run did not close cleanly'))
}

async function reconcile(checkout: Checkout, record: RunRecord, goesOn: boolean, signal: AbortSignal): Promise<void> {
  const settings = settingsOf(checkout, record)
  checkout.recovering = settings
  try {
    const hostEnv = await environmentOf(checkout, record)
    await sandboxes[settings.sandbox].endSurvivors(sandboxTargetOf(checkout, hostEnv))
    const { owed, pending } = checkout.ledger.value
    if (!owed && (goesOn || !pending?.rejected)) return
    checkout.plan.refresh()
    const context = newRunContext(await openSandboxed(checkout, settings, hostEnv), record, {
      signal,
      mayChangeBranch: false,
      allowance: () => ({ refusal: 'No agent is started during recovery from a crash.' }),
      show() {},
    })
    try {
      const heldUp = await finishOwed(context)
      if (heldUp !== null) checkout.raise({ kind: 'held-up', text: heldUp })
      if (!goesOn) await wrapUp(context)
    } finally {
      await context.session.close()
    }
  } finally {
    checkout.recovering = null
    checkout.touch()
  }
}
