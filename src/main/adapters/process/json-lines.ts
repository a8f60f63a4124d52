import type { Readable, Writable } from 'node:stream'
import { type Connection, createConnection } from '@shared/contract/connection'

/** The longest message that either transport takes. */
export const MAX_MESSAGE_BYTES = 128 * 1024 * 1024

/** Undefined for text that is not JSON, which endpoints ignore: over ssh, a login script may print anything. */
export function parseMessage(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    return undefined
  }
}

/** Not readline, which also breaks lines at characters that JSON leaves unescaped. */
export function readJsonLines(input: Readable, onMessage: (message: unknown) => void): void {
  let partial = ''
  input.setEncoding('utf8').on('data', (text: string) => {
    const pieces = text.split('\n')
    const rest = pieces.pop() ?? ''
    for (const piece of pieces) {
      const line = partial + piece
      partial = ''
      onMessage(parseMessage(line))
    }
    partial += rest
    if (partial.length > MAX_MESSAGE_BYTES) input.destroy()
  })
}

/** A connection over a pair of streams, one message a line. It closes when `input` does. */
export function connectOverStreams(input: Readable, output: Writable): Connection {
  const connection = createConnection((message) => output.write(`${JSON.stringify(message)}\n`))
  readJsonLines(input, (message) => connection.receive(message))
  input.on('close', () => connection.close()).on('error', () => connection.close())
  output.on('error', () => connection.close())
  return connection
}
