import type { planningCalls, planningTopics } from '@shared/contract/planning'
import type { RepoSettings } from '@shared/model/settings'
import type { Checkout, Engine } from '@main/engine'
import { initPlan } from '@main/features/planning/init-plan'
import { UserEdits } from '@main/features/planning/user-edits'
import { listLegacyHistory, readLegacyTranscript, screenshotsOf, suggestedSettings } from '@main/adapters/plans'
import type { Handlers } from '../handler-types'
import { typedPath } from './complete-folder'

export function planningHandlers({ checkouts, store }: Engine): Handlers<typeof planningCalls, typeof planningTopics> {
  const edits = new WeakMap<Checkout, UserEdits>()
  const editsOf = (repoId: string): UserEdits => {
    const checkout = checkouts.get(repoId)
    const own = edits.get(checkout) ?? new UserEdits(checkout)
    edits.set(checkout, own)
    return own
  }
  return {
    calls: {
      'plan.edit': ({ repoId, edit }) => editsOf(repoId).apply(edit),
      'plan.undo': ({ repoId, editId }) => editsOf(repoId).undo(editId),
      'plan.init': ({ path, format }) => initPlan(typedPath(path), format),
      'plan.suggestedSettings'({ repoId }) {
        const checkout = checkouts.get(repoId)
        const saved = checkout.savedSettings()
        const suggested = Object.entries(suggestedSettings(checkout.plan.files()))
        return Object.fromEntries(suggested.filter(([key, value]) => saved[key as keyof RepoSettings] !== value))
      },
      async 'plan.oldHistory'({ repoId }) {
        const { plan } = checkouts.get(repoId)
        return listLegacyHistory(plan.files(), await plan.require(), store.runs.startsOf(repoId))
      },
      async 'plan.oldTranscript'({ repoId, name }) {
        const checkout = checkouts.get(repoId)
        return readLegacyTranscript(checkout.path, await checkout.plan.require(), name)
      },
      async 'plan.screenshots'({ repoId, taskId }) {
        const checkout = checkouts.get(repoId)
        return screenshotsOf(checkout.path, await checkout.plan.require(), taskId)
      },
    },
    topics: {},
  }
}
