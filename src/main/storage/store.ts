import { openDatabase } from './database'
import { DocumentStore } from './documents'
import { InboxStore } from './inbox'
import { IterationStore } from './iterations'
import { RepoStore } from './repos'
import { RunStore } from './runs'
import type { Database } from './sqlite'
import { TaskStore } from './tasks'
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
  transaction<T>(work: () => T): T
}

export function openStore(file: string): Store {
  const db = openDatabase(file)
  return {
    db,
    repos: new RepoStore(db),
    runs: new RunStore(db),
    iterations: new IterationStore(db),
    tasks: new TaskStore(db),
    inbox: new InboxStore(db),
    waits: new WaitStore(db),
    documents: new DocumentStore(db),
    transaction: (work) => db.transaction(work)(),
  }
}
