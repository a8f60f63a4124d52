import { existsSync, mkdtempSync, readFileSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterEach, beforeEach, expect, it } from 'vitest'
import { openTranscript, TRANSCRIPT_FILES, type EventRecord, type TimingRecord } from './transcript'
import { needs } from '../../../../test/support/needs'

let dir: string
beforeEach(() => void (dir = mkdtempSync(join(tmpdir(), 'nightloop-transcript-'))))
afterEach(() => rmSync(dir, { recursive: true }))

const lines = <T>(name: string) =>
  readFileSync(join(dir, name), 'utf8')
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line) as T)

it('can be read while it is still open', async () => {
  const transcript = openTranscript(dir)
  transcript.writeOutput('{"type":"result"}\r\n')
  transcript.writeEvents([{ type: 'finished' }])
  await expect
    .poll(() => lines(TRANSCRIPT_FILES.events))
    .toEqual([{ at: expect.any(Number), event: { type: 'finished' } }])
  expect(readFileSync(join(dir, TRANSCRIPT_FILES.output), 'utf8')).toBe('{"type":"result"}\r\n')
  expect(lines(TRANSCRIPT_FILES.timing)).toEqual([[expect.any(Number), 0]])
  await transcript.close()
})

it('stores a flood of plain text once, and its events still give back every character', async () => {
  const transcript = openTranscript(dir)
  const pieces = Array.from({ length: 3000 }, (_, index) => `${index} 🌙 ${'x'.repeat(4000)}\r\n`)
  for (const text of pieces) {
    transcript.writeOutput(text)
    transcript.writeEvents([{ type: 'output', text }])
  }
  await transcript.close()

  const output = readFileSync(join(dir, TRANSCRIPT_FILES.output))
  const texts = lines<EventRecord>(TRANSCRIPT_FILES.events).map((record) =>
    'range' in record ? output.toString('utf8', ...record.range) : (record.event as { text: string }).text,
  )
  expect(texts.join('') === pieces.join('')).toBe(true)
  expect(statSync(join(dir, TRANSCRIPT_FILES.events)).size).toBeLessThan(output.length / 10)
  const offsets = lines<TimingRecord>(TRANSCRIPT_FILES.timing).map(([, offset]) => offset)
  expect(offsets.length).toBeGreaterThan(100)
  expect(offsets.slice(1).every((offset) => output[offset - 1] === 10)).toBe(true)
})

it.runIf(needs(existsSync('/dev/full'), '/dev/full'))(
  'rejects on close, and only then, when the disk is full',
  async () => {
    symlinkSync('/dev/full', join(dir, TRANSCRIPT_FILES.output))
    const transcript = openTranscript(dir)
    for (let count = 0; count < 3; count++) transcript.writeOutput('x'.repeat(100_000))
    await expect(transcript.close()).rejects.toThrow(/ENOSPC/)
  },
)

it('rejects on close when its folder cannot be made', async () => {
  writeFileSync(join(dir, 'file'), '')
  const transcript = openTranscript(join(dir, 'file', '1'))
  transcript.writeOutput('text')
  await expect(transcript.close()).rejects.toThrow(/incomplete/)
})
