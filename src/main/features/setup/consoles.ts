import { randomUUID } from 'node:crypto'
import type { TopicEvent } from '@shared/contract'
import { NightloopError } from '@shared/errors'
import type { Launch } from '@main/adapters/process/command'
import { runInTerminal, type TerminalProcess } from '@main/adapters/terminal/pty'

const END_GRACE_MS = 1000

export interface ConsoleViewer {
  cols: number
  rows: number
  emit(event: TopicEvent<'console'>): void
  /** Aborts when the viewer has gone. */
  signal: AbortSignal
}

/** The interactive terminals that are open. Nothing typed or shown in them is stored: a login shows secrets. */
export class Consoles {
  private readonly terminals = new Map<string, TerminalProcess>()

  /** Resolves with the exit code once the program, and all that it started, has ended. */
  async run(launch: Launch, viewer: ConsoleViewer): Promise<number | null> {
    const { cols, rows, signal } = viewer
    if (signal.aborted) return null
    const consoleId = randomUUID()
    const terminal = runInTerminal(launch, { cols, rows, onData: (text) => viewer.emit({ type: 'data', text }) })
    const left = new Promise((resolve) => signal.addEventListener('abort', resolve, { once: true }))
    this.terminals.set(consoleId, terminal)
    viewer.emit({ type: 'opened', consoleId })
    await Promise.race([terminal.exited, left])
    await terminal.end(END_GRACE_MS)
    this.terminals.delete(consoleId)
    return (await terminal.exited).code
  }

  get(consoleId: string): TerminalProcess {
    const terminal = this.terminals.get(consoleId)
    if (!terminal) throw new NightloopError('not-found', 'That terminal has closed. Open a new one.')
    return terminal
  }
}
