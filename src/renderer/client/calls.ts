import { skipToken, useQueries, useQuery, type UseQueryOptions } from '@tanstack/react-query'
import type { CallName, CallInput, CallOutput } from '@shared/contract'
import { Failure, failureOf } from '@shared/errors'
import { cache } from './cache'
import { client } from './client'

export interface Remote<T> {
  /** Undefined until the first answer for this input. It stays while the next is fetched, and if that fails. */
  data: T | undefined
  error: Failure | null
  reload: () => void
}

function queryOf<N extends CallName>(name: N, input: CallInput<N> | null): UseQueryOptions<CallOutput<N>> {
  return { queryKey: [name, input], queryFn: input ? () => client.call(name, input) : skipToken }
}

export function remoteOf<T>(query: { data: T | undefined; error: Error | null; refetch: () => unknown }): Remote<T> {
  return { data: query.data, error: query.error && failureOf(query.error), reload: () => void query.refetch() }
}

interface CallOptions<T> {
  /** For an answer that says it is incomplete: how long to wait before asking again. */
  askAgainMs?: (data: T) => number | false
}

/** A call's answer, kept up to date by the engine's events (see `cache.ts`). A null input waits. */
export function useCall<N extends CallName>(
  name: N,
  input: CallInput<N> | null,
  { askAgainMs }: CallOptions<CallOutput<N>> = {},
): Remote<CallOutput<N>> {
  return remoteOf(
    useQuery(
      {
        ...queryOf(name, input),
        refetchInterval: ({ state: { data } }) => data !== undefined && (askAgainMs?.(data) ?? false),
      },
      cache,
    ),
  )
}

/** One call for each input, in their order. */
export function useCalls<N extends CallName>(name: N, inputs: CallInput<N>[]): Remote<CallOutput<N>>[] {
  return useQueries({ queries: inputs.map((input) => queryOf(name, input)) }, cache).map((query) => remoteOf(query))
}
