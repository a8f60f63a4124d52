import { NightloopError } from '@shared/errors'
import { isOpen, writersOf, type CanWrite, type Forge } from '@main/adapters/forges'
import { fetchBranches } from '@main/adapters/git'
import type { RunContext } from '../run/context'
import { transportOf, withMerge, withRemoteTip } from './branches'
import { ciStateOf, feedbackOf, newComments } from './feedback'
import { keysIn } from './pull-request-text'
import { branchOf, taskIdOf, type IssueWork, type KnownIssue } from './records'

interface Forged {
  forge: Forge
  canWrite: CanWrite
  tips: Map<string, string>
}

/** Fetches the branches, and opens again each issue whose pull request needs work. Returns the base's tip. */
export function followPullRequests(context: RunContext): Promise<string> {
  const { checkout, settings } = context
  const tracker = checkout.project.issues
  const issues = tracker.listing(settings.issues ?? '')?.issues ?? []
  return tracker.withForge(checkout, async (forge) => {
    const transport = await transportOf(context)
    const branches = issues.map(taskIdOf).map((id) => branchOf(id, tracker.workOn(id)))
    const tips = await fetchBranches(transport, [forge.defaultBranch, ...branches])
    const base = tips.get(forge.defaultBranch)
    if (!base)
      throw new NightloopError('usage', `${transport.remote.shown} has no ${forge.defaultBranch} yet. Push it first.`)
    const canWrite = writersOf(forge)
    for (const issue of issues) tracker.update(taskIdOf(issue), await follow(context, { forge, canWrite, tips }, issue))
    return base
  })
}

async function follow(context: RunContext, { forge, canWrite, tips }: Forged, issue: KnownIssue): Promise<IssueWork> {
  const { checkout } = context
  const taskId = taskIdOf(issue)
  const before = checkout.project.issues.workOn(taskId)
  const branch = branchOf(taskId, before)
  const remote = tips.get(branch) ?? null
  let work = await withRemoteTip(checkout, before, remote)

  const pull = work.pull ? await forge.pullRequest(work.pull.number) : remote && (await forge.findPullRequest(branch))
  const ci = pull && remote && isOpen(pull) ? await forge.ciResults(remote) : []
  if (pull) {
    const { number, url, state, body } = pull
    work = {
      ...work,
      // One that is not on record was opened just before a crash, or from another machine.
      done: work.done || !work.pull,
      pull: { number, url, state, title: issue.title, ci: ciStateOf(ci) },
      handled: [...new Set([...work.handled, ...keysIn(body)])],
      ciRounds: ciStateOf(ci) === 'passed' ? 0 : work.ciRounds,
    }
    if (!isOpen(pull)) return { ...work, feedback: null, done: true }
  }

  if (remote) work = await withMerge(context, work, { name: `origin/${branch}`, commit: remote, always: true })
  // Gitea calls no draft mergeable, so git is asked.
  const base = pull && tips.get(pull.base)
  if (pull && base) work = await withMerge(context, work, { name: pull.base, commit: base, always: false })
  const comments = pull ? await newComments(forge, pull.number, work.handled, canWrite) : []
  return { ...work, feedback: feedbackOf(work, comments, ci) }
}
