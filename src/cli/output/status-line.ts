import { oneLine } from './text'

const FRAMES = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏'
const FRAME_MS = 120
const ERASE = '\r\x1b[K'
/** Text of double-width characters could otherwise wrap, and only the last row would be erased. */
const NO_WRAP = '\x1b[?7l'
const WRAP = '\x1b[?7h'

export interface StatusLine {
  /** Call before printing. The line comes back below what was printed. */
  erase(): void
  stop(): void
}

/** A line that is rewritten in place on a terminal, and absent anywhere else. */
export function startStatusLine(describe: () => string): StatusLine {
  const { stdout } = process
  if (!stdout.isTTY || process.env.TERM === 'dumb') return { erase() {}, stop() {} }
  let frame = 0
  const timer = setInterval(() => {
    const text = oneLine(describe(), Math.max(10, stdout.columns - 3))
    stdout.write(`${ERASE}${NO_WRAP}${FRAMES[frame++ % FRAMES.length]} ${text}${WRAP}`)
  }, FRAME_MS)
  const erase = (): void => void stdout.write(ERASE)
  return {
    erase,
    stop() {
      clearInterval(timer)
      erase()
    },
  }
}
