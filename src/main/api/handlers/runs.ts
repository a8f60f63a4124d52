import type { runCalls, runTopics } from '@shared/contract/runs'
import { NightloopError } from '@shared/errors'
import { loginEnvironment } from '@main/adapters/process/login-environment'
import type { Drafts } from '@main/features/drafting/drafts'
import {
  allowHost,
  answer,
  confirmNoSandbox,
  detectedChecks,
  dismiss,
  endingOfError,
  extendRun,
  pauseRuns,
  promptFor,
  reopen,
  resumeRuns,
  retry,
  situationOf,
  skip,
  startRun,
  stopRuns,
  type Checkout,
  type Engine,
} from '@main/engine'
import { assign } from '@main/rules/assignment'
import { onUnsubscribe, type Handlers } from '../handler-types'

export function runHandlers(engine: Engine, drafts: Drafts): Handlers<typeof runCalls, typeof runTopics> {
  const { checkouts, store } = engine
  const chosen = (repoId?: string): Checkout[] => (repoId === undefined ? checkouts.all() : [checkouts.get(repoId)])
  return {
    calls: {
      async 'runs.start'({ repoId, overrides }) {
        const checkout = checkouts.get(repoId)
        const started = await startRun(engine, { path: checkout.path, origin: 'app', overrides })
        if ((overrides.sandbox ?? 'none') === 'none') confirmNoSandbox(checkout)
        return { repoId: started.id }
      },
      'runs.startDetached': async (input) => ({
        repoId: (await startRun(engine, { ...input, origin: 'detached' })).id,
      }),
      async 'runs.stop'({ repoId }) {
        const [stopped] = await Promise.all([stopRuns(chosen(repoId)), repoId === undefined && drafts.cancelAll()])
        return stopped
      },
      'runs.pause': ({ repoId }) => pauseRuns(chosen(repoId)),
      'runs.resume': ({ repoId }) => resumeRuns(engine, chosen(repoId)),
      'runs.steer'({ repoId, text }) {
        const checkout = checkouts.get(repoId)
        checkout.project.steering.add(text)
        checkout.say('Steer', `For the next iteration: ${text}`)
      },
      'runs.withdrawSteering': ({ repoId, noteId }) => checkouts.get(repoId).project.steering.finish([noteId]),
      'runs.confirmNoSandbox': ({ repoId }) => confirmNoSandbox(checkouts.get(repoId)),
      'runs.extend': ({ repoId }) => extendRun(engine, checkouts.get(repoId)),
      async 'runs.previewPrompt'({ repoId }) {
        const checkout = checkouts.get(repoId)
        const plan = await checkout.plan.require()
        checkout.project.steering.readFiles('after-iteration')
        const next = assign(situationOf(checkout, plan))
        if ('outcome' in next) throw new NightloopError('usage', `There is no next iteration. ${next.message}`)
        const settings = checkout.settings()
        return promptFor(
          checkout,
          settings,
          plan,
          next,
          settings.checks ?? detectedChecks(checkout, settings, await loginEnvironment()),
        )
      },
      'runs.timeline'() {
        const { startedAt } = engine.night
        if (startedAt === null) return { iterations: [], waits: [] }
        const listed = ({ repoId }: { repoId: string | null }): boolean => repoId === null || checkouts.has(repoId)
        return {
          // The work of a worktree that has been removed is still its repository's.
          iterations: store.iterations.since(startedAt).flatMap((row) => {
            const repoId = listed(row) ? row.repoId : checkouts.projectOf(row.repoId)?.id
            return repoId === undefined ? [] : { ...row, repoId }
          }),
          waits: store.waits.since(startedAt).filter(listed),
        }
      },
      'inbox.answer': ({ id, text, allowTestChanges }) => answer(engine, id, text, allowTestChanges),
      'inbox.retry': ({ id }) => retry(engine, id),
      'inbox.skip': ({ id }) => skip(engine, id),
      'inbox.allowHost': ({ id, always }) => allowHost(engine, id, always),
      'inbox.reopen': ({ id, unhold }) => reopen(engine, id, unhold),
      'inbox.dismiss': ({ id }) => dismiss(engine, id),
    },
    topics: {
      async 'runs.attend'(input, emit, signal) {
        try {
          const { run } = await startRun(engine, { ...input, origin: 'foreground', onEvent: emit })
          onUnsubscribe(signal, () => run?.ask('stop'))
        } catch (error) {
          emit({ type: 'run-ended', ...endingOfError(error), iterations: 0, unverified: 0 })
        }
      },
      'runs.events': ({ repoId }, emit, signal) => onUnsubscribe(signal, checkouts.get(repoId).events.listen(emit)),
      terminal: ({ repoId, view, lane }, emit, signal) =>
        onUnsubscribe(signal, checkouts.get(repoId).screensOf(lane)[view].watch(emit)),
      notices: (_, emit, signal) => onUnsubscribe(signal, engine.notices.watch(emit)),
    },
  }
}
