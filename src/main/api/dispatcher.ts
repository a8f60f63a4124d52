import type { z } from 'zod'
import { calls, topics, type Client } from '@shared/contract'
import { NightloopError, failureOf } from '@shared/errors'
import { parsePlainly, explainIssues } from '@shared/plain-issues'
import type { Handlers } from './handler-types'

/** The one way into the engine, whatever the transport: checks each name and input, and gives every error a code. */
export function createDispatcher(
  handlers: Handlers<typeof calls, typeof topics>,
  onBug: (error: unknown, name: string) => void,
): Client & { endSubscriptions(): void } {
  const open = new Set<AbortController>()

  function coded(error: unknown, name: string): NightloopError {
    if (error instanceof NightloopError) return error
    onBug(error, name)
    return new NightloopError('internal', failureOf(error).message)
  }

  return {
    async call(name, input) {
      try {
        const checked = checkInput(calls, name, input)
        return await handlers.calls[name](checked)
      } catch (error) {
        throw coded(error, name)
      }
    },

    subscribe(name, input, onEvent, onError) {
      const subscription = new AbortController()
      const { signal } = subscription
      open.add(subscription)
      signal.addEventListener('abort', () => open.delete(subscription))
      const emit: typeof onEvent = (event) => {
        if (!signal.aborted) onEvent(event)
      }
      // Starts a tick later, so that the subscriber holds the unsubscribe function before the first event.
      Promise.resolve()
        .then(() => {
          const checked = checkInput(topics, name, input)
          if (!signal.aborted) return handlers.topics[name](checked, emit, signal)
        })
        .catch((error: unknown) => {
          if (signal.aborted) return
          subscription.abort()
          onError?.(failureOf(coded(error, name)))
        })
      return () => subscription.abort()
    },

    endSubscriptions: () => open.forEach((subscription) => subscription.abort()),
  }
}

function checkInput<T>(specs: Record<string, { input: z.ZodType }>, name: string, input: T): T {
  const spec = Object.hasOwn(specs, name) ? specs[name] : undefined
  if (!spec) throw new NightloopError('usage', `This engine does not know “${name}”. Restart it after an update.`)
  const result = parsePlainly(spec.input, input)
  if (result.success) return result.data as T
  throw new NightloopError(
    'usage',
    explainIssues(result.error, (path) => path.findLast((part) => typeof part === 'string')),
  )
}
