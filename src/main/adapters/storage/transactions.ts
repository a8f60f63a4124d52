import type { Database } from './sqlite'

/** What a committed write was to. `repoId` is null where it concerns no single repository. */
export interface StoreChange {
  subject: 'history' | 'tasks' | 'other'
  repoId: string | null
}

/** A value from the database that is kept in memory. It is loaded again after a transaction is rolled back. */
export interface Cached<T> {
  get(): T
  /** Call after saving the value. */
  set(value: T): void
  drop(): void
}

/** By table: the subject, the column that names the repository, and the columns whose change is news, if not all. */
const WATCHED: Record<string, [StoreChange['subject'], string | null, string?]> = {
  repos: ['history', 'id'],
  runs: ['history', 'repoId', 'endedAt, ending, baseline, maxIterations'],
  iterations: ['history', 'repoId'],
  waits: ['history', 'repoId'],
  tasks: ['tasks', 'repoId'],
  inbox: ['other', 'repoId'],
  documents: ['other', null],
}

/** Runs transactions, and tells of each change once it is committed. */
export class Transactions {
  private readonly listeners = new Set<(change: StoreChange) => void>()
  private readonly changes = new Map<string, StoreChange>()
  private effects: (() => void)[] = []
  private rollbacks = 0

  /** Triggers report the writes, so that no statement can forget to. */
  constructor(readonly db: Database) {
    if (db.readonly) return
    db.function('changed', (subject: StoreChange['subject'], repoId: string | null) => {
      this.changes.set(`${subject} ${repoId}`, { subject, repoId })
      return null
    })
    for (const [table, [subject, column, columns]] of Object.entries(WATCHED)) {
      const events = { INSERT: 'NEW', [columns ? `UPDATE OF ${columns}` : 'UPDATE']: 'NEW', DELETE: 'OLD' }
      for (const [index, [event, row]] of Object.entries(events).entries()) {
        db.exec(`CREATE TEMP TRIGGER ${table}_${index} AFTER ${event} ON ${table}
          BEGIN SELECT changed('${subject}', ${column ? `${row}.${column}` : 'NULL'}); END`)
      }
    }
  }

  run<T>(work: () => T): T {
    const earlierEffects = this.effects.length
    try {
      return this.db.transaction(work)()
    } catch (error) {
      this.rollbacks++
      this.effects.length = earlierEffects
      if (!this.db.inTransaction) this.changes.clear()
      throw error
    } finally {
      this.announce()
    }
  }

  /** Runs `effect` once the transaction in hand is committed, or at once where there is none. */
  afterCommit(effect: () => void): void {
    this.effects.push(effect)
    this.announce()
  }

  /** Returns the function that stops listening. A listener must not write. */
  listen(listener: (change: StoreChange) => void): () => void {
    this.listeners.add(listener)
    return () => this.listeners.delete(listener)
  }

  cached<T>(load: () => T): Cached<T> {
    let held: { value: T; rollbacks: number } | null = null
    const set = (value: T): T => (held = { value, rollbacks: this.rollbacks }).value
    return {
      get: () => (held?.rollbacks === this.rollbacks ? held.value : set(load())),
      set,
      drop: () => (held = null),
    }
  }

  /** Called after every write. It does nothing until the outermost transaction has ended. */
  announce(): void {
    if (this.db.inTransaction) return
    const changes = [...this.changes.values()]
    const { effects } = this
    this.changes.clear()
    this.effects = []
    for (const change of changes) for (const listener of [...this.listeners]) listener(change)
    for (const effect of effects) effect()
  }
}
