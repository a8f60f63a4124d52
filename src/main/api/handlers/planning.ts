import type { planningCalls, planningTopics } from '@shared/contract/planning'
import type { RepoSettings } from '@shared/model/settings'
import type { Engine } from '../../engine/engine'
import type { Repo } from '../../engine/repo/repo'
import { initPlan } from '../../planning/init-plan'
import { UserEdits } from '../../planning/user-edits'
import { listLegacyHistory, readLegacyTranscript, screenshotsOf, suggestedSettings } from '../../plans'
import type { Handlers } from '../handler-types'
import { typedPath } from './complete-folder'

export function planningHandlers({ repos, store }: Engine): Handlers<typeof planningCalls, typeof planningTopics> {
  const edits = new WeakMap<Repo, UserEdits>()
  const editsOf = (repoId: string): UserEdits => {
    const repo = repos.get(repoId)
    const own = edits.get(repo) ?? new UserEdits(repo)
    edits.set(repo, own)
    return own
  }
  return {
    calls: {
      'plan.edit': ({ repoId, edit }) => editsOf(repoId).apply(edit),
      'plan.undo': ({ repoId, editId }) => editsOf(repoId).undo(editId),
      'plan.init': ({ path, format }) => initPlan(typedPath(path), format),
      'plan.suggestedSettings'({ repoId }) {
        const repo = repos.get(repoId)
        const saved = repo.savedSettings()
        const suggested = Object.entries(suggestedSettings(repo.plan.files()))
        return Object.fromEntries(suggested.filter(([key, value]) => saved[key as keyof RepoSettings] !== value))
      },
      'plan.oldHistory'({ repoId }) {
        const { plan } = repos.get(repoId)
        return listLegacyHistory(plan.files(), plan.require(), store.runs.startsOf(repoId))
      },
      'plan.oldTranscript'({ repoId, name }) {
        const repo = repos.get(repoId)
        return readLegacyTranscript(repo.path, repo.plan.require(), name)
      },
      'plan.screenshots'({ repoId, taskId }) {
        const repo = repos.get(repoId)
        return screenshotsOf(repo.path, repo.plan.require(), taskId)
      },
    },
    topics: {},
  }
}
