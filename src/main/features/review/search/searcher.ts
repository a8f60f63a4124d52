import { join } from 'node:path'
import { setImmediate as breathe, setTimeout as delay } from 'node:timers/promises'
import type { SearchHit } from '@shared/model/transcript'
import { openSqlite, type Database } from '@main/adapters/storage/sqlite'
import { entriesFrom, printable, textOf } from '../transcripts/entries'
import { withTranscript } from '../transcripts/open-transcript'
import { firstOf } from '../transcripts/records'
import { toMatch } from './query'
import { PLACES, SearchIndex, type Indexed } from './search-index'

/** How long an answer waits for the index to catch up. */
const CATCH_UP_MS = 1000
const BATCH_CHARS = 1024 * 1024
const HITS_PER_ITERATION = 3
/** The place of an iteration's own words. An entry's is its cursor plus one. */
const HEADING = 0

export interface SearchFiles {
  database: string
  index: string
  /** A folder per repository, and in it one per iteration. */
  transcripts: string
}

export interface SearchRequest {
  query: string
  /** The repositories to look in. */
  repoIds: string[]
  limit: number
  /** Transcripts of iterations that began earlier are gone. */
  prunedBefore: string
}

export interface SearchAnswer {
  hits: Pick<SearchHit, 'repoId' | 'iteration' | 'cursor' | 'snippet'>[]
  more: boolean
  unindexed: number
}

/** Runs in the worker. It brings the index up to date whenever it is asked something. */
export class Searcher {
  private readonly main: Database
  private readonly index: SearchIndex
  private readonly known: Map<number, Indexed>
  /** Oldest first, and taken from the end. */
  private backlog: Indexed[] = []
  private indexing: Promise<void> | null = null
  private seen = ''

  constructor(private readonly files: SearchFiles) {
    this.main = openSqlite(files.database, { readonly: true })
    this.index = new SearchIndex(files.index)
    this.known = new Map(this.index.all().map((indexed) => [indexed.id, indexed]))
  }

  async find(request: SearchRequest): Promise<SearchAnswer> {
    this.indexing ??= this.catchUp(request.prunedBefore).finally(() => (this.indexing = null))
    await Promise.race([this.indexing, delay(CATCH_UP_MS)])
    const unindexed = this.backlog.length
    const match = toMatch(request.query)
    if (!match) return { hits: [], more: false, unindexed }

    const found = this.locate(match, new Set(request.repoIds), request.limit)
    const hits: SearchAnswer['hits'] = []
    for (const [indexed, place] of found.slice(0, request.limit)) {
      const snippet = this.index.snippet(match, await this.textAt(indexed, place))
      const cursor = place === HEADING ? null : place - 1
      if (snippet.length > 0) hits.push({ repoId: indexed.repoId, iteration: indexed.iteration, cursor, snippet })
    }
    return { hits, more: found.length > request.limit, unindexed }
  }

  /** The first few places in each iteration, so that one flood does not drown the rest. */
  private locate(match: string, repoIds: Set<string>, limit: number): [Indexed, number][] {
    const found: [Indexed, number][] = []
    let current: Indexed | undefined
    const places: number[] = []
    const flush = (): void => {
      for (const place of places.splice(0).reverse()) if (current) found.push([current, place])
    }
    for (const rowId of this.index.matches(match)) {
      const id = Math.floor(rowId / PLACES)
      if (id !== current?.id) {
        flush()
        if (found.length > limit) break
        current = this.known.get(id)
      }
      if (current && repoIds.has(current.repoId) && places.push(rowId % PLACES) > HITS_PER_ITERATION) places.shift()
    }
    flush()
    return found
  }

  private async catchUp(prunedBefore: string): Promise<void> {
    const state = `${String(this.main.pragma('data_version', { simple: true }))} ${prunedBefore}`
    if (state === this.seen) return
    const sql = `
      SELECT rowid AS id, repoId, iteration, startedAt, startedAt >= ? AS hasTranscript
      FROM iterations WHERE verdict IS NOT NULL ORDER BY rowid`
    const wanted = new Map(
      this.main
        .prepare<[string], Indexed>(sql)
        .all(prunedBefore)
        .map((row) => [row.id, row]),
    )
    for (const [id, indexed] of this.known) {
      const row = wanted.get(id)
      if (row?.startedAt === indexed.startedAt && row.hasTranscript === indexed.hasTranscript) continue
      this.index.forget(id)
      this.known.delete(id)
    }
    this.backlog = [...wanted.values()].filter(({ id }) => !this.known.has(id))
    for (let next = this.backlog.at(-1); next; next = this.backlog.at(-1)) {
      await this.add(next)
      this.backlog.pop()
      await breathe()
    }
    this.seen = state
  }

  private async add(indexed: Indexed): Promise<void> {
    // An earlier worker may have been ended half way through it.
    this.index.forget(indexed.id)
    let batch: [number, string][] = [[HEADING, await this.textAt(indexed, HEADING)]]
    let chars = 0
    await withTranscript(this.dirOf(indexed), async (files) => {
      for await (const { cursor, event } of entriesFrom(files, 0, PLACES - 1)) {
        const text = textOf(event)
        if (text) batch.push([cursor + 1, text])
        if ((chars += text.length) < BATCH_CHARS) continue
        this.index.addTexts(indexed.id, batch)
        ;[batch, chars] = [[], 0]
      }
    })
    this.index.addTexts(indexed.id, batch)
    this.index.markDone(indexed)
    this.known.set(indexed.id, indexed)
  }

  private async textAt(indexed: Indexed, place: number): Promise<string> {
    if (place === HEADING) {
      const sql = `SELECT coalesce(taskId || ' ', '') || title || char(10) || reason FROM iterations WHERE rowid = ?`
      return printable(this.main.prepare<[number], string>(sql).pluck().get(indexed.id) ?? '')
    }
    const entry = await withTranscript(this.dirOf(indexed), (files) => firstOf(entriesFrom(files, place - 1)))
    return entry ? textOf(entry.event) : ''
  }

  private dirOf({ repoId, iteration }: Indexed): string {
    return join(this.files.transcripts, repoId, String(iteration))
  }
}
