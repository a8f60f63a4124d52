import type { Exec } from '@main/adapters/process/command'
import type { RunContext } from '../run/context'

const SUGGESTION =
  'The checks failed while another lane’s were running, and passed alone. They may share a port or a database, so they now take turns. Switch on “Checks take turns” (--serial-checks) to do that from the start.'

/** Lets the lanes' checks run side by side, or one at a time. */
export class CheckTurns {
  private readonly running = new Set<{ overlapped: boolean }>()
  /** How many callers want no check to overlap another. */
  private wantingTurns = 0
  private readonly wake: (() => void)[] = []
  private readonly failedTogether = new WeakSet<Exec>()

  constructor(private readonly always: () => boolean) {}

  /** The `exec` for one lane's checks. */
  guard(exec: Exec): Exec {
    const guarded: Exec = async (command, options) => {
      while ((this.always() || this.wantingTurns > 0) && this.running.size > 0)
        await new Promise<void>((resolve) => this.wake.push(resolve))
      const run = { overlapped: this.running.size > 0 }
      for (const other of this.running) other.overlapped = true
      this.running.add(run)
      try {
        const result = await exec(command, options)
        if (result.code !== 0 && run.overlapped) this.failedTogether.add(guarded)
        return result
      } finally {
        this.running.delete(run)
        for (const resolve of this.wake.splice(0)) resolve()
      }
    }
    return guarded
  }

  /** Whether a check of this lane has failed beside another lane's, and so will be run again alone. */
  willRetry(exec: Exec): boolean {
    return this.failedTogether.has(exec)
  }

  /** Does `work` again with checks taking turns if it failed beside another lane's. If that helps, they go on taking turns. */
  async retryAlone<T>(
    { checkout, session }: RunContext,
    work: () => Promise<T>,
    failed: (result: T) => boolean,
  ): Promise<T> {
    this.failedTogether.delete(session.exec)
    const first = await work()
    if (!this.failedTogether.has(session.exec) || !failed(first)) return first
    this.wantingTurns++
    this.failedTogether.delete(session.exec)
    const second = await work()
    if (failed(second)) this.wantingTurns--
    else checkout.report(SUGGESTION)
    return second
  }
}
