import { randomBytes } from 'node:crypto'
import { z } from 'zod'
import { Choice } from '@shared/choices'
import type { Engine } from '@main/engine'

/** How many closed questions are remembered, so that a late press is told why nothing happened. */
const KEPT_CLOSED = 50

const Asked = z.object({
  /** The inbox item's id, unless it is a test question. */
  id: z.string(),
  isTest: z.boolean(),
  buttons: z.array(z.object({ code: z.string(), choice: Choice, pressed: z.boolean() })),
  /** A reply was taken. Its codes stay void even if the question is opened again in the app. */
  settled: z.boolean(),
  /** The Telegram messages that carry it. */
  messages: z.array(z.string()),
})
export type Asked = z.infer<typeof Asked>

/** 128 bits, in characters that a Telegram button and a start link both allow. */
export function newCode(): string {
  return randomBytes(16).toString('base64url')
}

/** The questions that were sent to a phone, with a one-time code for each button. */
export class Codes {
  private readonly stored: { get(): Asked[]; set(value: Asked[]): void }

  constructor(private readonly engine: Pick<Engine, 'store' | 'inbox'>) {
    this.stored = engine.store.documents.cached('reply-codes', z.array(Asked).catch([]), [])
  }

  /** A question that is sent again, or to a second phone, keeps its codes. */
  issue(id: string, choices: Choice[], isTest: boolean): Asked {
    const known = this.find((asked) => asked.id === id)
    if (known) return known
    const buttons = choices.map((choice) => ({ code: newCode(), choice, pressed: false }))
    const asked = { id, isTest, buttons, settled: false, messages: [] }
    const open = new Set(this.engine.inbox.items.map((item) => item.id))
    const all = this.stored.get()
    const forgotten = all.filter((other) => !open.has(other.id)).slice(0, -KEPT_CLOSED)
    this.stored.set([...all.filter((other) => !forgotten.includes(other)), asked])
    return asked
  }

  find(matches: (asked: Asked) => boolean): Asked | undefined {
    return this.stored.get().find(matches)
  }

  update(id: string, change: (asked: Asked) => Partial<Asked>): void {
    this.stored.set(this.stored.get().map((asked) => (asked.id === id ? { ...asked, ...change(asked) } : asked)))
  }

  clear(): void {
    if (this.stored.get().length > 0) this.stored.set([])
  }
}
