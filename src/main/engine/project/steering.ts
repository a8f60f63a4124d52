import { randomUUID } from 'node:crypto'
import { z } from 'zod'
import type { DocumentStore } from '@main/adapters/storage/documents'
import type { Checkout } from '../checkout/checkout'
import { readDocument } from '../plan/documents'
import { StoredValue } from '../stored-value'

const Saved = z.object({
  /** Each is sent with every iteration until one that had it is accepted. */
  notes: z.array(z.object({ id: z.string(), text: z.string() })),
  /** The lines of the steering file that are not news; null before it was first read. */
  seenLines: z.array(z.string()).nullable(),
  /** For the next iteration, whatever its task. */
  remark: z.string().nullable(),
})
type Saved = z.infer<typeof Saved>

/** What the user wants the next iteration of a project to do first, in whichever checkout it runs. */
export class Steering {
  private readonly saved: StoredValue<Saved>

  constructor(
    documents: DocumentStore,
    projectId: string,
    private readonly checkouts: () => Checkout[],
  ) {
    this.saved = new StoredValue(documents, `steering:${projectId}`, Saved, {
      notes: [],
      seenLines: null,
      remark: null,
    })
  }

  get notes(): Saved['notes'] {
    return this.saved.value.notes
  }

  get remark(): string | null {
    return this.saved.value.remark
  }

  /** Without those that an agent in another checkout is working on. */
  notesFor(checkout: Checkout): Saved['notes'] {
    const inHand = this.withLanes().flatMap(({ id, state }) =>
      id !== checkout.id && state.value.kind === 'running' ? state.value.steering : [],
    )
    return this.notes.filter(({ id }) => !inHand.includes(id))
  }

  waiting(): (Saved['notes'][number] & { sent: boolean })[] {
    const sent = this.withLanes().flatMap(({ state }) => (state.value.kind === 'running' ? state.value.steering : []))
    return this.notes.map((note) => ({ ...note, sent: sent.includes(note.id) }))
  }

  add(text: string): void {
    this.saved.update({ notes: [...this.notes, { id: randomUUID(), text }] })
  }

  finish(ids: string[]): void {
    if (ids.length > 0) this.saved.update({ notes: this.notes.filter(({ id }) => !ids.includes(id)) })
  }

  setRemark(remark: string | null): void {
    if (remark !== this.remark) this.saved.update({ remark })
  }

  /**
   * Queues the lines that were added to the steering file. A file that is merely not empty holds no news,
   * and neither does one from which the agent has deleted what it finished.
   */
  readFiles(moment: 'before-iteration' | 'after-iteration'): void {
    const copies = this.checkouts().flatMap((checkout) => {
      const file = checkout.plan.shown?.documents.find(({ role }) => role === 'steering')?.file
      return file
        ? { file, lines: (readDocument(checkout, file) ?? '').split(/\r?\n/).filter((line) => line.trim() !== '') }
        : []
    })
    const [first] = copies
    if (!first) return
    const lines = [...new Set(copies.flatMap((copy) => copy.lines))]
    const seen = new Set(this.saved.value.seenLines ?? lines)
    const added = lines.filter((line) => !seen.has(line))
    // A rollback may yet bring deleted lines back, so they are forgotten only when the next iteration begins.
    const seenLines = moment === 'before-iteration' ? lines : [...seen, ...added]
    const notes = added.length === 0 ? [] : [{ id: randomUUID(), text: `New in ${first.file}:\n\n${added.join('\n')}` }]
    if (seenLines.join('\n') !== this.saved.value.seenLines?.join('\n'))
      this.saved.update({ seenLines, notes: [...this.notes, ...notes] })
  }

  private withLanes(): Checkout[] {
    return this.checkouts().flatMap((checkout) => [checkout, ...checkout.lanes])
  }
}
