import stripAnsi from 'strip-ansi'
import { findLiteralLines } from './checklist'
import { oneLine } from './checklist-editor'

/** Up to the mark, the mark, up to the text (with a number such as `#1`), and the text. */
const STEP = /^(\s*(?:[-*+]|\d{1,9}[.)])\s+\[)([ xX~/-]?)(\](?![([])\s*(?:#\d+\s+)?)(.*?)\s*$/s

/** A checkbox inside a task. */
export interface Step {
  at: number
  text: string
  done: boolean
}

export function stepsIn(lines: string[], literal = findLiteralLines('the task', lines)): Step[] {
  return lines.flatMap((line, at) => {
    const [step, , mark = '', , text = ''] = (!literal[at] && STEP.exec(stripAnsi(line))) || []
    return step === undefined ? [] : [{ at, text, done: mark.toLowerCase() === 'x' }]
  })
}

export function markSteps(lines: string[], done: boolean): string[] {
  const wrong = new Set(stepsIn(lines).flatMap((step) => (step.done === done ? [] : step.at)))
  return lines.map((line, at) => (wrong.has(at) ? stripAnsi(line).replace(/\[.?\]/, done ? '[x]' : '[ ]') : line))
}

/**
 * Gives plain lines these steps, in the places of the old ones, or at `home` if there were none. A step that stays
 * keeps its line. A new or reworded one is open, unless `done`.
 */
export function setSteps(
  lines: string[],
  texts: string[],
  home: number,
  { done = false, numbered = false } = {},
): string[] {
  const old = stepsIn(lines)
  const unused = new Set(old)
  const written = texts.map((text, index) => {
    const same = [...unused].find((step) => step.text === text)
    const number = numbered ? `#${index + 1} ` : ''
    if (!same) return `- [${done ? 'x' : ' '}] ${number}${oneLine(text)}\n`
    unused.delete(same)
    const line = lines[same.at] ?? ''
    return numbered ? line.replace(/(?<=\] )#\d+ /, number) : line
  })
  if (old.length === 0) return [...lines.slice(0, home), ...written, ...lines.slice(home)]
  const places = new Map(old.map((step, index) => [step.at, index]))
  return lines.flatMap((line, at) => {
    const index = places.get(at)
    return index === undefined ? line : written.slice(index, index === old.length - 1 ? undefined : index + 1)
  })
}
