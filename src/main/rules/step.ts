import {
  breakerReason,
  callsInLastHour,
  chainTrouble,
  countIteration,
  limitEnding,
  outageEnding,
  rateWaitUntil,
} from './guards'
import type { Effect, Ending, IterationResult, LoopEvent, LoopState, Phase, Progress, Survey } from './state'

export type Transition = [LoopState, Effect[]]

const STOPPED: Ending = { outcome: 'stopped', message: 'Stopped.' }

/** In these phases no process runs, so a wish takes effect at once. */
export function isAtRest(phase: Phase): boolean {
  return phase === 'queued' || phase === 'waiting' || phase === 'idle' || phase === 'paused'
}

/** The rules of a run, for one of its workers. Pure: the engine saves the new state, then carries out the effects. */
export function step(state: LoopState, event: LoopEvent, now: number): Transition {
  const { phase, progress, limits } = state
  const unchanged: Transition = [state, []]
  if (phase === 'ended') return unchanged
  const atRest = isAtRest(phase)

  switch (event.type) {
    case 'started':
      return phase === 'new' ? enter(state, 'preparing', { type: 'prepare' }) : unchanged
    case 'prepared':
      return phase === 'preparing' ? survey(state) : unchanged
    case 'surveyed':
      return phase === 'surveying' ? afterSurvey(state, event.survey, now) : unchanged
    case 'admitted': {
      if (phase !== 'queued') return unchanged
      const ending = limitEnding(progress, limits, now)
      if (ending) return end(state, ending)
      // Another lane may have made a call while this one was in the queue.
      const until = rateWaitUntil(progress, limits, now)
      if (until !== null) return enter(state, 'waiting', { type: 'wait', reason: 'rate', until })
      const calls = limits.maxCallsPerHour === null ? [] : [...callsInLastHour(progress.calls, now), now]
      return enter(note(state, { calls }), 'working', { type: 'iterate', choice: event.choice })
    }
    case 'iterated':
      return phase === 'working' ? afterIteration(state, event.result, now) : unchanged
    case 'woke':
      return phase === 'waiting' || phase === 'idle' ? survey(state) : unchanged
    case 'deadline-passed': {
      const ending = atRest && phase !== 'idle' ? limitEnding(progress, limits, now) : null
      return ending ? end(state, ending) : unchanged
    }
    case 'pause-asked':
      if (progress.wish !== 'run') return unchanged
      return atRest ? pause(state, null) : [note(state, { wish: 'pause' }), []]
    case 'resume-asked':
      if (progress.wish === 'stop') return unchanged
      return phase === 'paused' || phase === 'waiting'
        ? survey(note(state, { wish: 'run', coolingUntil: undefined }))
        : [note(state, { wish: 'run' }), []]
    case 'stop-asked': {
      const stopping = note(state, { wish: 'stop' })
      return atRest || phase === 'new' ? end(stopping, STOPPED) : [stopping, [{ type: 'abort' }]]
    }
    case 'failed': {
      const counted = event.usedIteration ? note(state, { used: progress.used + 1 }) : state
      return end(counted, progress.wish === 'stop' ? STOPPED : event.ending)
    }
  }
}

function afterSurvey(state: LoopState, found: Survey, now: number): Transition {
  const { progress, limits } = state
  if (progress.wish === 'stop') return end(state, STOPPED)
  if (found.kind === 'held-up') return holdUp(state, found.message)
  if (found.kind === 'idle')
    return progress.wish === 'pause' ? pause(state, null) : enter(state, 'idle', { type: 'idle' })
  if (found.kind === 'over' && found.ending.outcome === 'complete') return end(state, found.ending)

  const tripped = breakerReason(progress, limits)
  const stalled: Ending | null = tripped === null ? null : { outcome: 'stalled', message: tripped }
  const over = found.kind === 'over' ? found.ending : limitEnding(progress, limits, now)
  if (over) return end(state, stalled ?? over)
  if (stalled) return coolDown(state, stalled, now)

  const outage = outageEnding(progress, limits)
  if (outage) return end(state, outage)
  if (progress.wish === 'pause') return pause(state, null)
  const { coolingUntil = 0 } = progress
  if (coolingUntil > now) return enter(state, 'waiting', { type: 'wait', reason: 'cooldown', until: coolingUntil })
  const until = rateWaitUntil(progress, limits, now)
  if (until !== null) return enter(state, 'waiting', { type: 'wait', reason: 'rate', until })
  const notBefore = chainTrouble(progress.trouble, limits).map((trouble) => trouble.notBefore)
  return enter(state, 'queued', { type: 'queue', notBefore })
}

function afterIteration(before: LoopState, result: IterationResult, now: number): Transition {
  const state = { ...before, progress: countIteration(before.progress, result, before.limits, now) }
  if (state.progress.wish === 'stop') return end(state, STOPPED)
  if (result.kind === 'refused') return survey(state)
  if (result.heldUp !== null) return holdUp(state, result.heldUp)
  const question = result.kind === 'judged' ? result.question : null
  if (question && (state.limits.onBlock === 'stop' || !question.aboutTask)) {
    return end(state, { outcome: question.kind, message: question.text, asked: true })
  }
  return survey(state)
}

/** Leaves the breaker one iteration short of tripping, so that it gives exactly one more try. */
function coolDown(state: LoopState, stalled: Ending, now: number): Transition {
  const { progress, limits } = state
  if (limits.cooldownMs === null || progress.cooledDown) return end(state, stalled)
  const { lastError } = progress
  const eased = note(state, {
    cooledDown: true,
    coolingUntil: now + limits.cooldownMs,
    withoutProgress: Math.min(progress.withoutProgress, limits.breakerNoProgress - 1),
    lastError: lastError && { ...lastError, count: Math.min(lastError.count, limits.breakerSameError - 1) },
  })
  if (progress.wish === 'pause') return pause(eased, null)
  return enter(eased, 'waiting', { type: 'wait', reason: 'cooldown', until: now + limits.cooldownMs })
}

function holdUp(state: LoopState, message: string): Transition {
  return state.limits.waitsForUser ? pause(state, message) : end(state, { outcome: 'blocked', message })
}

function survey(state: LoopState): Transition {
  return state.progress.wish === 'stop' ? end(state, STOPPED) : enter(state, 'surveying', { type: 'survey' })
}

function pause(state: LoopState, heldUp: string | null): Transition {
  return enter(note(state, { wish: 'pause' }), 'paused', { type: 'pause', heldUp })
}

function end(state: LoopState, ending: Ending): Transition {
  return enter(state, 'ended', { type: 'end', ending })
}

function enter(state: LoopState, phase: Phase, effect: Effect): Transition {
  return [{ ...state, phase }, [effect]]
}

function note(state: LoopState, progress: Partial<Progress>): LoopState {
  return { ...state, progress: { ...state.progress, ...progress } }
}
