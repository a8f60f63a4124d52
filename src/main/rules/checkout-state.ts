import { z } from 'zod'
import { CheckResult, Snapshot } from '@shared/model/iteration'

/** The state that all work is compared with, and that a rollback returns to. */
const Accepted = z.object({
  snapshot: Snapshot,
  checks: z.array(CheckResult),
  /** The results are of an earlier snapshot, so the checks must be run again before they are relied on. */
  recheck: z.literal(true).optional(),
})
export type Accepted = z.infer<typeof Accepted>

/** Where the branch's reflog ended when the agent began. Null where that is not known. */
const reflogFrom = z.number().nullable()
/** Files that changed while no engine was watching. They may be the user's, so they are neither committed nor removed. */
const unclaimed = z.array(z.string())

/** What iterations have left in the checkout, on top of the accepted state. */
const UnacceptedWork = z.object({
  taskId: z.string().nullable(),
  /** The checkout as the last iteration left it. Whatever differs from this later is the user's. */
  snapshot: Snapshot,
  iterations: z.array(z.number()),
  /** Some of it was rejected, so it may not outlive the run. */
  rejected: z.boolean(),
  /** Why it could not be rolled back. It then stays until the user says to go on. */
  dispute: z.string().nullable(),
  reflogFrom,
  unclaimed,
})
export type UnacceptedWork = z.infer<typeof UnacceptedWork>

const UserRef = z.object({ kind: z.enum(['ref', 'stash']), name: z.string(), id: z.string() })
const Action = z.enum(['accept', 'keep', 'set-aside'])
const inHand = { accepted: Accepted, earlier: UnacceptedWork.nullable(), iteration: z.number(), reflogFrom }

/** `running` and `judged` are saved before their step is taken. Each step is safe to repeat, so any engine can finish it. */
export const CheckoutState = z.discriminatedUnion('kind', [
  /** It holds no work of an agent's that has not been accepted. `accepted` is null before the first run. */
  z.object({ kind: z.literal('clean'), accepted: Accepted.nullable() }),
  /** An agent has started, and its work has no verdict. It was sent these steering notes, and these refs existed. */
  z.object({
    kind: z.literal('running'),
    ...inHand,
    steering: z.array(z.string()),
    refs: z.array(UserRef),
    /** In a lane: the finished work, once it is in the landing queue. */
    landing: Snapshot.optional(),
  }),
  /** The verdict is recorded, and git has yet to follow. `reopen` lists the ticks to take back. */
  z.object({ kind: z.literal('judged'), ...inHand, action: Action, reopen: z.array(z.string()), unclaimed }),
  z.object({ kind: z.literal('unaccepted'), accepted: Accepted, work: UnacceptedWork }),
])
export type CheckoutState = z.infer<typeof CheckoutState>
export type StateOfKind<Kind extends CheckoutState['kind']> = Extract<CheckoutState, { kind: Kind }>

export const NEVER_RUN: CheckoutState = { kind: 'clean', accepted: null }

export type CheckoutEvent =
  /** The checkout as it is becomes the accepted state. */
  | { type: 'adopted'; accepted: Accepted }
  /** The user has worked beside unaccepted work: `base` is the accepted snapshot with those changes. */
  | {
      type: 'user-worked'
      base: Snapshot
      work: Partial<Pick<UnacceptedWork, 'snapshot' | 'unclaimed' | 'reflogFrom' | 'dispute'>>
    }
  /** The user has made the unaccepted work their own. */
  | { type: 'released' }
  | { type: 'began'; iteration: number; reflogEnd: number; steering: string[]; refs: z.infer<typeof UserRef>[] }
  /** A lane's work has joined the landing queue, or has been replayed on a new tip, which it is now compared with. */
  | { type: 'landing'; accepted: Accepted; work: Snapshot }
  /** The agent never got to work, so there is nothing to judge. */
  | { type: 'withdrawn' }
  | { type: 'judged'; action: z.infer<typeof Action>; reopen: string[]; unclaimed: string[] }
  /** Engine downtime has left more files whose author is unknown. */
  | { type: 'found-unclaimed'; unclaimed: string[] }
  | { type: 'set-aside-asked' }
  | { type: 'accepted'; accepted: Accepted }
  | { type: 'kept'; work: Pick<UnacceptedWork, 'taskId' | 'snapshot' | 'rejected' | 'dispute'> }
  | { type: 'rolled-back'; to: Snapshot }

/** The only way in which a checkout's state changes. An event that the state does not allow is a fault in the caller. */
export function transition(state: CheckoutState, event: CheckoutEvent): CheckoutState {
  const next =
    state.kind === 'running'
      ? whileRunning(state, event)
      : state.kind === 'judged'
        ? whileJudged(state, event)
        : atRest(state, event)
  if (!next) throw new Error(`A checkout that is ${state.kind} cannot take the event ${event.type}.`)
  return next
}

function atRest(state: StateOfKind<'clean' | 'unaccepted'>, event: CheckoutEvent): CheckoutState | null {
  if (event.type === 'adopted') return { kind: 'clean', accepted: event.accepted }
  if (event.type === 'began' && state.accepted) {
    const { iteration, steering, refs } = event
    const earlier = unacceptedWorkOf(state)
    const reflogFrom = earlier?.reflogFrom ?? event.reflogEnd
    return { kind: 'running', accepted: state.accepted, earlier, iteration, reflogFrom, steering, refs }
  }
  if (state.kind === 'clean') return null

  const { accepted, work } = state
  switch (event.type) {
    case 'user-worked':
      return {
        ...state,
        accepted: { ...accepted, snapshot: event.base, recheck: true },
        work: { ...work, ...event.work },
      }
    case 'released':
      return { kind: 'clean', accepted: { ...accepted, recheck: true } }
    case 'set-aside-asked': {
      const { iterations, reflogFrom, unclaimed } = work
      const iteration = iterations.at(-1) ?? 0
      return {
        kind: 'judged',
        accepted,
        earlier: work,
        iteration,
        reflogFrom,
        action: 'set-aside',
        reopen: [],
        unclaimed,
      }
    }
    default:
      return null
  }
}

function whileRunning(state: StateOfKind<'running'>, event: CheckoutEvent): CheckoutState | null {
  const { accepted, earlier, iteration, reflogFrom } = state
  if (event.type === 'withdrawn')
    return earlier ? { kind: 'unaccepted', accepted, work: earlier } : { kind: 'clean', accepted }
  if (event.type === 'landing') return { ...state, accepted: event.accepted, landing: event.work }
  if (event.type !== 'judged') return null
  const { action, reopen, unclaimed } = event
  return { kind: 'judged', accepted, earlier, iteration, reflogFrom, action, reopen, unclaimed }
}

function whileJudged(state: StateOfKind<'judged'>, event: CheckoutEvent): CheckoutState | null {
  const { accepted, earlier, reflogFrom, unclaimed } = state
  switch (event.type) {
    case 'found-unclaimed':
      return { ...state, unclaimed: [...new Set([...unclaimed, ...event.unclaimed])] }
    case 'accepted':
      return state.action === 'accept' ? { kind: 'clean', accepted: event.accepted } : null
    case 'rolled-back': {
      const unchanged = sameContent(event.to, accepted.snapshot)
      return { kind: 'clean', accepted: unchanged ? accepted : { ...accepted, snapshot: event.to, recheck: true } }
    }
    case 'kept': {
      if (sameContent(event.work.snapshot, accepted.snapshot)) return { kind: 'clean', accepted }
      const rejected = event.work.rejected || (earlier?.rejected ?? false)
      const work = { ...event.work, iterations: iterationsOf(state), rejected, reflogFrom, unclaimed }
      return { kind: 'unaccepted', accepted, work }
    }
    default:
      return null
  }
}

export function sameContent(one: Snapshot, other: Snapshot): boolean {
  return one.tree === other.tree && one.head === other.head
}

/** The work of earlier iterations that lies in the checkout. */
export function unacceptedWorkOf(state: CheckoutState): UnacceptedWork | null {
  return state.kind === 'clean' ? null : state.kind === 'unaccepted' ? state.work : state.earlier
}

/** The iterations whose work is in the checkout and has not been accepted, oldest first. */
export function iterationsOf(state: CheckoutState): number[] {
  return [
    ...new Set([...(unacceptedWorkOf(state)?.iterations ?? []), ...('iteration' in state ? [state.iteration] : [])]),
  ]
}

export function hasPendingStep(state: CheckoutState): state is StateOfKind<'running' | 'judged'> {
  return state.kind === 'running' || state.kind === 'judged'
}
