import type { Slot } from '@main/adapters/storage/documents'

/** An object that is read from memory and saved on every change. Fields that a later version adds get their defaults. */
export class StoredValue<T extends object> {
  private stored: Partial<T>
  private whole: T

  constructor(
    private readonly slot: Slot<Partial<T>>,
    private readonly defaults: T,
  ) {
    this.stored = slot.load() ?? {}
    this.whole = { ...defaults, ...this.stored }
  }

  get value(): Readonly<T> {
    return this.whole
  }

  update(change: Partial<T>): void {
    const stored = { ...this.stored, ...change }
    this.slot.save(stored)
    this.stored = stored
    this.whole = { ...this.defaults, ...stored }
  }
}
