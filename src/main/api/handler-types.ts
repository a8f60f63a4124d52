import type { CallInput, CallName, CallOutput, TopicEvent, TopicInput, TopicName } from '@shared/contract'

export type CallHandler<N extends CallName> = (input: CallInput<N>) => CallOutput<N> | Promise<CallOutput<N>>

/** Emits until `signal` aborts, which is when it lets go of what it holds. Throwing ends the subscription. */
export type TopicHandler<N extends TopicName> = (
  input: TopicInput<N>,
  emit: (event: TopicEvent<N>) => void,
  signal: AbortSignal,
) => void | Promise<void>

/** The handlers of one contract file: `Handlers<typeof repoCalls, typeof repoTopics>`. */
export interface Handlers<Calls, Topics> {
  calls: { [N in keyof Calls & CallName]: CallHandler<N> }
  topics: { [N in keyof Topics & TopicName]: TopicHandler<N> }
}

/** Runs `release` when the subscription ends, or at once if it already has. */
export function onUnsubscribe(signal: AbortSignal, release: () => void): void {
  if (signal.aborted) release()
  else signal.addEventListener('abort', release, { once: true })
}
