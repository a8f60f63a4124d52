import { messageOf, NightloopError } from '@shared/errors'

/** The steps that undo a session, run once and last first. */
export class Teardown {
  private readonly steps: (() => unknown)[] = []
  private done: Promise<void> | undefined

  /** Undoes what `open` had done if it fails part-way. */
  static async guard<T>(open: (teardown: Teardown) => Promise<T>): Promise<T> {
    const teardown = new Teardown()
    try {
      return await open(teardown)
    } catch (error) {
      await teardown.run().catch(() => undefined)
      if (error instanceof NightloopError) throw error
      throw new NightloopError('sandbox-error', `The sandbox could not start: ${messageOf(error)}`)
    }
  }

  add(step: () => unknown): void {
    this.steps.unshift(step)
  }

  /** A step that fails does not keep the rest from running. */
  run(): Promise<void> {
    return (this.done ??= this.steps.reduce<Promise<void>>((before, step) => before.finally(step), Promise.resolve()))
  }
}
