import stripAnsi from 'strip-ansi'
import type { Exit } from '../../process/command'
import type { AgentReader, AgentRequest } from '../agent'
import { type Fields, parseFields } from './fields'
import { Turn } from './turn'

/** A longer line, such as a tool result that holds a video, is dropped unread. */
export const MAX_LINE_CHARS = 16 * 2 ** 20
const OUTPUT_LINE_CHARS = 4000

/** How one CLI's stream of JSON lines is read. */
export interface Protocol {
  onEvent(event: Fields): void
  /** A line outside the protocol: the CLI's own standard error. */
  onOutput?(line: string): void
  onExit?(exit: Exit): void
}

export function createStreamReader(request: AgentRequest, createProtocol: (turn: Turn) => Protocol): AgentReader {
  const turn = new Turn(request.resume?.usage)
  const protocol = createProtocol(turn)
  let unfinished = ''
  let overlong = false
  let lastOutput = ''

  function append(part: string): void {
    overlong ||= unfinished.length + part.length > MAX_LINE_CHARS
    unfinished = overlong ? '' : unfinished + part
  }

  function endLine(): void {
    const line = overlong ? '[A line too long to read was left out.]' : stripAnsi(unfinished).trimEnd()
    unfinished = ''
    overlong = false
    if (!line) return
    const event = parseFields(line.trimStart())
    if (event && readEvent(event)) return
    const shown = line.slice(0, OUTPUT_LINE_CHARS)
    turn.emit({ type: 'output', text: `${shown}\n` })
    // A broken event can hold the model's or a tool's words, which are never read as an error.
    if (shown.includes('{"type":')) return
    lastOutput = `${lastOutput}\n${shown}`.slice(-OUTPUT_LINE_CHARS)
    protocol.onOutput?.(shown)
  }

  function readEvent(event: Fields): boolean {
    try {
      protocol.onEvent(event)
      return true
    } catch {
      // A tool's input can be nested too deeply to print.
      return false
    }
  }

  return {
    push(piece) {
      let from = 0
      for (let end = piece.indexOf('\n'); end >= 0; end = piece.indexOf('\n', from)) {
        append(piece.slice(from, end))
        endLine()
        from = end + 1
      }
      append(piece.slice(from))
      return turn.takeEvents()
    },
    finish(exit) {
      endLine()
      protocol.onExit?.(exit)
      return { events: turn.takeEvents(), report: turn.report(exit, lastOutput) }
    },
  }
}
