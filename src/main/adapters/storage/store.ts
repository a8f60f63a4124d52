import { explainDamage, openDatabase, schemaVersion } from './database'
import { DocumentStore } from './documents'
import { InboxStore } from './inbox'
import { IterationStore } from './iterations'
import { RepoStore } from './repos'
import { RunStore } from './runs'
import { openSqlite, type Database } from './sqlite'
import { TaskStore } from './tasks'
import { Transactions } from './transactions'
import { WaitStore } from './waits'

export interface Store {
  db: Database
  repos: RepoStore
  runs: RunStore
  iterations: IterationStore
  tasks: TaskStore
  inbox: InboxStore
  waits: WaitStore
  documents: DocumentStore
  transactions: Transactions
  transaction<T>(work: () => T): T
}

export function openStore(file: string): Store {
  return storeOn(openDatabase(file))
}

/** Reads without migrating or writing. Null when an engine has yet to create the tables. */
export function readStore<T>(file: string, read: (store: Store) => T): T | null {
  const db = openSqlite(file, { readonly: true })
  try {
    return schemaVersion(db, file) > 0 ? read(storeOn(db)) : null
  } catch (error) {
    throw explainDamage(error, file)
  } finally {
    db.close()
  }
}

function storeOn(db: Database): Store {
  const transactions = new Transactions(db)
  return {
    db,
    repos: new RepoStore(transactions),
    runs: new RunStore(transactions),
    iterations: new IterationStore(transactions),
    tasks: new TaskStore(transactions),
    inbox: new InboxStore(transactions),
    waits: new WaitStore(transactions),
    documents: new DocumentStore(transactions),
    transactions,
    transaction: (work) => transactions.run(work),
  }
}
