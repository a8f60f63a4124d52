import type { PreflightFinding } from '@shared/contract/setup'
import { NightloopError } from '@shared/errors'
import { plural } from '@shared/format'
import { issueMemoryOf, runnableIssues } from '@main/engine'
import { explained, ok, warning } from './findings'
import type { Target } from './target'

const NAMED_ISSUES = 3

/** Null where the tasks are a plan's. */
export async function issueFindings({ checkout, settings, hostEnv }: Target): Promise<PreflightFinding[] | null> {
  try {
    const found = await runnableIssues(checkout.path, settings, hostEnv, issueMemoryOf(checkout))
    if (!found) return null
    const { label, ignored } = found.listing
    const open = found.plan.tasks.filter(({ done }) => !done).length
    return [
      found.atMost.tasks.some(({ done }) => !done)
        ? ok('Issues', `${plural(open, 'issue')} labelled ${label} to do.`)
        : warning('Issues', `No open issue labelled ${label} is left to do.`, 'Label one, or check the label’s name.'),
      ...ignored.slice(0, NAMED_ISSUES).map(({ id, why }) => warning('Issues', `${id} is left out.`, why)),
    ]
  } catch (error) {
    if (!(error instanceof NightloopError)) throw error
    return [explained('Issues', 'error', error.message, 'Mend that, or work from a plan.')]
  }
}
