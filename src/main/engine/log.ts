import { pino, stdTimeFunctions, type Logger } from 'pino'
import { createStream } from 'rotating-file-stream'

export type Log = Pick<Logger, 'info' | 'warn' | 'error'>

export const LOG_FILE = 'engine.log'

/** Five older files of 5 MB are kept. Log what happened, never settings, variables or an agent's output. */
export function openLog(dir: string): { log: Log; close(): Promise<void> } {
  const stream = createStream(LOG_FILE, { path: dir, size: '5M', rotate: 5 })
  // A full disk must not end the loops over a log line.
  stream.on('error', () => {})
  return {
    log: pino({ base: null, timestamp: stdTimeFunctions.isoTime }, stream),
    close: () => new Promise((resolve) => stream.end(resolve)),
  }
}
