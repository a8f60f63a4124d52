import { NightloopError } from '@shared/errors'
import type { Iteration } from '@shared/model/iteration'
import { markdownLiteral } from '@shared/text'
import { isOpen, type Forge } from '@main/adapters/forges'
import { pushCommit } from '@main/adapters/git'
import type { RunContext } from '../run/context'
import { finishMerge, transportOf } from './branches'
import { syncIssues } from './judging'
import { withEvidence } from './pull-request-text'
import { branchOf, taskIdOf, type IssueWork, type KnownIssue } from './records'

export const isReadyToSend = ({ done, doneBy, feedback, unsent }: IssueWork): boolean =>
  done && doneBy !== null && feedback === null && unsent.length > 0

/** Pushes each finished issue and opens or extends its pull request. Returns why some could not be, by task. */
export function publishFinished(
  context: RunContext,
  base: string,
  except: ReadonlySet<string>,
): Promise<Map<string, string>> {
  const { checkout, settings, signal } = context
  const tracker = checkout.project.issues
  return tracker.publishing.run(async () => {
    const failures = new Map<string, string>()
    await syncIssues(checkout)
    for (const issue of tracker.listing(settings.issues ?? '')?.issues ?? []) {
      const taskId = taskIdOf(issue)
      if (signal.aborted || except.has(taskId) || !isReadyToSend(tracker.workOn(taskId))) continue
      try {
        await tracker.withForge(checkout, (forge) => publish(context, forge, issue, base))
      } catch (error) {
        if (signal.aborted) break
        if (!(error instanceof NightloopError)) throw error
        const work = tracker.workOn(taskId)
        const state = work.remote === work.tip ? 'was pushed, but its pull request is still to do' : 'was not pushed'
        failures.set(taskId, `${taskId} is done on ${branchOf(taskId, work)}, which ${state}. ${error.message}`)
      }
    }
    return failures
  })
}

/** Every step can be taken again after a crash or a lost answer. */
async function publish(context: RunContext, forge: Forge, issue: KnownIssue, base: string): Promise<void> {
  const { checkout } = context
  const tracker = checkout.project.issues
  const taskId = taskIdOf(issue)
  const { unsent, pull: known } = tracker.workOn(taskId)
  const iterations = (): Iteration[] =>
    unsent.flatMap(({ repoId, iteration }) => checkout.services.store.iterations.get(repoId, iteration) ?? [])
  refuseSecrets(iterations())
  await finishMerge(context, taskId, iterations())

  const work = tracker.workOn(taskId)
  const branch = branchOf(taskId, work)
  const tip = work.tip ?? base
  if (branch === forge.defaultBranch) throw new NightloopError('usage', 'It is the default branch.')
  let pull = known ? await forge.pullRequest(known.number) : await forge.findPullRequest(branch)
  const isEmpty = !pull && (await checkout.reader.isAncestor(tip, base))
  if (isEmpty) checkout.report(`The agent called ${taskId} done without changing anything, so it has no pull request.`)
  else if (pull && !isOpen(pull))
    checkout.report(`${pull.url} is ${pull.state}, so the new work on ${taskId} was not pushed. It is on ${branch}.`)
  else {
    await pushCommit(await transportOf(context), tip, branch)
    tracker.update(taskId, { remote: tip })
    const body = withEvidence(pull?.body ?? `Closes ${markdownLiteral(taskId)}`, iterations(), work.handled)
    if (pull && body !== pull.body) await forge.setDescription(pull.number, body)
    const verb = pull ? 'Updated' : 'Opened'
    pull ??= await forge.openDraft({ branch, base: forge.defaultBranch, title: issue.title, body })
    checkout.say('Forge', `${verb} ${pull.url} for ${taskId}.`, 'good')
  }
  const status = pull && { number: pull.number, url: pull.url, state: pull.state, title: issue.title, ci: null }
  tracker.update(taskId, { unsent: [], pull: status })
}

/** A push cannot be taken back. */
function refuseSecrets(iterations: Iteration[]): void {
  const flagged = iterations.find(({ flags, review }) => !review && flags.some(({ kind }) => kind === 'secret'))
  if (flagged) {
    throw new NightloopError(
      'conflict',
      `Iteration ${flagged.iteration} seems to add a secret. If it does not, accept it in Review.`,
    )
  }
}
