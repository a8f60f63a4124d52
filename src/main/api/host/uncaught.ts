import type { Log } from '@main/engine'

/** Logs what nothing caught and carries on, since one fault must not end every loop. Returns the function that stops. */
export function logUncaught(log: Log): () => void {
  const onError = (err: unknown): void => log.error({ err }, 'An error was not caught')
  // Node turns a rejection into an uncaught error, but Electron only prints a warning.
  const onRejection = (err: unknown): void => log.error({ err }, 'A rejection was not handled')
  process.on('uncaughtException', onError).on('unhandledRejection', onRejection)
  return () =>
    void process.removeListener('uncaughtException', onError).removeListener('unhandledRejection', onRejection)
}
