import type { z } from 'zod'
import type { DocumentStore } from '@main/adapters/storage/documents'

/** An object that is read from memory and saved on every change. Fields that a later version adds get their defaults. */
export class StoredValue<T extends object> {
  private readonly stored: { get(): Partial<T>; set(value: Partial<T>): void }
  private whole: { of: Partial<T>; value: T } | null = null

  constructor(
    documents: DocumentStore,
    key: string,
    schema: z.ZodType<T> & { partial(): z.ZodType },
    private readonly defaults: NoInfer<T>,
  ) {
    this.stored = documents.cached(key, schema.partial() as z.ZodType<Partial<T>>, {})
  }

  get value(): Readonly<T> {
    const stored = this.stored.get()
    if (this.whole?.of !== stored) this.whole = { of: stored, value: { ...this.defaults, ...stored } }
    return this.whole.value
  }

  update(change: Partial<T>): void {
    this.stored.set({ ...this.stored.get(), ...change })
  }
}
