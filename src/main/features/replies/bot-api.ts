import { z } from 'zod'
import { SECOND_MS } from '@shared/format'
import { Refusal } from './listener'

const TIMEOUT_MS = 10 * SECOND_MS

export const Bot = z.object({
  api: z.string(),
  token: z.string(),
  name: z.string(),
  /** Pairs the first private chat that sends it. */
  pairingCode: z.string(),
  chat: z.object({ id: z.number(), name: z.string() }).nullable(),
})
export type Bot = z.infer<typeof Bot>

const Answer = z.object({
  ok: z.boolean(),
  result: z.unknown().optional(),
  parameters: z.object({ retry_after: z.number().optional() }).optional(),
})

const BAD_TOKEN = 'Telegram does not know this token. Copy it again from @BotFather.'
const PROBLEMS: Record<number, string> = {
  401: BAD_TOKEN,
  403: 'The chat has blocked the bot. Unblock it in Telegram.',
  404: BAD_TOKEN,
  409: 'Another program reads this bot’s messages. Give each machine a bot of its own.',
}

/** One method of Telegram's Bot API. The token is part of the address, so no error from here may be shown as it is. */
export async function callBot(
  { api, token }: Pick<Bot, 'api' | 'token'>,
  method: string,
  parameters: object,
  signal = AbortSignal.timeout(TIMEOUT_MS),
): Promise<unknown> {
  const response = await fetch(`${api}/bot${token}/${method}`, {
    method: 'POST',
    headers: { 'Content-Type': 'application/json' },
    body: JSON.stringify(parameters),
    redirect: 'manual',
    signal,
  })
  const answer = Answer.safeParse(await response.json().catch(() => null)).data
  if (answer?.ok) return answer.result
  const { status } = response
  const isFinal = status >= 300 && status < 500 && status !== 429
  throw new Refusal(
    PROBLEMS[status] ?? `Telegram answered HTTP ${status}. Try again later.`,
    isFinal ? null : (answer?.parameters?.retry_after ?? 0) * SECOND_MS,
  )
}
