import type { Plan, Task } from '@shared/model/plan'
import { UNPRINTABLE } from '@shared/text'
import { issuesPlan } from '@main/adapters/plans'
import { NO_WORK, taskIdOf, type IssueWork, type KnownIssue, type Listing } from './records'

const CHECKBOX = /^\s*(?:[-*+]|\d+[.)])\s+\[[ xX]\]\s+(\S.*)$/
const FENCE = /^\s*(?:```|~~~)/
/** The latest are kept, so that a long discussion does not crowd the task out. */
const MAX_DISCUSSION_CHARS = 30_000

/** Stands where a plan's file does: in messages, in the key of its task records, and as a path that does not exist. */
export const planNameOf = (label: string): string => `issues labelled ${label.replace(/[^\p{L}\p{N} _-]/gu, '-')}`

/** With `withFeedback`, an issue whose pull request needs more work is open again. */
export function planOf(
  { label, issues }: Pick<Listing, 'label' | 'issues'>,
  workOn: (taskId: string) => IssueWork = () => NO_WORK,
  withFeedback = false,
): Plan {
  const tasks = issues.map((issue, index) => {
    const { done, feedback } = workOn(taskIdOf(issue))
    const asked = withFeedback ? feedback?.text : undefined
    return { ...taskOf(issue, asked), done: done && asked === undefined, line: index + 1 }
  })
  return issuesPlan(planNameOf(label), tasks)
}

function taskOf(issue: KnownIssue, feedback: string | undefined): Omit<Task, 'done' | 'line'> {
  const criteria: string[] = []
  let inCode = false
  const prose = printable(issue.body)
    .split('\n')
    .filter((line) => {
      if (FENCE.test(line)) inCode = !inCode
      const criterion = inCode ? undefined : CHECKBOX.exec(line)?.[1]
      if (criterion) criteria.push(criterion.trim())
      return !criterion
    })
  const discussion = issue.comments.map(({ author, body }) => `${author} commented on the issue:\n${body}`).join('\n\n')
  return {
    id: taskIdOf(issue),
    url: issue.url,
    title: printable(issue.title),
    description: prose.join('\n').trim(),
    criteria,
    details: printable([discussion.slice(-MAX_DISCUSSION_CHARS), feedback].filter(Boolean).join('\n\n')),
    steps: [],
    priority: null,
    dependsOn: [],
    optional: false,
    section: null,
    specFile: null,
    parent: null,
    stage: null,
    parallel: null,
  }
}

const printable = (text: string): string => text.replace(UNPRINTABLE, '')
