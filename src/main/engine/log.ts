import type { Logger } from 'pino'

export type Log = Pick<Logger, 'info' | 'warn' | 'error'>

interface LogFile {
  log: Log
  close(): Promise<void>
}

export const LOG_FILE = 'engine.log'

/** Five older files of 5 MB are kept. Log what happened, never settings, variables or an agent's output. */
export function openLog(dir: string): LogFile {
  let file: Promise<LogFile> | undefined
  const at =
    (level: keyof Log) =>
    (...line: unknown[]): void => {
      // The libraries are a sixth of what a launch would load, and an idle engine logs nothing.
      file ??= openFile(dir)
      void file.then(({ log }) => log[level](...(line as Parameters<Log['info']>)))
    }
  return { log: { info: at('info'), warn: at('warn'), error: at('error') }, close: async () => (await file)?.close() }
}

async function openFile(dir: string): Promise<LogFile> {
  const [{ pino, stdTimeFunctions }, { createStream }] = await Promise.all([
    import('pino'),
    import('rotating-file-stream'),
  ])
  const stream = createStream(LOG_FILE, { path: dir, size: '5M', rotate: 5 })
  // A full disk must not end the loops over a log line.
  stream.on('error', () => {})
  return {
    log: pino({ base: null, timestamp: stdTimeFunctions.isoTime }, stream),
    close: () => new Promise((resolve) => stream.end(resolve)),
  }
}
