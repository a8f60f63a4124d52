import { z } from 'zod'
import { Done, Nothing } from './define'

export const systemCalls = {
  /** A report to attach to a bug, as JSON text. It holds no code, prompt, command, address or key. */
  'diagnostics.collect': { input: Nothing, output: z.string() },
  /** Makes the sample repositories afresh and starts them; returns their ids. */
  'demo.start': { input: Nothing, output: z.array(z.string()) },
  /** How many apps and browser tabs are there to show a desktop notification. */
  'notices.watchers': { input: Nothing, output: z.number() },
  /** How the latest call to each webhook went. `index` is its place in the settings. */
  'notices.results': {
    input: Nothing,
    output: z.array(
      z.object({ index: z.number(), target: z.string(), at: z.string(), problem: z.string().nullable() }),
    ),
  },
  /** Sends a test notice to the desktop and to each webhook, and says how each webhook answered. */
  'notices.test': { input: Nothing, output: z.array(z.object({ target: z.string(), problem: z.string().nullable() })) },
  /** Ends the sample repositories' runs and removes them. */
  'demo.remove': { input: Nothing, output: Done },
}

export const systemTopics = {}
