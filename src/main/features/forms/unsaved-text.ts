import type { UnsavedEntry } from '@shared/contract/forms'
import { NightloopError } from '@shared/errors'
import type { Slot } from '@main/adapters/storage/documents'
import { Channel } from '@main/engine'

/** All of it is written at each change, and sent to each page that opens. */
const MAX_CHARS = 16_000_000

/** What the user has typed and not yet saved or sent, shared by every window and browser of a data folder. */
export class UnsavedText {
  readonly changes = new Channel<UnsavedEntry>()

  constructor(private readonly slot: Slot<UnsavedEntry[]>) {}

  all(): UnsavedEntry[] {
    return this.slot.load() ?? []
  }

  set(entry: UnsavedEntry): void {
    const others = this.all().filter(({ key }) => key !== entry.key)
    const entries = entry.json === null ? others : [...others, entry]
    if (entries.reduce((chars, { json }) => chars + (json?.length ?? 0), 0) > MAX_CHARS) {
      throw new NightloopError('usage', 'There are over 16 million unsaved characters. Save or revert some documents.')
    }
    this.slot.save(entries)
    this.changes.send(entry)
  }
}
