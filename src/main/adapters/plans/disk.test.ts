import { execFileSync } from 'node:child_process'
import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterEach, beforeEach, expect, test } from 'vitest'
import { diskFiles, readPlan, writeLegacyHistory, writePlanFiles } from './index'

let base, dir, outside
beforeEach(() => {
  base = mkdtempSync(join(tmpdir(), 'plans-'))
  ;[dir, outside] = ['project', 'outside'].map((name) => join(base, name))
  for (const folder of [dir, outside]) mkdirSync(folder)
})
afterEach(() => rmSync(base, { recursive: true }))

const linkOutside = (path) => {
  writeFileSync(join(outside, 'prd.json'), '[]')
  symlinkSync(join(outside, 'prd.json'), path)
}
const grow = (path) => {
  writeFileSync(path, '[]')
  truncateSync(path, 10 * 1024 * 1024 + 1)
}

test.each([
  ['absent', () => {}, 'missing', 'does not exist'],
  ['a link to a file outside', linkOutside, 'invalid', 'leads outside'],
  ['a FIFO', (path) => execFileSync('mkfifo', [path]), 'invalid', 'not a regular file'],
  ['UTF-16', (path) => writeFileSync(path, '\uFEFF[]', 'utf16le'), 'invalid', 'Save it as UTF-8'],
  ['over 10 MB', grow, 'too-large', '10 MB'],
])('a plan file that is %s is a problem', (_, make, kind, words) => {
  make(join(dir, 'prd.json'))
  const { problem } = readPlan(diskFiles(dir), { format: 'prd', file: 'prd.json' })
  expect(problem).toMatchObject({ kind, message: expect.stringContaining(words) })
})

test.each(['../outside/a', 'link/new/a', '.git/config'])('nothing is written when one path is %s', async (file) => {
  symlinkSync(outside, join(dir, 'link'))
  await expect(writePlanFiles(dir, { first: 'a', [file]: 'b' })).rejects.toThrow('leads outside')
  expect([readdirSync(dir), readdirSync(outside)]).toEqual([['link'], []])
})

test('a save keeps a BOM, the mode and a link, and makes folders', async () => {
  writeFileSync(join(dir, 'real'), 'old', { mode: 0o750 })
  writeFileSync(join(dir, 'gone'), 'old')
  symlinkSync('real', join(dir, 'link'))
  await writePlanFiles(dir, { link: '\uFEFFnew', 'a/b': '', gone: null })
  expect(diskFiles(dir).read('real')).toBe('\uFEFFnew')
  expect(statSync(join(dir, 'real')).mode & 0o777).toBe(0o750)
  expect(diskFiles(dir).list('.')).toEqual(['a', 'link', 'real'])
})

test('history is written without colour codes, wherever a chunk ends, and only for .agent', async () => {
  const raw = join(base, 'raw')
  writeFileSync(raw, '\u001b[38;5;10mé\u001b[0m.'.repeat(30_000) + '\r\n')
  const started = new Date(2026, 0, 2, 3, 4, 5)
  await writeLegacyHistory(dir, { format: 'prd', file: 'prd.json' }, started, 7, raw)
  await writeLegacyHistory(dir, { format: 'agent', file: 'tasks.json' }, started, 7, raw)
  expect(readdirSync(dir)).toEqual([])

  await writeLegacyHistory(dir, { format: 'agent', file: '.agent/tasks.json' }, started, 7, raw)
  const history = (name) => readFileSync(join(dir, '.agent/history', name), 'utf8')
  expect(history('ITERATION-20260102-030405-7.txt')).toBe('é.'.repeat(30_000) + '\r\n')
  expect(history('.gitignore')).toBe('*\n')
})
