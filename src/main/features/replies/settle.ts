import type { Choice } from '@shared/choices'
import { messageOf, NightloopError } from '@shared/errors'
import { dotted } from '@shared/format'
import type { InboxItem } from '@shared/model/inbox'
import { shownId } from '@shared/task-names'
import { answer, retry, SerialQueue, skip, type Engine } from '@main/engine'
import { scrub } from '@main/adapters/process/scrub'
import type { Asked, Codes } from './codes'

const CLOSED = 'That question was already dealt with, so nothing was changed.'

export interface Outcome {
  /** The confirmation for the phone. */
  text: string
  /** This code was seen before: the same press, read again or repeated. */
  isRepeat: boolean
}

/** Turns a reply into `answer`, `retry` or `skip` on its own question. Nothing else can be reached from a phone. */
export class Settler {
  readonly queue = new SerialQueue()

  constructor(
    private readonly engine: Engine,
    private readonly codes: Codes,
    private readonly onTestAnswer: (id: string, text: string) => void,
  ) {}

  /** Null for anything but a code that was issued. */
  press(code: string): Promise<Outcome | null> {
    return this.queue.run(async () => {
      const asked = this.codes.find(({ buttons }) => buttons.some((button) => button.code === code))
      const button = asked?.buttons.find((other) => other.code === code)
      if (!asked || !button || this.engine.closing.aborted) return null
      if (button.pressed) return { text: CLOSED, isRepeat: true }
      const text = await this.settle(asked, button.choice)
      this.codes.update(asked.id, ({ buttons }) => ({
        buttons: buttons.map((other) => (other.code === code ? { ...other, pressed: true } : other)),
      }))
      return { text, isRepeat: false }
    })
  }

  /** A typed answer to the question that `message` carries; null if it carries none. A bare number picks that option. */
  write(message: string, text: string): Promise<string | null> {
    return this.queue.run(() => {
      const asked = this.codes.find(({ messages }) => messages.includes(message))
      if (!asked || this.engine.closing.aborted) return null
      const name = text.replace(/[.)]$/, '').toLowerCase()
      const picked = asked.buttons.find(({ choice }) => choice.label.toLowerCase().split('. ')[0] === name)
      return this.settle(asked, picked?.choice ?? { action: 'answer', label: text, text })
    })
  }

  private async settle({ id, isTest, settled }: Asked, choice: Choice): Promise<string> {
    const openItem = (): InboxItem | undefined => this.engine.inbox.items.find((item) => item.id === id)
    const item = openItem()
    if (settled || (!item && !isTest)) return CLOSED
    if (!item) {
      this.codes.update(id, () => ({ settled: true }))
      this.onTestAnswer(id, choice.label)
      return 'Your answer to the test arrived. This phone can answer questions.'
    }
    const checkout = this.engine.checkouts.all().find((other) => other.id === item.repoId)
    const subject = dotted(checkout?.name, shownId(item.taskId))
    const problem = await this.perform(id, choice).catch((err: unknown) => {
      if (!(err instanceof NightloopError)) this.engine.log.error({ err }, 'A reply from a phone failed')
      return messageOf(err)
    })
    if (openItem()) return `${subject}: your reply was not taken. ${scrub(problem ?? '')} Use the Inbox.`
    this.codes.update(id, () => ({ settled: true }))
    const next = checkout?.run ? 'The loop goes on.' : 'The loop is not running.'
    return `${subject}: ${describe(choice)} ${problem ? `The loop did not resume. ${scrub(problem)}` : next}`
  }

  /** Resolves to why the loop does not go on. The item is closed before anything is awaited, so the first reply wins. */
  private async perform(id: string, choice: Choice): Promise<string | null> {
    if (choice.action === 'answer') return (await answer(this.engine, id, choice.text)).problem
    await (choice.action === 'retry' ? retry : skip)(this.engine, id)
    return null
  }
}

function describe(choice: Choice): string {
  if (choice.action === 'answer') return `answered “${scrub(choice.text)}”.`
  return choice.action === 'retry' ? 'it will be tried again.' : 'the task is on hold.'
}
