import { afterEach, expect, test, vi } from 'vitest'
import { Activity } from '../run/activity'
import { startHeartbeat } from './heartbeat'

afterEach(() => void vi.useRealTimers())

test('viewers hear of output once a second at most, and an agent shows as silent until it prints again', () => {
  vi.useFakeTimers()
  const told: string[] = []
  const activity: Activity = new Activity(() => told.push(activity.words))
  activity.begin({ startedAt: '' } as never)
  told.length = 0
  const heartbeat = startHeartbeat(activity, 900_000, '/dev/null')
  for (let count = 0; count < 100; count++) heartbeat.beat(new Date())
  expect(activity.current!.lastOutputAt).toBe(new Date().toISOString())
  vi.advanceTimersByTime(59_000)
  expect(told).toEqual(['Starting'])
  vi.advanceTimersByTime(60_000)
  heartbeat.beat(new Date())
  heartbeat.stop()
  expect(told).toEqual(['Starting', 'Silent', 'Working'])
})
