import { plural } from '@shared/format'
import { WAIT_LABELS } from '@shared/labels'
import type { ActiveRun, LaneStatus } from '@shared/model/status'
import type { RunRecord } from '@main/adapters/storage/runs'
import type { Progress } from '@main/rules/state'
import type { RunHandle } from '../checkout/checkout'
import type { Activity } from './activity'
import type { Worker } from './worker'

/** `overall` is given for a run with lanes, and says what it does before and after their work. */
export function runStatusOf(
  { id, startedAt, maxIterations }: RunRecord,
  progress: Progress,
  workers: [Worker, ...Worker[]],
  wait: ActiveRun['wait'],
  overall: Activity | null,
): ReturnType<RunHandle['status']> {
  const lanes = overall ? workers.map(laneStatusOf) : []
  const inHand = workers.flatMap(({ place }) => place.activity.current ?? [])
  const stopping = progress.wish === 'stop'
  const pausing = progress.wish === 'pause' && workers.some(({ phase }) => phase !== 'paused')
  const run = {
    id,
    startedAt,
    used: progress.used + inHand.length,
    maxIterations,
    pausing,
    stopping,
    wait,
    current: inHand[0] ?? null,
    lanes,
  }
  if (wait) {
    const state = wait.reason === 'queue' ? 'queued' : wait.reason === 'paused' ? 'paused' : 'waiting'
    return { state, activity: WAIT_LABELS[wait.reason], run }
  }
  const working = workers.filter(({ phase }) => phase === 'working' || phase === 'surveying')
  const words =
    inHand.length > 1
      ? `Working in ${plural(inHand.length, 'lane')}`
      : (working[0]?.place.activity ?? overall ?? workers[0].place.activity).words
  return { state: 'running', activity: stopping ? 'Stopping' : words, run }
}

function laneStatusOf({ place, phase, wait }: Worker, index: number): LaneStatus {
  const { current, words, landing } = place.activity
  const resting = wait ? WAIT_LABELS[wait.reason] : 'Idle'
  return { lane: index + 1, activity: phase === 'working' ? words : resting, landing, current }
}
