import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { HOUR_MS } from '@shared/format'
import { errorSignature } from './guards'
import { FRESH_PROGRESS, type Effect, type IterationResult, type Limits, type LoopEvent, type LoopState } from './state'
import { step } from './step'

const LIMITS: Limits = {
  maxIterations: 50,
  maxCostUsd: null,
  maxTokens: null,
  maxCallsPerHour: null,
  deadline: null,
  onBlock: 'stop',
  breakerNoProgress: 3,
  breakerSameError: 5,
  cooldownMs: null,
  backoffMs: 1000,
  limitWaitMs: HOUR_MS,
  choices: 1,
  waitsForUser: true,
}
const usage = { tokens: null, costUsd: null }
const GOOD = {
  kind: 'judged',
  choice: 0,
  usage,
  progress: 'made',
  error: null,
  lastWords: '',
  question: null,
  heldUp: null,
} as const

/** Plays a run in which there is always work, until the results run out or the loop does something other than iterate. */
function play(limits: Partial<Limits>, results: IterationResult[], from?: LoopState) {
  let state = from ?? { phase: 'new', limits: { ...LIMITS, ...limits }, progress: FRESH_PROGRESS }
  let event: LoopEvent = from ? { type: 'woke' } : { type: 'started' }
  const left = [...results]
  const now = from?.progress.coolingUntil ?? 0
  for (;;) {
    const [next, [effect]] = step(state, event, now)
    state = next
    if (effect?.type === 'prepare') event = { type: 'prepared' }
    else if (effect?.type === 'survey') event = { type: 'surveyed', survey: { kind: 'work' } }
    else if (effect?.type === 'queue' && left.length > 0) event = { type: 'admitted', choice: 0 }
    else if (effect?.type === 'iterate') event = { type: 'iterated', result: left.shift()! }
    else return { state, effect }
  }
}
const times = (count: number, result: IterationResult) => Array<IterationResult>(count).fill(result)

describe('the breaker', () => {
  const idle = { ...GOOD, progress: 'none', lastWords: 'Which database?' } as const

  test('trips after three idle iterations, quoting the agent', () => {
    expect(play({}, times(2, idle)).effect?.type).toBe('queue')
    expect(play({}, [idle, idle, GOOD, idle, idle]).effect?.type).toBe('queue')
    expect(play({}, times(3, idle)).effect).toMatchObject({
      ending: { outcome: 'stalled', message: expect.stringContaining('Which database?') },
    })
  })

  test('counts an error as the same when only its times and paths differ', () => {
    const errors = [1, 2, 3, 4, 5].map((n) => ({
      ...GOOD,
      progress: 'neutral' as const,
      error: `boom in /tmp/a${n}/x.js after ${n * 31} ms`,
    }))
    expect(play({}, errors).effect).toMatchObject({ ending: { outcome: 'stalled' } })
    expect(errorSignature('cannot find foo')).not.toBe(errorSignature('cannot find bar'))
  })

  test('in the app it cools down and gives exactly one more try', () => {
    const { state, effect } = play({ cooldownMs: 5 }, times(3, idle))
    expect(effect).toEqual({ type: 'wait', reason: 'cooldown', until: 5 })
    expect(play({}, [idle], state).effect).toMatchObject({ ending: { outcome: 'stalled' } })
    expect(play({}, [GOOD, ...times(3, idle)], state).effect).toMatchObject({ reason: 'cooldown' })
  })
})

describe('provider errors', () => {
  const refused = (cause: 'outage' | 'limit') => ({ kind: 'refused', choice: 0, cause, message: '529', usage }) as const

  test('an outage backs off further each time, uses no iteration, and stalls in the end', () => {
    expect([1, 2, 3].map((n) => play({}, times(n, refused('outage'))).effect)).toMatchObject([
      { notBefore: [1000] },
      { notBefore: [3000] },
      { notBefore: [9000] },
    ])
    const { state, effect } = play({}, times(6, refused('outage')))
    expect(effect).toMatchObject({ ending: { outcome: 'stalled' } })
    expect(state.progress.used).toBe(0)
  })

  test('a fallback that works keeps the run going, and a usage limit never stalls it', () => {
    expect(play({ choices: 2 }, times(9, refused('outage'))).effect).toMatchObject({
      type: 'queue',
      notBefore: [HOUR_MS, 0],
    })
    expect(play({}, times(40, refused('limit'))).effect).toEqual({ type: 'queue', notBefore: [HOUR_MS] })
  })
})

describe('whatever happens, in whatever order', () => {
  const spend = fc.record({ tokens: fc.option(fc.nat(900)), costUsd: fc.option(fc.nat(3)) })
  const heldUp = fc.option(fc.constant('held'), { freq: 1 })
  const rarely = <T>(value: fc.Arbitrary<T>) => fc.oneof({ weight: 9, arbitrary: fc.constant(null) }, value)
  const result = fc.oneof(
    fc.record({ kind: fc.constant('skipped'), heldUp }),
    fc.record({
      kind: fc.constant('refused'),
      choice: fc.constant(0),
      cause: fc.constantFrom('limit', 'outage', 'login'),
      message: fc.constant(''),
      usage: spend,
    }),
    {
      weight: 8,
      arbitrary: fc.record({
        kind: fc.constant('judged'),
        choice: fc.constant(0),
        usage: spend,
        progress: fc.constantFrom('made', 'made', 'none', 'neutral'),
        error: rarely(fc.constant('boom')),
        lastWords: fc.constant(''),
        question: rarely(fc.record({ kind: fc.constant('blocked'), text: fc.constant('?'), aboutTask: fc.boolean() })),
        heldUp: rarely(fc.constant('held')),
      }),
    },
  ) as fc.Arbitrary<IterationResult>
  const interruption = fc.constantFrom(
    'pause-asked',
    'resume-asked',
    'resume-asked',
    'woke',
    'deadline-passed',
    'started',
  )
  const moves = fc.array(fc.record({ passMs: fc.nat(HOUR_MS / 4), result, interruption: rarely(interruption) }), {
    maxLength: 150,
    size: 'max',
  })
  const limits = fc.record({
    maxIterations: fc.integer({ min: 1, max: 30 }),
    maxCostUsd: fc.option(fc.integer({ min: 1, max: 30 }), { freq: 2 }),
    maxTokens: fc.option(fc.integer({ min: 1, max: 9000 }), { freq: 2 }),
    maxCallsPerHour: fc.option(fc.integer({ min: 1, max: 3 }), { freq: 2 }),
    deadline: fc.option(fc.nat(15 * HOUR_MS), { freq: 2 }),
    cooldownMs: fc.option(fc.constant(1000)),
    onBlock: fc.constantFrom('stop', 'continue'),
    waitsForUser: fc.boolean(),
  })

  /** Stands in for the engine, and counts by itself what the loop is meant to bound. */
  class World {
    state: LoopState
    now = 0
    inHand: Effect | null = null
    starts: number[] = []
    judged = 0
    dollars = 0
    tokens = 0
    ends = 0

    constructor(readonly limits: Limits) {
      this.state = { phase: 'new', limits, progress: FRESH_PROGRESS }
      this.send({ type: 'started' })
    }

    send(event: LoopEvent) {
      const [state, effects] = step(this.state, event, this.now)
      this.state = state
      for (const effect of effects.filter(({ type }) => type !== 'abort')) {
        expect(this.inHand?.type ?? 'nothing', 'a step began while a process was running').not.toMatch(
          /iterate|prepare|survey/,
        )
        this.inHand = effect
        this.ends += Number(effect.type === 'end')
        if (effect.type === 'iterate') this.startAgent()
      }
    }

    startAgent() {
      const { maxIterations, maxCostUsd, maxTokens, maxCallsPerHour, deadline } = this.limits
      this.starts.push(this.now)
      expect(this.judged).toBeLessThan(maxIterations)
      expect(this.dollars).toBeLessThan(maxCostUsd ?? Infinity)
      expect(this.tokens).toBeLessThan(maxTokens ?? Infinity)
      expect(this.now).toBeLessThan(deadline ?? Infinity)
      expect(this.starts.filter((at) => at > this.now - HOUR_MS).length).toBeLessThanOrEqual(
        maxCallsPerHour ?? Infinity,
      )
    }

    finishStep(result: IterationResult) {
      const effect = this.inHand
      if (!effect || effect.type === 'end' || effect.type === 'pause') return
      this.inHand = null
      if (effect.type === 'prepare') this.send({ type: 'prepared' })
      if (effect.type === 'survey') this.send({ type: 'surveyed', survey: { kind: 'work' } })
      if (effect.type === 'queue') this.send({ type: 'admitted', choice: 0 })
      if (effect.type === 'wait') this.send({ type: 'woke' })
      if (effect.type !== 'iterate') return
      if (result.kind === 'skipped') this.starts.pop()
      else {
        this.judged += Number(result.kind === 'judged')
        this.dollars += result.usage.costUsd ?? 0
        this.tokens += result.usage.tokens ?? 0
      }
      this.send({ type: 'iterated', result })
    }
  }

  const worlds = fc.tuple(limits, moves, result)
  function live([chosen, script]) {
    const world = new World({ ...LIMITS, ...chosen })
    for (const move of script) {
      world.now += move.passMs
      if (move.interruption) world.send({ type: move.interruption })
      else world.finishStep(move.result)
    }
    return world
  }

  test('one agent runs at a time, and none starts past a limit', () => {
    let started = 0
    fc.assert(
      fc.property(worlds, (input) => void (started += live(input).starts.length)),
      { seed: 7, numRuns: 500 },
    )
    expect(started).toBeGreaterThan(1000)
  })

  test('Stop ends the run, once, within the step in hand, and starts no agent', () => {
    const stops = fc.property(worlds, interruption, (input, after) => {
      const world = live(input)
      const [wasOver, started] = [world.ends === 1, world.starts.length]
      world.send({ type: 'stop-asked' })
      world.send({ type: after })
      world.finishStep(input[2])
      expect(world.ends).toBe(1)
      expect(world.starts.length).toBeLessThanOrEqual(started)
      if (!wasOver) expect(world.inHand).toMatchObject({ ending: { outcome: 'stopped' } })
    })
    fc.assert(stops, { seed: 8, numRuns: 500 })
  })
})
