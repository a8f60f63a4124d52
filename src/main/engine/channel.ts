/** Tells listeners of one kind of happening. */
export class Channel<T = void> {
  private readonly listeners = new Set<(value: T) => void>()

  /** Returns the function that stops listening. */
  listen(listener: (value: T) => void): () => void {
    this.listeners.add(listener)
    return () => this.listeners.delete(listener)
  }

  send(value: T): void {
    for (const listener of [...this.listeners]) listener(value)
  }
}

/** Gathers a burst of calls into one, made `delayMs` after the first. */
export function coalesced(delayMs: number, work: () => void): { (): void; cancel(): void } {
  let timer: NodeJS.Timeout | undefined
  const cancel = (): void => {
    clearTimeout(timer)
    timer = undefined
  }
  const plan = (): void => {
    timer ??= setTimeout(() => {
      cancel()
      work()
    }, delayMs)
  }
  return Object.assign(plan, { cancel })
}
