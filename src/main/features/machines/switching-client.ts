import type { CallInput, CallName, CallOutput, Client, TopicEvent, TopicInput, TopicName } from '@shared/contract'
import { NightloopError, type Failure } from '@shared/errors'

/** Topics that only watch. Subscribing to any other again would start its work again. */
const RESUMABLE: TopicName[] = ['overview', 'board', 'terminal', 'runs.events', 'notices']

interface Watcher {
  begin(client: Client): void
}

/** One `Client` across a series of connections. Subscriptions that only watch carry on with the next one. */
export class SwitchingClient implements Client {
  private current: Client | null = null
  private readonly watchers = new Set<Watcher>()

  constructor(private readonly whyDisconnected: () => string) {}

  /** The previous connection must have closed. */
  use(client: Client | null): void {
    this.current = client
    if (client) for (const watcher of [...this.watchers]) watcher.begin(client)
  }

  call<N extends CallName>(name: N, input: CallInput<N>): Promise<CallOutput<N>> {
    return this.current?.call(name, input) ?? Promise.reject(new NightloopError('disconnected', this.whyDisconnected()))
  }

  subscribe<N extends TopicName>(
    name: N,
    input: TopicInput<N>,
    onEvent: (event: TopicEvent<N>) => void,
    onError?: (failure: Failure) => void,
  ): () => void {
    let stop: (() => void) | undefined
    const fail = (failure: Failure): void => {
      if (this.watchers.delete(watcher)) onError?.(failure)
    }
    const watcher: Watcher = {
      begin: (client) => {
        stop = client.subscribe(name, input, onEvent, (failure) => {
          if (failure.code !== 'disconnected' || !RESUMABLE.includes(name)) fail(failure)
        })
      },
    }
    this.watchers.add(watcher)
    if (this.current) watcher.begin(this.current)
    else queueMicrotask(() => fail({ code: 'disconnected', message: this.whyDisconnected() }))
    return () => {
      this.watchers.delete(watcher)
      stop?.()
    }
  }
}
