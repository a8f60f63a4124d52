import { stripVTControlCharacters } from 'node:util'
import type { AgentEvent } from '@shared/model/agent'

export type Tone = 'plain' | 'good' | 'bad' | 'dim'

/** Palette colours, which the viewer's theme fills in. Green is kept for what Nightloop itself has checked. */
const COLOURS = { good: 32, bad: 31, dim: 90, tool: 34, warning: 33 }
const LABEL_WIDTH = 5
const INDENT = ' '.repeat('00:00:00 '.length)
const FAILURE_LINES = 3
const MAX_LINE_CHARS = 300

/** Control characters other than tab and line ends, and the marks that reorder text. */
// eslint-disable-next-line no-control-regex
const UNPRINTABLE = /[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g

/** An event as terminal text for the readable view; empty for events that are only bookkeeping. */
export function renderEvent(event: AgentEvent, at: Date): string {
  switch (event.type) {
    case 'output':
      return printable(event.text)
    case 'text': {
      const text = paint(event.subagent ? 'dim' : 'plain', paragraph(event.text))
      return text && row(at, nesting(event.subagent) + text)
    }
    case 'tool-call':
      return row(at, `${nesting(event.subagent)}${paint('tool', label(event.tool))} ${oneLine(event.summary)}`)
    case 'tool-result':
      return event.ok ? '' : failure(event.output)
    case 'subagent-started':
      return row(at, `${paint('tool', label('Agent'))} ${oneLine(event.description)}`)
    case 'retry':
      return row(at, paint('warning', `${label('Retry')} ${oneLine(event.error.message)}`))
    case 'error':
      return row(at, paint('bad', `${label('Error')} ${paragraph(event.error.message)}`))
    case 'subagent-ended':
    case 'usage':
    case 'quota':
    case 'finished':
      return ''
  }
}

/** One of the engine's own lines, such as a check or a verdict. */
export function renderNote(name: string, text: string, tone: Tone, at: Date): string {
  return row(at, `${paint('dim', label(name))} ${paint(tone, paragraph(text))}`)
}

function failure(output: string): string {
  const lines = printable(output).trim().split('\r\n').filter(Boolean).slice(-FAILURE_LINES)
  const shown = lines.length > 0 ? lines : ['failed']
  return shown
    .map((line, index) => `${INDENT}${paint('bad', label(index === 0 ? '✗' : ''))} ${paint('dim', oneLine(line))}\r\n`)
    .join('')
}

function row(at: Date, text: string): string {
  return `${paint('dim', at.toTimeString().slice(0, 8))} ${text}\r\n`
}

function paint(tone: Tone | keyof typeof COLOURS, text: string): string {
  return tone === 'plain' || !text ? text : `\x1b[${COLOURS[tone]}m${text}\x1b[0m`
}

function nesting(subagent: string | null): string {
  return subagent ? paint('dim', '│ ') : ''
}

function label(name: string): string {
  return oneLine(name).padEnd(LABEL_WIDTH)
}

function oneLine(text: string): string {
  const line = printable(text).replace(/\s+/g, ' ').trim()
  return line.length > MAX_LINE_CHARS ? `${line.slice(0, MAX_LINE_CHARS)}…` : line
}

function paragraph(text: string): string {
  return printable(text).trim().replaceAll('\n', `\n${INDENT}`)
}

function printable(text: string): string {
  const plain = text.search(UNPRINTABLE) < 0 ? text : stripVTControlCharacters(text).replace(UNPRINTABLE, '')
  return (plain.includes('\r') ? plain.replace(/\r\n?/g, '\n') : plain).replaceAll('\n', '\r\n')
}
