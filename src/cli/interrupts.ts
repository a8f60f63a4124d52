import { onStopSignal } from '@main/api/host/stop-signals'
import { EXIT_CODES } from './exit-codes'
import { printAside } from './output/print'

/** npm and other wrappers pass on a Ctrl-C that this process has already had from the terminal. */
const SAME_INTERRUPT_MS = 500

/** Settles at the first interrupt, which asks for an orderly end. A second one ends the process at once. */
export function watchInterrupts(): Promise<void> {
  return new Promise((resolve) => {
    let firstAt: number | undefined
    onStopSignal(() => {
      if (firstAt !== undefined) {
        if (Date.now() - firstAt > SAME_INTERRUPT_MS) process.exit(EXIT_CODES.stopped)
        return
      }
      firstAt = Date.now()
      resolve()
      if (process.stderr.isTTY) printAside('\nStopping…')
    })
  })
}
