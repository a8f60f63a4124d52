import { z } from 'zod'
import { UNKNOWN_USAGE, Usage } from '@shared/model/agent'
import type { Outcome } from '@shared/model/run'

export interface Limits {
  maxIterations: number
  maxCostUsd: number | null
  maxTokens: number | null
  maxCallsPerHour: number | null
  deadline: number | null
  onBlock: 'stop' | 'continue'
  breakerNoProgress: number
  breakerSameError: number
  /** Null ends the run when the breaker trips; otherwise it tries once more after this long. */
  cooldownMs: number | null
  backoffMs: number
  limitWaitMs: number
  /** The agent of choice and its fallbacks. */
  choices: number
  /** False for a foreground command, which exits where the app would wait for the user. */
  waitsForUser: boolean
}

/** A run of provider errors on one agent of the chain. */
const Trouble = z.object({ outages: z.number(), limits: z.number(), notBefore: z.number(), message: z.string() })
export type Trouble = z.infer<typeof Trouble>

/** The counters that outlive a crash or a pause for an answer. */
export const Progress = z.object({
  used: z.number(),
  usage: Usage,
  /** The tokens of iterations that ended before the agent said what they cost. */
  unpricedTokens: z.number(),
  withoutProgress: z.number(),
  lastError: z.object({ signature: z.string(), text: z.string(), count: z.number() }).nullable(),
  lastWords: z.string(),
  cooledDown: z.boolean(),
  /** When the breaker's cooldown ends, for every lane. */
  coolingUntil: z.number().optional(),
  /** When each agent call of the last hour began. */
  calls: z.array(z.number()),
  /** By position in the chain. */
  trouble: z.record(z.string(), Trouble),
  /** What the user has asked for. It takes effect when the step in hand ends. */
  wish: z.enum(['run', 'pause', 'stop']),
})
export type Progress = z.infer<typeof Progress>

/** For a plan that is only a prompt: how far the agent has gone in saying that it is finished. */
export type Declaration = 'nothing' | 'exit-signal' | 'complete'

export const FRESH_PROGRESS: Progress = {
  used: 0,
  usage: UNKNOWN_USAGE,
  unpricedTokens: 0,
  withoutProgress: 0,
  lastError: null,
  lastWords: '',
  cooledDown: false,
  calls: [],
  trouble: {},
  wish: 'run',
}

export interface Ending {
  outcome: Outcome
  message: string
  /** It is the agent's question, which the user has been told of already. */
  asked?: true
}

export type Phase = 'new' | 'preparing' | 'surveying' | 'queued' | 'working' | 'waiting' | 'idle' | 'paused' | 'ended'

export interface LoopState {
  phase: Phase
  limits: Limits
  progress: Progress
}

/** What a look at the plan and the checkout found. `held-up` is a state of git that only the user can settle. */
export type Survey =
  | { kind: 'work' }
  /** A lane has nothing to do until another has finished. */
  | { kind: 'idle' }
  | { kind: 'held-up'; message: string }
  | { kind: 'over'; ending: Ending }

export interface Question {
  kind: 'blocked' | 'decide'
  text: string
  /** False when there is no task to park, so that nothing else can go on. */
  aboutTask: boolean
}

export type IterationResult =
  /** The plan, a budget or the user's wish changed after the run was admitted, and no agent was started. */
  | { kind: 'skipped'; heldUp: string | null }
  /** The provider turned the agent away, which uses no iteration. */
  | { kind: 'refused'; choice: number; cause: 'limit' | 'outage' | 'login'; message: string; usage: Usage }
  | {
      kind: 'judged'
      choice: number
      usage: Usage
      /** `neutral` neither feeds the breaker nor resets it. */
      progress: 'made' | 'none' | 'neutral'
      error: string | null
      lastWords: string
      declared: Declaration
      question: Question | null
      heldUp: string | null
    }

export type LoopEvent =
  | { type: 'started' }
  | { type: 'prepared' }
  | { type: 'surveyed'; survey: Survey }
  | { type: 'admitted'; choice: number }
  | { type: 'iterated'; result: IterationResult }
  | { type: 'woke' }
  | { type: 'deadline-passed' }
  | { type: 'pause-asked' }
  | { type: 'resume-asked' }
  | { type: 'stop-asked' }
  /** The step in hand cannot go on: the sandbox broke, or the queue turned the run away. */
  | { type: 'failed'; ending: Ending; usedIteration?: boolean }

/** Each effect but `abort` is a step: it replaces the one before, and answers with one event. */
export type Effect =
  | { type: 'prepare' }
  | { type: 'survey' }
  /** `notBefore` holds, for each agent of the chain, the earliest time at which it may be tried. */
  | { type: 'queue'; notBefore: number[] }
  | { type: 'iterate'; choice: number }
  | { type: 'wait'; reason: 'cooldown' | 'rate'; until: number }
  | { type: 'pause'; heldUp: string | null }
  | { type: 'idle' }
  | { type: 'abort' }
  | { type: 'end'; ending: Ending }
