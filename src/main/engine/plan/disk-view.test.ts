import { mkdirSync, mkdtempSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { describe, expect, it, onTestFinished, vi } from 'vitest'
import { DiskView } from './disk-view'

describe.each([
  ['just written', 0],
  ['written long ago', 60_000],
])('a view of files %s', (_, ageMs) => {
  function viewed() {
    const dir = mkdtempSync(join(tmpdir(), 'nightloop-view-'))
    mkdirSync(join(dir, 'tasks'))
    writeFileSync(join(dir, 'tasks/1.json'), 'one')
    // A file's change time cannot be set, so the clock moves instead.
    vi.setSystemTime(Date.now() + ageMs)
    onTestFinished(() => {
      vi.useRealTimers()
      rmSync(dir, { recursive: true })
    })
    const view = new DiskView(dir)
    expect([view.list('tasks'), view.read('tasks/1.json'), view.read('absent.md')]).toEqual([['1.json'], 'one', null])
    return { dir, view, file: join(dir, 'tasks/1.json') }
  }

  it('outlasts a save of the same text, and a change to what it never looked at', () => {
    const { dir, view, file } = viewed()
    writeFileSync(file, 'one')
    writeFileSync(join(dir, 'other.md'), '')
    expect(view.isCurrent()).toBe(true)
  })

  it('notices an edit that keeps the size and the time of the file', () => {
    const { dir, view, file } = viewed()
    const { atime, mtime, ctimeMs } = statSync(file)
    do {
      writeFileSync(file, 'two')
      utimesSync(file, atime, mtime)
    } while (ageMs > 0 && statSync(file).ctimeMs === ctimeMs)
    expect(view.isCurrent()).toBe(false)
    expect(new DiskView(dir, view).read('tasks/1.json')).toBe('two')
  })

  it.each(['absent.md', 'tasks/2.json'])('notices that %s was added', (name) => {
    const { dir, view } = viewed()
    writeFileSync(join(dir, name), '')
    expect(view.isCurrent()).toBe(false)
  })

  it('notices a file that can no longer be read, and does not outlast one that could not be', () => {
    const { dir, view, file } = viewed()
    writeFileSync(file, Buffer.from([0xff]))
    expect(view.isCurrent()).toBe(false)
    const next = new DiskView(dir, view)
    expect(() => next.read('tasks/1.json')).toThrow(/not UTF-8/)
    expect(next.isCurrent()).toBe(false)
  })
})
