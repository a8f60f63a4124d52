import type { repoCalls, repoTopics } from '@shared/contract/repos'
import type { Engine } from '../../engine/engine'
import { readPlans } from '../../engine/first-readings'
import { isQuestion } from '../../engine/inbox'
import { detectedChecks } from '../../engine/iteration/checking'
import { benchSettings, betweenIterations } from '../../engine/repo/bench'
import { nearest } from '../../engine/repo/real-folder'
import { checkoutOf } from '../../engine/repo/sandbox-spec'
import { proposeCap } from '../../engine/run/limits'
import { withRelativeFiles } from '../../engine/run/readiness'
import { endInterrupted } from '../../engine/run/start'
import { boardOf, overviewOf, statusOf } from '../../engine/status'
import { createWorktree, setUpWorktree } from '../../engine/worktrees'
import { initRepository } from '../../git'
import { loginEnvironment } from '../../process/login-environment'
import { sandboxes } from '../../sandbox/registry'
import type { Handlers } from '../handler-types'
import { completeFolder, typedPath } from './complete-folder'
import { follow } from './follow'

export function repoHandlers(engine: Engine): Handlers<typeof repoCalls, typeof repoTopics> {
  const { repos } = engine
  return {
    calls: {
      'overview.get': () => overviewOf(engine),
      async 'repos.add'({ path, gitInit }) {
        if (gitInit) await initRepository(typedPath(path))
        return statusOf(await repos.add(typedPath(path)))
      },
      'repos.find'({ path }) {
        const repo = nearest(repos.all(), path)
        return repo && statusOf(repo)
      },
      'repos.remove'({ repoId }) {
        const repo = repos.get(repoId)
        repos.remove(repo)
        endInterrupted(repo)
      },
      async 'repos.relocate'({ repoId, path }) {
        const repo = repos.get(repoId)
        await repos.relocate(repo, typedPath(path))
        return statusOf(repo)
      },
      async 'repos.addWorktree'({ repoId, branch }) {
        const repo = await createWorktree(engine, repos.get(repoId), branch)
        if (repo.ledger.value.needsSetUp) await betweenIterations(repo, (bench) => setUpWorktree(bench, engine.closing))
        return statusOf(repo)
      },
      async 'repos.removeSandbox'({ repoId }) {
        const repo = repos.get(repoId)
        const checkout = checkoutOf(repo, await loginEnvironment())
        repos.refuseWhileBusy(repo)
        await repo.queue.run(() => sandboxes[benchSettings(repo).sandbox].remove(checkout))
      },
      'folders.complete': ({ prefix }) => completeFolder(prefix),
      'settings.get'({ repoId }) {
        const repo = repos.get(repoId)
        return {
          settings: repo.savedSettings(),
          detectedChecks: detectedChecks(repo),
          proposedIterations: proposeCap(repo.plan.shown),
        }
      },
      'settings.set'({ repoId, settings }) {
        const repo = repos.get(repoId)
        repo.update({ settings: { ...repo.record.settings, ...withRelativeFiles(settings, repo.path) } })
        return repo.savedSettings()
      },
      'settings.setGlobal'({ settings }) {
        engine.settings.update(settings)
        engine.fleet.review()
        engine.changes.send()
        return engine.settings.value
      },
      'tasks.set'({ repoId, ids, ...change }) {
        const repo = repos.get(repoId)
        const { file } = repo.plan.shown ?? repo.plan.require()
        // Letting a task go also frees one that the loop parked.
        const freed = change.held === false ? { parked: null, attempts: 0 } : null
        engine.store.transaction(() => ids.forEach((id) => repo.tasks.update(file, id, { ...change, ...freed })))
        if (freed)
          engine.inbox.resolve((item) => item.repoId === repoId && isQuestion(item) && ids.includes(item.taskId ?? ''))
      },
    },
    topics: {
      async overview(_, emit, signal) {
        await readPlans(engine)
        if (!signal.aborted && !engine.closing.aborted) follow(engine.changes, signal, () => emit(overviewOf(engine)))
      },
      board({ repoId }, emit, signal) {
        const repo = repos.get(repoId)
        repo.plan.refresh()
        follow(repo.boardChanges, signal, () => emit(boardOf(repo)))
      },
    },
  }
}
