import fc from 'fast-check'
import { expect, test } from 'vitest'
import { CheckoutState, iterationsOf, NEVER_RUN, transition, type CheckoutEvent } from './checkout-state'

const snapshot = fc.constantFrom('a', 'b').map((id) => ({ head: id, branch: 'main', tree: id, index: id, commit: id }))
const accepted = fc.record({ snapshot, checks: fc.constant([]) })
const event = (type: string, fields = {}) => fc.record({ type: fc.constant(type), ...fields })
const none = fc.constant([])
const events = fc.oneof(
  ...['released', 'withdrawn', 'set-aside-asked'].map((type) => event(type)),
  event('adopted', { accepted }),
  event('accepted', { accepted }),
  event('user-worked', { base: snapshot, work: fc.record({ snapshot }) }),
  event('began', { iteration: fc.nat(), reflogEnd: fc.nat(), steering: none, refs: none }),
  event('judged', { action: fc.constantFrom('accept', 'keep', 'set-aside'), reopen: none, unclaimed: none }),
  event('kept', {
    work: fc.record({ taskId: fc.constant('T'), snapshot, rejected: fc.boolean(), dispute: fc.constant(null) }),
  }),
  event('rolled-back', { to: snapshot }),
) as fc.Arbitrary<CheckoutEvent>

test('every state that can be reached can be stored, and an agent’s work never leaves it without a verdict', () => {
  const property = fc.property(fc.array(events, { minLength: 80, maxLength: 200 }), (sequence) => {
    let state = NEVER_RUN
    for (const next of sequence) {
      const before = state
      try {
        state = transition(state, next)
      } catch {
        continue
      }
      expect(CheckoutState.parse(JSON.parse(JSON.stringify(state)))).toEqual(state)
      if (before.kind === 'running') expect(['judged', 'withdrawn']).toContain(next.type)
      if (next.type === 'accepted') expect(before).toMatchObject({ kind: 'judged', action: 'accept' })
      if (state.kind !== 'clean' && next.type !== 'withdrawn')
        expect(iterationsOf(state)).toEqual(expect.arrayContaining(iterationsOf(before)))
    }
  })
  fc.assert(property, { seed: 1, numRuns: 30 })
})
