import { type AgentEvent, UNKNOWN_USAGE } from '@shared/model/agent'
import { TextTail } from '@shared/text-tail'
import type { AgentReader } from '../agent'
import { crashError } from './errors'
import { plainText } from './plain-text'
import { withoutEcho } from './prompt-echo'

export const FINAL_MESSAGE_CHARS = 2 ** 20
const UNFINISHED_LINE_CHARS = 2 ** 16
/** The end of an overlong line waits for the next piece from its last escape or return on, if that is this near. */
const CONTROL_SEQUENCE_CHARS = 256
/** Room for an echo that prefixes each line of the prompt. */
const ECHO_GROWTH = 4

/** Reads an agent that prints plain text: its final message is the end of its output. */
export function createPlainReader(prompt: string): AgentReader {
  // More than the final message is kept, so that an echo reaching into it is seen from its first line.
  const kept = new TextTail(FINAL_MESSAGE_CHARS + ECHO_GROWTH * prompt.length)
  let unfinished = ''

  function take(raw: string): AgentEvent[] {
    const text = plainText(raw)
    kept.add(text)
    return text ? [{ type: 'output', text }] : []
  }

  function finalMessage(): string {
    const recent = kept.last(FINAL_MESSAGE_CHARS).split('\n')
    const lines = withoutEcho(kept.last().split('\n'), plainText(prompt))
    return lines.slice(-recent.length).join('\n').slice(-FINAL_MESSAGE_CHARS).trim()
  }

  return {
    push(piece) {
      const lineEnd = piece.lastIndexOf('\n') + 1
      let cut = lineEnd && unfinished.length + lineEnd
      unfinished += piece
      if (unfinished.length - cut > UNFINISHED_LINE_CHARS) cut = safeCut(unfinished)
      if (!cut) return []
      const ready = unfinished.slice(0, cut)
      unfinished = unfinished.slice(cut)
      return take(ready)
    },
    finish(exit) {
      const events = take(unfinished)
      const message = finalMessage()
      const clean = exit.code === 0 && !exit.signal
      const error = clean ? null : crashError(exit, message.slice(message.lastIndexOf('\n') + 1))
      return { events, report: { finalMessage: message, clean, error, usage: UNKNOWN_USAGE, conversation: null } }
    },
  }
}

function safeCut(line: string): number {
  const control = Math.max(line.lastIndexOf('\x1b'), line.lastIndexOf('\r'))
  return line.length - control <= CONTROL_SEQUENCE_CHARS ? control : line.length
}
