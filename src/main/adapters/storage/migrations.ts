import { migrateToProjects } from './format-2'
import type { Database } from './sqlite'

export type Migration = string | ((db: Database) => void)

/** One entry per schema version, applied in order. A released entry is never edited: add another. */
export const MIGRATIONS: readonly Migration[] = [
  `
  CREATE TABLE repos (
    id TEXT PRIMARY KEY,
    path TEXT NOT NULL UNIQUE,
    parentId TEXT REFERENCES repos (id),
    location TEXT NOT NULL,
    settings TEXT NOT NULL,
    demo INTEGER NOT NULL,
    removed INTEGER NOT NULL
  );

  CREATE TABLE runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    repoId TEXT NOT NULL REFERENCES repos (id) ON DELETE CASCADE,
    startedAt TEXT NOT NULL,
    endedAt TEXT,
    maxIterations INTEGER NOT NULL,
    baseline TEXT NOT NULL,
    ending TEXT,
    request TEXT NOT NULL,
    progress TEXT
  );
  CREATE INDEX runs_by_repo ON runs (repoId, id);

  CREATE TABLE iterations (
    repoId TEXT NOT NULL REFERENCES repos (id) ON DELETE CASCADE,
    iteration INTEGER NOT NULL,
    runId INTEGER NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    taskId TEXT,
    title TEXT NOT NULL,
    attempt INTEGER NOT NULL,
    agent TEXT NOT NULL,
    model TEXT,
    verdict TEXT,
    reason TEXT NOT NULL,
    credited TEXT NOT NULL,
    commits TEXT NOT NULL,
    flags TEXT NOT NULL,
    linesAdded INTEGER NOT NULL,
    linesRemoved INTEGER NOT NULL,
    tokens INTEGER,
    costUsd REAL,
    startedAt TEXT NOT NULL,
    endedAt TEXT,
    asideRef TEXT,
    review TEXT,
    -- Last, so that listing rows never reads past the large column.
    evidence TEXT NOT NULL,
    PRIMARY KEY (repoId, iteration)
  );
  CREATE INDEX iterations_by_run ON iterations (runId, tokens, costUsd);
  CREATE INDEX iterations_by_task ON iterations (repoId, taskId, iteration);
  CREATE INDEX iterations_by_time ON iterations (startedAt);
  CREATE INDEX iterations_unreviewed ON iterations (repoId, iteration) WHERE review IS NULL AND verdict IS NOT NULL;
  CREATE INDEX iterations_filtered ON iterations (repoId, iteration, verdict, agent, taskId, title, reason);
  CREATE INDEX iterations_flagged ON iterations (repoId, iteration) WHERE flags != '[]';

  CREATE TABLE tasks (
    repoId TEXT NOT NULL REFERENCES repos (id) ON DELETE CASCADE,
    planFile TEXT NOT NULL,
    taskId TEXT NOT NULL,
    record TEXT NOT NULL,
    PRIMARY KEY (repoId, planFile, taskId)
  );

  CREATE TABLE inbox (
    id TEXT PRIMARY KEY,
    repoId TEXT REFERENCES repos (id) ON DELETE CASCADE,
    planFile TEXT,
    item TEXT NOT NULL,
    resolvedAt TEXT
  );

  CREATE TABLE waits (
    id INTEGER PRIMARY KEY,
    repoId TEXT REFERENCES repos (id) ON DELETE CASCADE,
    reason TEXT NOT NULL,
    startedAt TEXT NOT NULL,
    endedAt TEXT
  );
  CREATE INDEX waits_by_time ON waits (startedAt);

  CREATE TABLE documents (
    key TEXT PRIMARY KEY,
    value TEXT NOT NULL
  );
  `,
  migrateToProjects,
  'ALTER TABLE iterations ADD lane INTEGER',
  `
  ALTER TABLE iterations ADD COLUMN asks TEXT;
  UPDATE iterations SET asks = 'decide' WHERE (repoId, iteration) IN
    (SELECT repoId, item ->> 'iteration' FROM inbox WHERE item ->> 'kind' = 'decide');
  `,
  // The evidence is moved to the end again, so that listing rows never reads past it.
  `
  ALTER TABLE iterations RENAME evidence TO oldEvidence;
  ALTER TABLE iterations ADD tests TEXT;
  ALTER TABLE iterations ADD violations TEXT NOT NULL DEFAULT '[]';
  ALTER TABLE iterations ADD evidence TEXT NOT NULL DEFAULT '';
  UPDATE iterations SET
    violations = coalesce(iif(json_valid(oldEvidence), oldEvidence -> 'violations', NULL), '[]'),
    evidence = oldEvidence,
    oldEvidence = '';
  ALTER TABLE iterations DROP oldEvidence;
  `,
]
