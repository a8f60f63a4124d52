import { hashKey, skipToken, useQuery } from '@tanstack/react-query'
import { useEffect } from 'react'
import type { TopicName, TopicEvent, TopicInput } from '@shared/contract'
import { Failure } from '@shared/errors'
import { cache, REFRESHED_BY_TOPIC, refresh } from './cache'
import type { Remote } from './calls'
import { follow } from './client'

interface Heard<N extends TopicName> {
  event?: TopicEvent<N>
  failure?: Failure
}

/** One subscription for each key, however many views show it. */
const feeds = new Map<string, { views: number; restart: () => void; stop: () => void }>()

function feed<N extends TopicName>(name: N, input: TopicInput<N>): () => void {
  return follow(
    name,
    input,
    (event) => {
      cache.setQueryData<Heard<N>>([name, input], { event })
      for (const call of REFRESHED_BY_TOPIC[name] ?? []) void refresh(call)
    },
    (failure) => cache.setQueryData<Heard<N>>([name, input], (last) => ({ event: last?.event, failure })),
  )
}

/** Returns the function that lets go of it. */
function holdFeed<N extends TopicName>(name: N, input: TopicInput<N>): () => void {
  const key = hashKey([name, input])
  const held = feeds.get(key) ?? {
    views: 0,
    stop: feed(name, input),
    restart(): void {
      this.stop()
      this.stop = feed(name, input)
    },
  }
  feeds.set(key, held)
  held.views++
  return () => {
    if (--held.views > 0) return
    held.stop()
    feeds.delete(key)
  }
}

/** The latest event of a topic, followed across reconnections. A null input waits. */
export function useTopic<N extends TopicName>(name: N, input: TopicInput<N> | null): Remote<TopicEvent<N>> {
  const key = hashKey([name, input])
  const { data } = useQuery<Heard<N>>({ queryKey: [name, input], queryFn: skipToken }, cache)
  // eslint-disable-next-line react-hooks/exhaustive-deps -- `key` stands for the name and the input
  useEffect(() => (input ? holdFeed(name, input) : undefined), [key])
  return { data: data?.event, error: data?.failure ?? null, reload: () => feeds.get(key)?.restart() }
}

/** For code outside a view, while some view shows the topic. */
export function latestOf<N extends TopicName>(name: N, input: TopicInput<N>): TopicEvent<N> | undefined {
  return cache.getQueryData<Heard<N>>([name, input])?.event
}
