import type { runCalls, runTopics } from '@shared/contract/runs'
import { NightloopError } from '@shared/errors'
import type { Drafts } from '../../drafting/drafts'
import { allowHost, answer, dismiss, retry, skip } from '../../engine/answers'
import type { Engine } from '../../engine/engine'
import { detectedChecks } from '../../engine/iteration/checking'
import { situationOf } from '../../engine/iteration/look-ahead'
import { promptFor } from '../../engine/iteration/prompt'
import type { Repo } from '../../engine/repo/repo'
import { noticeSteering } from '../../engine/repo/steering'
import { pauseRuns, resumeRuns, stopRuns } from '../../engine/run/control'
import { endingOfError } from '../../engine/run/endings'
import { startRun } from '../../engine/run/start'
import { assign } from '../../loop/assignment'
import { onUnsubscribe, type Handlers } from '../handler-types'

export function runHandlers(engine: Engine, drafts: Drafts): Handlers<typeof runCalls, typeof runTopics> {
  const { repos, store } = engine
  const chosen = (repoId?: string): Repo[] => (repoId === undefined ? repos.all() : [repos.get(repoId)])
  return {
    calls: {
      async 'runs.start'({ repoId, overrides }) {
        return { repoId: (await startRun(engine, { path: repos.get(repoId).path, origin: 'app', overrides })).id }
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
        const repo = repos.get(repoId)
        repo.ledger.update({ steering: [...repo.ledger.value.steering, text] })
        repo.say('Steer', `For the next iteration: ${text}`)
      },
      'runs.previewPrompt'({ repoId }) {
        const repo = repos.get(repoId)
        const plan = repo.plan.require()
        noticeSteering(repo, 'after-iteration')
        const next = assign(situationOf(repo, plan))
        if ('outcome' in next) throw new NightloopError('usage', `There is no next iteration. ${next.message}`)
        const settings = repo.settings()
        return promptFor(repo, settings, plan, next, settings.checks ?? detectedChecks(repo))
      },
      'runs.timeline'() {
        const { startedAt } = engine.night
        if (startedAt === null) return { iterations: [], waits: [] }
        const listed = ({ repoId }: { repoId: string | null }): boolean => repoId === null || repos.has(repoId)
        return {
          iterations: store.iterations.since(startedAt).filter(listed),
          waits: store.waits.since(startedAt).filter(listed),
        }
      },
      'inbox.answer': ({ id, text, allowTestChanges }) => answer(engine, id, text, allowTestChanges),
      'inbox.retry': ({ id }) => retry(engine, id),
      'inbox.skip': ({ id }) => skip(engine, id),
      'inbox.allowHost': ({ id, always }) => allowHost(engine, id, always),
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
      'runs.events': ({ repoId }, emit, signal) => onUnsubscribe(signal, repos.get(repoId).events.listen(emit)),
      terminal: ({ repoId, view }, emit, signal) => onUnsubscribe(signal, repos.get(repoId).screens[view].watch(emit)),
      notices: (_, emit, signal) => onUnsubscribe(signal, engine.notices.watch(emit)),
    },
  }
}
