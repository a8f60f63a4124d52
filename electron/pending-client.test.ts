import { setImmediate as nextTurn } from 'node:timers/promises'
import { expect, test, vi } from 'vitest'
import type { Client } from '@shared/contract'
import { pendingClient } from './pending-client'

test('passes requests on once there is a client, except subscriptions that were ended meanwhile', async () => {
  const stop = vi.fn()
  const real = { call: vi.fn().mockResolvedValue(3), subscribe: vi.fn().mockReturnValue(stop) }
  let arrive!: (client: Client) => void
  const client = pendingClient(new Promise((resolve) => (arrive = resolve)))
  const answer = client.call('runs.stop', {})
  client.subscribe('notices', {}, () => {})()
  const unsubscribe = client.subscribe('overview', {}, () => {})

  arrive(real)
  expect(await answer).toBe(3)
  expect(real.subscribe.mock.calls.map(([name]) => name)).toEqual(['overview'])
  expect(stop).not.toHaveBeenCalled()
  unsubscribe()
  await nextTurn()
  expect(stop).toHaveBeenCalledOnce()
})
