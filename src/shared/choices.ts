import { z } from 'zod'
import { readDecision, type DecideOption } from './decide-options'
import { UNPRINTABLE } from './text'

const LABEL_CHARS = 36

/** What a button on a question does. */
export const Choice = z.discriminatedUnion('action', [
  z.object({ action: z.literal('answer'), label: z.string(), text: z.string() }),
  z.object({ action: z.enum(['retry', 'skip']), label: z.string() }),
])
export type Choice = z.infer<typeof Choice>

export interface Question {
  kind: string
  taskId: string | null
  text: string
}

/** A DECIDE's options in their order, or trying again; and then skipping, where there is a task to skip. */
export function choicesOf({ kind, taskId, text }: Question): Choice[] {
  const own: Choice[] =
    kind === 'decide' ? readDecision(text).options.map(answerWith) : [{ action: 'retry', label: 'Try again' }]
  return taskId === null ? own : [...own, { action: 'skip', label: 'Skip task' }]
}

/** A DECIDE's text beside its buttons. The options stay in it unless the buttons show every word of them. */
export function besideButtons(text: string): string {
  const { question, options } = readDecision(text)
  const allShown = options.every((option) => labelOf(option) === `${option.name}. ${option.text}`)
  return (allShown && question) || text
}

/** The answer holds the option's words, since the agent that gets it starts with a fresh context. */
export function answerWith(option: DecideOption): Extract<Choice, { action: 'answer' }> {
  return { action: 'answer', label: labelOf(option), text: `Option ${option.name}: ${option.text}` }
}

/** Its number and its first words, without the explanation that follows a dash or a colon. */
export function labelOf({ name, text }: DecideOption): string {
  const [head = text] = text
    .replace(UNPRINTABLE, '')
    .replaceAll('`', '')
    .split(/ [-–—] |[:;.] | \(/)
  return `${name}. ${shortened(head, LABEL_CHARS)}`
}

export function shortened(text: string, length: number): string {
  const characters = [...text]
  if (characters.length <= length) return text
  const start = characters.slice(0, length).join('')
  return `${start.replace(/,? \S{0,12}$/u, '')}…`
}
