import { labelOf, shortened, type Question } from '@shared/choices'
import { readDecision } from '@shared/decide-options'
import { aboutTask } from '@shared/task-names'
import { scrub } from '@main/adapters/process/scrub'
import type { Asked } from './codes'

/** With the question's 500, three of these fit ntfy's 4,096 bytes in any script, and nine fit a Telegram message. */
const OPTION_CHARS = 160

export interface PhoneButton {
  code: string
  label: string
  /** The option's line in the message; null for a button that explains itself. */
  line: string | null
}

export interface PhoneQuestion {
  id: string
  text: string
  buttons: PhoneButton[]
}

/** A question as it may leave the machine. Each option is scrubbed alone, so that a long question cuts none off. */
export function phoneQuestion({ kind, taskId, text }: Question, { id, buttons }: Asked): PhoneQuestion {
  const { question, options } = kind === 'decide' ? readDecision(text) : { question: text, options: [] }
  return {
    id,
    text: scrub(aboutTask(taskId, question)),
    buttons: buttons.map(({ code, choice }, index) => {
      const option = options[index]
      if (!option) return { code, label: choice.label, line: null }
      const safe = { name: option.name, text: scrub(option.text) }
      return { code, label: labelOf(safe), line: `${safe.name}. ${shortened(safe.text, OPTION_CHARS)}` }
    }),
  }
}

export function withLines(text: string, buttons: PhoneButton[]): string {
  return [text, ...buttons.map(({ line }) => line)].filter(Boolean).join('\n')
}
