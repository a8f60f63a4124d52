import type { repoCalls, repoTopics } from '@shared/contract/repos'
import {
  betweenIterations,
  boardOf,
  createWorktree,
  detectedChecks,
  endInterrupted,
  nearest,
  overviewOf,
  proposeCap,
  proposeSetUp,
  relocate,
  sandboxSettings,
  sandboxTargetOf,
  saveGlobalSettings,
  saveSettings,
  setUpWorktree,
  statusOf,
  withRelativeFiles,
  type Engine,
} from '@main/engine'
import { initRepository } from '@main/adapters/git'
import { loginEnvironment } from '@main/adapters/process/login-environment'
import { sandboxes } from '@main/adapters/sandboxes/registry'
import { removeFolder } from '@main/adapters/sandboxes/session-folder'
import { placeOf } from '@main/features/forms/match-protected'
import { refuseNewProblems } from '@shared/setting-rules'
import type { Handlers } from '../handler-types'
import { completeFolder, typedPath } from './complete-folder'
import { follow } from './follow'

export function repoHandlers(engine: Engine): Handlers<typeof repoCalls, typeof repoTopics> {
  const { checkouts } = engine
  return {
    calls: {
      'overview.get': () => overviewOf(engine),
      async 'repos.add'({ path, gitInit }) {
        if (gitInit) await initRepository(typedPath(path))
        return statusOf(await checkouts.add(typedPath(path)))
      },
      'repos.find'({ path }) {
        const checkout = nearest(checkouts.all(), path)
        return checkout && statusOf(checkout)
      },
      'repos.remove'({ repoId }) {
        const checkout = checkouts.get(repoId)
        checkouts.refuseWhileBusy(checkout)
        endInterrupted(checkout)
        checkouts.remove(checkout)
      },
      'repos.restore': async ({ repoId }) => statusOf(await checkouts.restore(repoId)),
      async 'repos.relocate'({ repoId, path, refuseUnrelated }) {
        const checkout = checkouts.get(repoId)
        await relocate(engine, checkout, typedPath(path), refuseUnrelated)
        return statusOf(checkout)
      },
      async 'repos.addWorktree'({ repoId, branch }) {
        const checkout = await createWorktree(engine, checkouts.get(repoId), branch)
        if (checkout.facts.value.needsSetUp)
          await betweenIterations(checkout, (sandboxed) => setUpWorktree(sandboxed, engine.closing))
        return statusOf(checkout)
      },
      async 'repos.removeSandbox'({ repoId }) {
        const checkout = checkouts.get(repoId)
        const target = sandboxTargetOf(checkout, await loginEnvironment())
        checkouts.refuseWhileBusy(checkout)
        await checkout.queue.run(async () => {
          await sandboxes[sandboxSettings(checkout).sandbox].remove(target)
          await removeFolder(engine.folders.laneSandboxes(checkout.id))
        })
      },
      'folders.complete': ({ prefix }) => completeFolder(prefix),
      async 'settings.get'({ repoId }) {
        const checkout = checkouts.get(repoId)
        return {
          settings: checkout.savedSettings(),
          detectedChecks: detectedChecks(checkout, checkout.settings(), await loginEnvironment()),
          proposedSetUp: proposeSetUp(checkout),
          proposedIterations: proposeCap(checkout.plan.shown),
        }
      },
      async 'settings.set'({ repoId, settings, unconfirmed = false }) {
        const checkout = checkouts.get(repoId)
        refuseNewProblems(settings, checkout.savedSettings(), placeOf(checkout.record))
        if (settings.sandbox) checkout.facts.update({ noSandboxUnconfirmed: unconfirmed })
        await saveSettings(checkout, withRelativeFiles(settings, checkout.path))
        return checkout.savedSettings()
      },
      'settings.setGlobal'({ settings }) {
        refuseNewProblems(settings, engine.settings.value)
        saveGlobalSettings(engine, settings)
        return engine.settings.value
      },
      async 'tasks.set'({ repoId, ids, ...change }) {
        const checkout = checkouts.get(repoId)
        const plan = checkout.plan.shown ?? (await checkout.plan.require())
        // Letting a task go also frees one that the loop parked.
        const freed = change.held === false ? { parked: null, attempts: 0 } : null
        engine.store.transaction(() =>
          ids.forEach((id) => checkout.project.tasks.update(plan, id, { ...change, ...freed })),
        )
        if (freed) checkout.project.resolveQuestions(ids)
      },
    },
    topics: {
      async overview(_, emit, signal) {
        await checkouts.readPlans()
        if (!signal.aborted && !engine.closing.aborted) follow(engine.changes, signal, () => emit(overviewOf(engine)))
      },
      async board({ repoId }, emit, signal) {
        const checkout = checkouts.get(repoId)
        await checkout.plan.refresh()
        if (!signal.aborted) follow(checkout.boardChanges, signal, () => emit(boardOf(checkout)))
      },
    },
  }
}
