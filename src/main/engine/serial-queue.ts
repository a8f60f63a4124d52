/** Runs jobs one after another, whether or not the one before failed. */
export class SerialQueue {
  private tail: Promise<unknown> = Promise.resolve()
  private length = 0

  get isBusy(): boolean {
    return this.length > 0
  }

  run<T>(job: () => T | Promise<T>): Promise<T> {
    this.length++
    const result = this.tail.then(job).finally(() => this.length--)
    this.tail = result.catch(() => {})
    return result
  }
}
