import type { Ending } from '../../loop/state'
import { sandboxes } from '../../sandbox/registry'
import type { RunRecord } from '../../storage/runs'
import type { Engine } from '../engine'
import { finishOwed } from '../iteration/finish-owed'
import { newShift } from '../iteration/shift'
import { openBench } from '../repo/bench'
import type { Repo } from '../repo/repo'
import { checkoutOf } from '../repo/sandbox-spec'
import { announceEnding, completeEnding, endingInRepo, recordEnding } from './endings'
import { wrapUp } from './prepare'
import { endInterrupted, environmentOf, interruptedRun, progressOf, settingsOf, takeUpRun } from './start'

/** Picks up after a dead engine: ends its survivors, judges what they did, and goes on with the runs that it may. */
export async function recover(engine: Engine, resumeRuns: boolean): Promise<void> {
  engine.store.waits.endAll()
  const recoveries = engine.repos.all().map(async (repo) => {
    const record = interruptedRun(repo)
    if (!record) return
    const signal = repo.nextStop
    const stillOurs = (): boolean => !signal.aborted && interruptedRun(repo)?.id === record.id
    const end = (ending: Ending): Promise<void> => {
      recordEnding(repo, record.id, completeEnding(repo, ending, progressOf(record).used))
      announceEnding(repo, ending)
      return tidyUpAfter(repo, record)
    }
    try {
      const goesOn = record.request.origin !== 'foreground' && progressOf(record).wish !== 'stop'
      await repo.queue.run(() => reconcile(repo, record, goesOn, signal))
      if (!stillOurs()) return
      const stopsToAsk = settingsOf(repo, record).onBlock === 'stop'
      const asked = engine.inbox.items.find(
        ({ repoId, kind, createdAt }) =>
          repoId === repo.id &&
          createdAt >= record.startedAt &&
          (kind === 'held-up' || (stopsToAsk && (kind === 'blocked' || kind === 'decide'))),
      )
      if (!goesOn) endInterrupted(repo)
      else if (asked)
        await end({ outcome: asked.kind === 'decide' ? 'decide' : 'blocked', message: asked.text, asked: true })
      else if (resumeRuns) await takeUpRun(engine, repo, 'crash')
    } catch (error) {
      if (stillOurs()) await end(endingInRepo(repo, error))
    }
  })
  await Promise.all(recoveries)
}

/** For a dead engine's run that will not go on after all: nothing of it is left running, and no rejected work stays. */
export function tidyUpAfter(repo: Repo, record: RunRecord): Promise<void> {
  const signal = repo.nextStop
  return repo.queue
    .run(() => reconcile(repo, record, false, signal))
    .catch((err: unknown) => repo.services.log.error({ err, repo: repo.id }, 'A run did not close cleanly'))
}

async function reconcile(repo: Repo, record: RunRecord, goesOn: boolean, signal: AbortSignal): Promise<void> {
  const settings = settingsOf(repo, record)
  repo.recovering = settings
  try {
    const hostEnv = await environmentOf(repo, record)
    await sandboxes[settings.sandbox].endSurvivors(checkoutOf(repo, hostEnv))
    const { owed, pending } = repo.ledger.value
    if (!owed && (goesOn || !pending?.rejected)) return
    repo.plan.refresh()
    const shift = newShift(await openBench(repo, settings, hostEnv), record, {
      signal,
      mayChangeBranch: false,
      allowance: () => ({ refusal: 'No agent is started during recovery from a crash.' }),
      show() {},
    })
    try {
      const heldUp = await finishOwed(shift)
      if (heldUp !== null) repo.raise({ kind: 'held-up', text: heldUp })
      if (!goesOn) await wrapUp(shift)
    } finally {
      await shift.session.close()
    }
  } finally {
    repo.recovering = null
    repo.touch()
  }
}
