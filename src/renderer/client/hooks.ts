import { useCallback, useEffect, useState } from 'react'
import type { CallInput, CallName, CallOutput, TopicEvent, TopicInput, TopicName } from '@shared/contract'
import { failureOf, type Failure } from '@shared/errors'
import { toastError } from '../ui/toast'
import { client, follow } from './client'
import { useEngine } from './overview'

export interface Remote<T> {
  /** Undefined until the first answer for this input. */
  data: T | undefined
  error: Failure | null
  reload: () => void
}

/** Stops delivering once the returned function is called. */
type Source<T> = (onData: (data: T) => void, onError: (error: Failure) => void) => () => void

/** What `source` last delivered for `key`. A change of `key` forgets it; a change of `revision` keeps it meanwhile. */
function useRemote<T>(key: string, source: Source<T> | null, revision?: string): Remote<T> {
  const [state, setState] = useState<{ key: string; data?: T; error?: Failure }>({ key })
  const [reloads, setReloads] = useState(0)
  useEffect(
    () =>
      source?.(
        (data) => setState({ key, data }),
        (error) => setState((old) => ({ key, data: old.key === key ? old.data : undefined, error })),
      ),
    // eslint-disable-next-line react-hooks/exhaustive-deps -- `key` stands for all that `source` depends on
    [key, revision, reloads],
  )
  const reload = useCallback(() => setReloads((count) => count + 1), [])
  const { data, error = null } = state.key === key ? state : {}
  return { data, error, reload }
}

/** Calls when the input (compared by value) or `revision` changes, and after a reconnection. A null input waits. */
export function useCall<N extends CallName>(
  name: N,
  input: CallInput<N> | null,
  revision?: string | number,
): Remote<CallOutput<N>> {
  const reconnections = useEngine((state) => state.reconnections)
  const source: Source<CallOutput<N>> | null =
    input &&
    ((onData, onError) => {
      let wanted = true
      client.call(name, input).then(
        (output) => wanted && onData(output),
        (error: unknown) => wanted && onError(failureOf(error)),
      )
      return () => (wanted = false)
    })
  return useRemote(JSON.stringify([name, input]), source, `${revision} ${reconnections}`)
}

/** The latest event of a topic, followed across reconnections. A null input waits. */
export function useTopic<N extends TopicName>(name: N, input: TopicInput<N> | null): Remote<TopicEvent<N>> {
  const source: Source<TopicEvent<N>> | null = input && ((onData, onError) => follow(name, input, onData, onError))
  return useRemote(JSON.stringify([name, input]), source)
}

export interface Action<Args extends unknown[]> {
  run: (...args: Args) => void
  pending: boolean
  error: Failure | null
}

/** Something the user sets off. A failure becomes a toast, unless `inline` says that the caller shows `error`. */
export function useAction<Args extends unknown[] = []>(
  perform: (...args: Args) => Promise<unknown>,
  { inline = false } = {},
): Action<Args> {
  const [running, setRunning] = useState(0)
  const [error, setError] = useState<Failure | null>(null)
  const run = (...args: Args): void => {
    setRunning((count) => count + 1)
    setError(null)
    perform(...args)
      .catch((cause: unknown) => {
        setError(failureOf(cause))
        if (!inline) toastError(cause)
      })
      .finally(() => setRunning((count) => count - 1))
  }
  return { run, pending: running > 0, error }
}
