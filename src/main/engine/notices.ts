import type { Notice } from '@shared/model/inbox'

/** How the latest call to a webhook went. */
export interface WebhookResult {
  /** Its place in the settings, from 0. */
  index: number
  target: string
  at: string
  problem: string | null
}

/** How the engine reaches a user who is not looking. Whoever opens the engine provides it. */
export interface Notices {
  /** Applies the user's rules. A notice whose id was published before is ignored. */
  publish(notice: Notice): void
  /** The notices that are for the desktop. */
  watch(listener: (notice: Notice) => void): () => void
  /** How many apps and browser tabs would show one now. The engine has no screen of its own. */
  watchers(): number
  /** Whether a paired chat gets what the webhooks get. */
  hasChat(): boolean
  /** Sends a notice everywhere, once and whatever the rules say, and tells how each address answered. */
  test(): Promise<{ target: string; problem: string | null }[]>
  /** For each webhook that has been called. */
  results(): WebhookResult[]
  close(): Promise<void>
}
