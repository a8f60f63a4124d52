import type { DocumentStore } from '@main/adapters/storage/documents'
import { CheckoutState, NEVER_RUN, transition, type CheckoutEvent, type StateOfKind } from '@main/rules/checkout-state'

/** The one writer of a checkout's state. */
export class StoredCheckoutState {
  private readonly stored: { get(): CheckoutState; set(state: CheckoutState): void }

  constructor(documents: DocumentStore, checkoutId: string) {
    this.stored = documents.cached(`state:${checkoutId}`, CheckoutState, NEVER_RUN)
  }

  get value(): CheckoutState {
    return this.stored.get()
  }

  /** For a step that only one kind of state leads to. */
  expect<Kind extends CheckoutState['kind']>(kind: Kind): StateOfKind<Kind> {
    const state = this.value
    if (state.kind !== kind) throw new Error(`The checkout is ${state.kind}, and should be ${kind}.`)
    return state as StateOfKind<Kind>
  }

  apply(event: CheckoutEvent): void {
    this.stored.set(transition(this.value, event))
  }
}
