import { z } from 'zod'
import { Done, Nothing, OfRepo } from './define'

export const UnsavedEntry = z.object({
  key: z.string().min(1).max(10_000),
  /** The form's state as JSON text, which the engine never reads; null once it is saved or discarded. */
  json: z.string().nullable(),
  /** When it was typed, in epoch milliseconds. */
  at: z.number(),
})
export type UnsavedEntry = z.infer<typeof UnsavedEntry>

export const PatternMatches = z.object({
  pattern: z.string(),
  /** Why it protects nothing, whatever the repository holds. */
  problem: z.string().nullable(),
  /** Of the files in the last commit. */
  count: z.number(),
  examples: z.array(z.string()),
})
export type PatternMatches = z.infer<typeof PatternMatches>

/** What the app's forms and links need beyond the data that they show. */
export const formCalls = {
  'unsaved.set': { input: UnsavedEntry, output: Done },
  'settings.matchProtected': {
    input: OfRepo.extend({ patterns: z.array(z.string().max(4096)).max(500) }),
    output: z.array(PatternMatches),
  },
  /** The listed repository that shows this one's history: its parent, for a removed worktree. */
  'history.locate': { input: OfRepo, output: OfRepo.nullable() },
}

export const formTopics = {
  /** Every entry, and then each one that changes. */
  unsaved: { input: Nothing, event: z.object({ isSnapshot: z.boolean(), entries: z.array(UnsavedEntry) }) },
}
