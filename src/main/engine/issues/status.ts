import { NightloopError } from '@shared/errors'
import type { ForgeStatus } from '@shared/model/issues'
import { isOpen } from '@main/adapters/forges'
import type { Checkout } from '../checkout/checkout'
import { ciStateOf } from './feedback'
import { isReadyToSend } from './publish'

export function forgeStatusOf(checkout: Checkout): ForgeStatus {
  const { issues } = checkout.project
  const label = checkout.settings().issues
  const { readAt, problem = null } = issues.attempt(label ?? '') ?? {}
  const pullRequests = Object.entries(issues.work.value.byTask).flatMap(([taskId, work]) => {
    if (!work.pull) return []
    const waiting = work.feedback ? `To take up: ${work.feedback.summary}` : isReadyToSend(work) ? 'To push' : null
    return { ...work.pull, taskId, waiting: isOpen(work.pull) ? waiting : null }
  })
  return {
    label,
    readAt: readAt ? new Date(readAt).toISOString() : null,
    problem,
    ignored: issues.listing(label ?? '')?.ignored ?? [],
    pullRequests: pullRequests.sort((one, other) => other.number - one.number),
  }
}

export async function refreshForgeStatus(checkout: Checkout): Promise<ForgeStatus> {
  const { issues } = checkout.project
  await issues.sync(checkout, 0)
  await checkout.plan.refresh()
  const { pullRequests, problem } = forgeStatusOf(checkout)
  const open = pullRequests.filter(isOpen)
  try {
    if (open.length > 0 && problem === null) {
      await issues.withForge(checkout, async (forge) => {
        for (const { taskId, number, title } of open) {
          const { url, state, head } = await forge.pullRequest(number)
          issues.update(taskId, { pull: { number, url, title, state, ci: ciStateOf(await forge.ciResults(head)) } })
        }
      })
    }
    return forgeStatusOf(checkout)
  } catch (error) {
    if (!(error instanceof NightloopError)) throw error
    return { ...forgeStatusOf(checkout), problem: error.message }
  }
}
