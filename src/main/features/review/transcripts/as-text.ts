import type { TranscriptEntry } from '@shared/model/transcript'
import { renderEvent } from '@main/adapters/terminal/render-event'
import { printable } from './entries'

const RESULT_INDENT = ' '.repeat('00:00:00 '.length)

/** The live view's lines without colour, and with each tool's whole result. */
export function asText({ event, at, omittedChars }: TranscriptEntry): string {
  const cut = omittedChars > 0 ? `[${omittedChars} more characters]\n` : ''
  if (event.type !== 'tool-result') return printable(renderEvent(event, new Date(at))) + cut
  const output = event.output.trimEnd() || (event.ok ? '' : 'failed')
  return output && `${output.replace(/^/gm, `${RESULT_INDENT}${event.ok ? '│' : '✗'} `)}\n${cut}`
}
