import { z } from 'zod'
import { Usage } from './agent'
import { CheckResult, IterationRow } from './iteration'

export const Outcome = z.enum([
  'complete',
  'max-iterations',
  'blocked',
  'decide',
  'sandbox-error',
  'login-needed',
  'stalled',
  'budget',
  'usage',
  'plan-error',
  'busy',
  'stopped',
  'internal',
])
export type Outcome = z.infer<typeof Outcome>

/** The `shared` ones are the night's, for all repositories. */
export const LimitKind = z.enum([
  'cap',
  'dollars',
  'tokens',
  'deadline',
  'shared-dollars',
  'shared-tokens',
  'shared-deadline',
])
export type LimitKind = z.infer<typeof LimitKind>

export const RunEnding = z.object({
  outcome: Outcome,
  /** Which one it was, for the outcome `budget`. */
  limit: LimitKind.optional(),
  iterations: z.number(),
  /** Tasks that are ticked with no passing checks behind them. */
  unverified: z.number(),
  message: z.string(),
})
export type RunEnding = z.infer<typeof RunEnding>

export const Run = z.object({
  id: z.number(),
  repoId: z.string(),
  startedAt: z.string(),
  endedAt: z.string().nullable(),
  maxIterations: z.number(),
  ...Usage.shape,
  /** The checks as they stood before the first iteration. */
  baseline: z.array(CheckResult),
  ending: RunEnding.nullable(),
})
export type Run = z.infer<typeof Run>

export const WaitReason = z.enum([
  'queue',
  'limit',
  'reserve',
  'login',
  'backoff',
  'cooldown',
  'rate',
  'paused',
  'sleep',
])
export type WaitReason = z.infer<typeof WaitReason>

/** A stretch in which a run did no work. `repoId` is null for the machine's sleep. */
export const Wait = z.object({
  repoId: z.string().nullable(),
  reason: WaitReason,
  startedAt: z.string(),
  endedAt: z.string().nullable(),
})
export type Wait = z.infer<typeof Wait>

export const RunEvent = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('run-started'),
    repoId: z.string(),
    path: z.string(),
    maxIterations: z.number(),
    /** Absent for a run of one task at a time. */
    lanes: z.number().optional(),
  }),
  z.object({ type: z.literal('baseline'), checks: z.array(CheckResult) }),
  IterationRow.pick({ iteration: true, taskId: true, title: true, agent: true, attempt: true, lane: true }).extend({
    type: z.literal('iteration-started'),
  }),
  IterationRow.extend({ type: z.literal('iteration-ended') }),
  z.object({ type: z.literal('waiting'), reason: WaitReason, until: z.string().nullable(), message: z.string() }),
  z.object({ type: z.literal('warning'), message: z.string() }),
  RunEnding.extend({ type: z.literal('run-ended') }),
])
export type RunEvent = z.infer<typeof RunEvent>
