import type { Client } from '@shared/contract'

/** A client to use at once, whose requests wait for the real one. */
export function pendingClient(real: Promise<Client>): Client {
  return {
    call: async (name, input) => (await real).call(name, input),
    subscribe(...request) {
      let wanted = true
      const subscribed = real.then((client) => (wanted ? client.subscribe(...request) : undefined))
      return () => {
        wanted = false
        void subscribed.then((stop) => stop?.())
      }
    },
  }
}
