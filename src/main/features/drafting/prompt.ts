import type { DraftBrief, Proposal } from '@shared/model/draft'
import type { Plan } from '@shared/model/plan'
import questions from '../../../../resources/prompts/draft-questions.md?raw'
import instructions from '../../../../resources/prompts/draft.md?raw'
import { fenced } from '@main/rules/brief'

const MAX_QUOTED_ANSWER_CHARS = 100_000
const NO_QUESTIONS = 'Nobody can answer questions now. Where something is open, choose, and list it in `assumptions`.'

function asAnswered({ tasks, ...rest }: Proposal): string {
  // The user may have removed a task that others waited for.
  const keys = new Set(tasks.map(({ key }) => key))
  const listed = tasks.map(({ key, dependsOn, ...task }) => ({
    id: key,
    ...task,
    dependsOn: dependsOn.filter((other) => keys.has(other)),
  }))
  return JSON.stringify({ ...rest, tasks: listed }, null, 2)
}

export function draftPrompt({ idea, mayAsk, answers, revision }: DraftBrief, plan: Plan | null): string {
  const answered = answers.map(({ question, answer }) => `- ${question}\n  ${answer.trim() || '(Left to you.)'}`)
  const sections = [
    instructions.trim(),
    mayAsk ? questions.trim() : NO_QUESTIONS,
    plan?.tasks.length &&
      `## The existing plan\n\nYour tasks will follow those in ${plan.file}. Read it, and repeat none of them.`,
    `## The idea\n\n${fenced(idea)}`,
    answers.length && `## Your questions, with the user’s answers\n\n${answered.join('\n')}`,
    revision && `## The draft so far\n\n${fenced(asAnswered(revision.proposal))}`,
    revision && `## What to change\n\n${fenced(revision.wish)}\n\nKeep the rest, and answer with the whole draft.`,
  ]
  return `${sections.filter(Boolean).join('\n\n')}\n`
}

export function secondTryPrompt(prompt: string, answer: string, fault: string): string {
  const quoted = fenced(answer.slice(-MAX_QUOTED_ANSWER_CHARS))
  return `${prompt}\n## Your last answer could not be used\n\n${quoted}\n\n${fault} Answer again, in full.\n`
}
