import { rmSync } from 'node:fs'
import type { SearchHit } from '@shared/model/transcript'
import { openSqlite, type Database } from '@main/adapters/storage/sqlite'
import { spaced, unspaced } from './query'

const SCHEMA_VERSION = 1
const TOKENIZER = `tokenize = 'unicode61 remove_diacritics 2'`
/** A row's id is its iteration's id times this, plus its place in the transcript. */
export const PLACES = 2 ** 32
const SNIPPET_WORDS = 24
const MAX_SNIPPET_PART_CHARS = 200

export interface Indexed {
  /** The row id of the iteration in the main database, which rises with time. */
  id: number
  repoId: string
  iteration: number
  startedAt: string
  hasTranscript: number
}

/** Words and places only: the text stays in the transcripts, so the index is small and can always be made again. */
export class SearchIndex {
  private readonly db: Database

  constructor(file: string) {
    this.db = openSqlite(file)
    try {
      this.prepare()
    } catch {
      this.db.close()
      removeIndex(file)
      this.db = openSqlite(file)
      this.prepare()
    }
  }

  all(): Indexed[] {
    return this.db.prepare<[], Indexed>('SELECT * FROM iterations').all()
  }

  addTexts(id: number, texts: [place: number, text: string][]): void {
    const insert = this.db.prepare('INSERT INTO words (rowid, text) VALUES (?, ?)')
    this.db.transaction(() => texts.forEach(([place, text]) => insert.run(BigInt(id * PLACES + place), spaced(text))))()
  }

  markDone(indexed: Indexed): void {
    this.db.prepare('INSERT INTO iterations VALUES (:id, :repoId, :iteration, :startedAt, :hasTranscript)').run(indexed)
  }

  forget(id: number): void {
    this.db.prepare('DELETE FROM iterations WHERE id = ?').run(id)
    this.db
      .prepare('DELETE FROM words WHERE rowid >= ? AND rowid < ?')
      .run(BigInt(id * PLACES), BigInt((id + 1) * PLACES))
  }

  /** Row ids, newest first. */
  matches(match: string): IterableIterator<number> {
    return this.db
      .prepare<[string], number>('SELECT rowid FROM words WHERE words MATCH ? ORDER BY rowid DESC')
      .pluck()
      .iterate(match)
  }

  /** The words around the match, marked by the same rules that found it. */
  snippet(match: string, text: string): SearchHit['snippet'] {
    this.db.prepare('REPLACE INTO sample (rowid, text) VALUES (1, ?)').run(spaced(text))
    const sql = `SELECT snippet(sample, 0, char(1), char(1), '…', ${SNIPPET_WORDS}) FROM sample WHERE sample MATCH ?`
    const marked = this.db.prepare<[string], string>(sql).pluck().get(match) ?? ''
    return unspaced(marked)
      .replace(/\s+/g, ' ')
      .split('\x01')
      .map((part, index) => ({
        text: index === 0 ? part.slice(-MAX_SNIPPET_PART_CHARS) : part.slice(0, MAX_SNIPPET_PART_CHARS),
        match: index % 2 === 1,
      }))
      .filter((part) => part.text)
  }

  private prepare(): void {
    const version = this.db.pragma('user_version', { simple: true })
    if (version !== 0 && version !== SCHEMA_VERSION) throw new Error('The index is from another version.')
    this.db.pragma('journal_mode = WAL')
    this.db.pragma('synchronous = NORMAL')
    this.db.pragma('temp_store = MEMORY')
    this.db.exec(`
      CREATE TABLE IF NOT EXISTS iterations (id INTEGER PRIMARY KEY, repoId, iteration, startedAt, hasTranscript);
      CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5 (text, content = '', contentless_delete = 1, ${TOKENIZER});
      CREATE VIRTUAL TABLE temp.sample USING fts5 (text, ${TOKENIZER});
      PRAGMA user_version = ${SCHEMA_VERSION}`)
  }
}

export function removeIndex(file: string): void {
  for (const suffix of ['', '-wal', '-shm']) rmSync(file + suffix, { force: true })
}
