import { z } from 'zod'
import { Done, Nothing } from './define'

export const Listening = z.object({ connected: z.boolean(), problem: z.string().nullable() })
export type Listening = z.infer<typeof Listening>

/** Never holds the bot's token or a button's code. */
export const PhoneStatus = z.object({
  /** One for each ntfy webhook. `link` subscribes the ntfy app. */
  ntfy: z.array(Listening.extend({ server: z.string(), topic: z.string(), link: z.string() })),
  /** `link` pairs the first chat that opens it, and is null from then on. */
  telegram: Listening.extend({ bot: z.string(), chat: z.string().nullable(), link: z.string().nullable() }).nullable(),
  /** What came back for the latest test question. */
  testAnswer: z.string().nullable(),
})
export type PhoneStatus = z.infer<typeof PhoneStatus>

export const replyCalls = {
  /** Checks the token with Telegram and keeps it, in place of any earlier bot and its chat. */
  'replies.connectTelegram': { input: z.object({ token: z.string().max(1000) }), output: Done },
  'replies.disconnectTelegram': { input: Nothing, output: Done },
  /** Sends a question that belongs to no task to each phone, and says how each service answered. */
  'replies.test': { input: Nothing, output: z.array(z.object({ target: z.string(), problem: z.string().nullable() })) },
}

export const replyTopics = {
  replies: { input: Nothing, event: PhoneStatus },
}
