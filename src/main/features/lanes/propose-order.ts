import { z } from 'zod'
import type { ProposedLink } from '@shared/contract/lanes'
import { NightloopError } from '@shared/errors'
import { canHoldDependencies } from '@shared/lanes'
import { MAX_DRAFT_TASKS } from '@shared/model/draft'
import type { Plan } from '@shared/model/plan'
import { parsePlainly } from '@shared/plain-issues'
import { faultInLinks } from '@main/adapters/plans'
import { fenced } from '@main/rules/brief'
import instructions from '../../../../resources/prompts/propose-order.md?raw'
import type { Inquiry } from '../drafting/ask-agent'
import { faultOf, findAnswer, Key, listOf, type Reading } from '../drafting/read-reply'

const MAX_TASK_CHARS = 1500

const Answer = z.object({
  tasks: z.array(z.object({ id: Key, dependsOn: listOf(Key), why: z.string().trim().catch('') })),
})

/** One link for each open task that waits for another open one. */
export function readOrder({ tasks }: Plan, text: string): Reading<ProposedLink[]> {
  const found = findAnswer(text)
  if ('fault' in found) return found
  const { data, error } = parsePlainly(Answer, found.answer)
  if (!data) return faultOf(error)
  const fault = faultInLinks(tasks, data.tasks)
  if (fault) return { fault }

  const open = new Set(tasks.filter(({ done }) => !done).map(({ id }) => id))
  const reply = [...open].flatMap((id) => {
    const own = data.tasks.filter((link) => link.id === id)
    const dependsOn = [...new Set(own.flatMap((link) => link.dependsOn))].filter((other) => open.has(other))
    return dependsOn.length > 0 ? { id, dependsOn, why: own[0]?.why ?? '' } : []
  })
  return { reply }
}

/** Refuses a plan for which the answer would be paid for and of no use. */
export function orderInquiry(plan: Plan): Inquiry<ProposedLink[]> {
  const open = plan.tasks.filter(({ done, optional }) => !done && !optional)
  if (!canHoldDependencies(plan))
    throw new NightloopError('usage', `${plan.file} has no place for dependencies, so no agent was asked.`)
  if (open.length > MAX_DRAFT_TASKS)
    throw new NightloopError('usage', `An agent can propose dependencies for up to ${MAX_DRAFT_TASKS} open tasks.`)
  const listed = open.map(({ id, title, description, criteria, steps, specFile }) =>
    JSON.stringify({
      id,
      title,
      text: [description, ...criteria, ...steps].join('\n').trim().slice(0, MAX_TASK_CHARS) || undefined,
      file: specFile ?? undefined,
    }),
  )
  return {
    prompt: `${instructions.trim()}\n\n## The open tasks of ${plan.file}\n\n${fenced(listed.join('\n'))}\n`,
    read: (answer) => readOrder(plan, answer),
  }
}
