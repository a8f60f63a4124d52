import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { openDatabase } from './database'
import { MIGRATIONS } from './migrations'

function scratchFile() {
  const dir = mkdtempSync(join(tmpdir(), 'nl-db-'))
  onTestFinished(() => rmSync(dir, { recursive: true }))
  return join(dir, 'test.db')
}
const FIRST = "CREATE TABLE notes (text); INSERT INTO notes VALUES ('kept')"

test('only the missing migrations run, and one that fails leaves the version before it', () => {
  const file = scratchFile()
  openDatabase(file, [FIRST]).close()
  expect(() => openDatabase(file, [FIRST, 'DELETE FROM notes; NOT SQL'])).toThrow()
  const db = openDatabase(file, [FIRST, 'ALTER TABLE notes ADD seen DEFAULT 1'])
  expect(db.prepare('SELECT * FROM notes').all()).toEqual([{ text: 'kept', seen: 1 }])
  db.close()
})

test('a newer database is named and left as it is', () => {
  const file = scratchFile()
  openDatabase(file, [FIRST, 'CREATE TABLE later (x)']).close()
  const bytes = readFileSync(file)
  expect(() => openDatabase(file, [FIRST])).toThrow(/test\.db was written by a newer Nightloop/)
  expect(readFileSync(file)).toEqual(bytes)
})

test('a damaged database is named and left as it is', () => {
  const file = scratchFile()
  const junk = 'not a database '.repeat(100)
  writeFileSync(file, junk)
  expect(() => openDatabase(file)).toThrow(/test\.db is damaged/)
  expect(readFileSync(file, 'utf8')).toBe(junk)
})

test('an iteration from format 1 keeps its evidence, and its row gains the violations', () => {
  const file = scratchFile()
  const evidence = JSON.stringify({ violations: [{ kind: 'test-deleted' }] })
  const old = openDatabase(file, MIGRATIONS.slice(0, 1))
  old.exec(`INSERT INTO repos VALUES ('r', '/r', NULL, '{}', '{}', 0, 0);
    INSERT INTO runs (repoId, startedAt, maxIterations, baseline, request) VALUES ('r', '', 1, '[]', '{}');
    INSERT INTO iterations (repoId, iteration, runId, title, attempt, agent, reason, credited, commits, flags, linesAdded,
      linesRemoved, startedAt, evidence) VALUES ('r', 1, 1, '', 1, 'custom', '', '[]', '[]', '[]', 0, 0, '', '${evidence}')`)
  old.close()
  const db = openDatabase(file)
  expect(db.prepare('SELECT tests, violations, evidence FROM iterations').all()).toEqual([
    { tests: null, violations: '[{"kind":"test-deleted"}]', evidence },
  ])
  db.close()
})
