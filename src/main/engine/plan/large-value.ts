import { randomUUID } from 'node:crypto'
import { z } from 'zod'
import type { DocumentStore } from '@main/adapters/storage/documents'
import { parseStored } from '@main/adapters/storage/table'
import { atOnce, inTurns, pack, type Steps, unpack } from './pieces'

const InPieces = z.object({ frame: z.unknown(), pieceKeys: z.array(z.string()) })

/** The stored value, put together from its pieces where it has any. `stored` gains each piece's key. */
export function loadLarge(documents: DocumentStore, key: string, stored = new Map<string, string>()): unknown {
  const document = documents.slot(key, z.unknown()).load()
  const { data } = InPieces.safeParse(document)
  if (!data) return document
  const pieces = data.pieceKeys.map((pieceKey) => {
    const piece = parseStored(z.string(), documents.slot(pieceKey, z.unknown()).load(), key)
    stored.set(piece, pieceKey)
    return piece
  })
  return atOnce(unpack({ frame: data.frame, pieces }))
}

/**
 * As `StoredValue`, for what may hold a large plan. Long parts are saved as documents of their own, once,
 * so an update writes only what is new, and `prepare` can write that ahead of it without holding up the engine.
 */
export class LargeValue<T extends object> {
  private readonly cached: { get(): T; set(value: T): void }
  /** The key of each piece that has been saved, by its text. */
  private keys = new Map<string, string>()

  constructor(
    private readonly documents: DocumentStore,
    private readonly key: string,
    schema: z.ZodType<T> & { partial(): z.ZodType },
    defaults: NoInfer<T>,
  ) {
    this.cached = documents.cachedBy(
      () => ({ ...defaults, ...(parseStored(schema.partial(), loadLarge(documents, key, this.keys) ?? {}, key) as T) }),
      (value) => this.save(value),
    )
  }

  get value(): Readonly<T> {
    return this.cached.get()
  }

  /** Makes a later `update` with this change quick. It changes nothing that can be read. */
  async prepare(change: Partial<T>): Promise<void> {
    const { pieces } = await inTurns(pack(change))
    await inTurns(this.savePieces(pieces))
  }

  update(change: Partial<T>): void {
    this.cached.set({ ...this.value, ...change })
  }

  /** The database is asked, since a transaction that was rolled back takes its pieces with it. */
  private savedKeys(): Set<string> {
    return new Set(this.documents.keysLike(`piece:%:${this.key}`))
  }

  private *savePieces(pieces: string[]): Steps<void> {
    const saved = pieces.length > 0 ? this.savedKeys() : new Set<string>()
    for (const piece of pieces) {
      if (saved.has(this.keys.get(piece) ?? '')) continue
      const pieceKey = `piece:${randomUUID()}:${this.key}`
      this.documents.slot(pieceKey, z.string()).save(piece)
      this.keys.set(piece, pieceKey)
      saved.add(pieceKey)
      yield
    }
  }

  private save(value: T): void {
    const { frame, pieces } = atOnce(pack(value))
    atOnce(this.savePieces(pieces))
    const pieceKeys = pieces.map((piece) => this.keys.get(piece) ?? '')
    this.documents.slot(this.key, z.unknown()).save(pieces.length > 0 ? { frame, pieceKeys } : value)
    if (this.keys.size === 0) return
    const used = new Set(pieceKeys)
    for (const key of this.savedKeys()) if (!used.has(key)) this.documents.delete(key)
    this.keys = new Map([...this.keys].filter(([, key]) => used.has(key)))
  }
}
