import type { Logger } from 'pino'

export type Log = Pick<Logger, 'info' | 'warn' | 'error'>

interface LogFile {
  log: Log
  close(): Promise<void>
}

export const LOG_FILE = 'engine.log'
/** Its libraries would slow a launch. They load for the first line, or by then, before an update can remove them. */
const OPEN_AFTER_MS = 3000

/** Five older files of 5 MB are kept. Log what happened, never settings, variables or an agent's output. */
export function openLog(dir: string): LogFile {
  let file: Promise<LogFile | null> | undefined
  // Uncaught errors are logged, so logging must never raise one.
  const open = (): Promise<LogFile | null> => (file ??= openFile(dir).catch(() => null))
  const timer = setTimeout(() => void open(), OPEN_AFTER_MS).unref()
  const at =
    (level: keyof Log) =>
    (...line: unknown[]): void => {
      open()
        .then((opened) => opened?.log[level](...(line as Parameters<Log['info']>)))
        .catch(() => {})
    }
  return {
    log: { info: at('info'), warn: at('warn'), error: at('error') },
    async close() {
      clearTimeout(timer)
      await (await file)?.close()
    },
  }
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
