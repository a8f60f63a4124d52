import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { openDatabase } from './database'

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
