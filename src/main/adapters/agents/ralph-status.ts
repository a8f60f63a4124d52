import type { Span } from './code-fences'

export interface RalphStatus {
  exitSignal: boolean
  /** Signs of completion besides the exit signal. */
  indicators: number
  blocked: boolean
  recommendation: string
}

const OPENING = /^[ \t*`]*(?:---RALPH_STATUS---|RALPH_STATUS:)/gm
const CLOSING = '---END_RALPH_STATUS---'
const ENTRY = /^[ \t*-]*([A-Z_]+)\**:\**(.*)$/gm
const NOTHING_LEFT = /^(all (\w+ ){1,3}(complete|completed|done|met)\b|no (remaining|further|more) (work|tasks)\b)/i

/** The last RALPH_STATUS block of a message. */
export function readRalphStatus(message: string, fences: Span[]): RalphStatus | null {
  const opening = [...message.matchAll(OPENING)].at(-1)
  if (!opening) return null
  // The usual prompt shows the block in a fence and agents copy that, so a fence that ends the message is no quotation.
  const fence = fences.find(({ from, to }) => from <= opening.index && opening.index < to)
  if (fence && message.slice(fence.to).trim() !== '') return null

  const block = message.slice(opening.index + opening[0].length).split(CLOSING, 1)[0] ?? ''
  const values = new Map<string, string>()
  for (const [, key = '', value = ''] of block.matchAll(ENTRY)) if (!values.has(key)) values.set(key, value.trim())
  const is = (key: string, word: string): boolean => values.get(key)?.replace(/[*`]/g, '').toUpperCase() === word
  const recommendation = values.get('RECOMMENDATION') ?? ''
  return {
    exitSignal: is('EXIT_SIGNAL', 'TRUE'),
    indicators: Number(is('STATUS', 'COMPLETE')) + Number(NOTHING_LEFT.test(recommendation)),
    blocked: is('STATUS', 'BLOCKED'),
    recommendation,
  }
}
