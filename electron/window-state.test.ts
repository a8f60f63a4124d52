import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, expect, it } from 'vitest'
import { loadWindowState, saveWindowState } from './window-state'

const dir = mkdtempSync(join(tmpdir(), 'nightloop-window-'))
const file = join(dir, 'window.json')
const laptop = { x: 0, y: 0, width: 1440, height: 900 }
afterAll(() => rmSync(dir, { recursive: true }))

it('returns to its place, unless that display has gone', () => {
  const state = { bounds: { x: 1500, y: 40, width: 1000, height: 700 }, maximized: true }
  saveWindowState(file, state)
  expect(loadWindowState(file, [laptop, { ...laptop, x: 1440 }])).toEqual(state)
  expect(loadWindowState(file, [laptop])).toEqual({ bounds: { width: 1000, height: 700 }, maximized: true })
})

it('starts afresh from a damaged file', () => {
  writeFileSync(file, '{"bounds":')
  expect(loadWindowState(file, [laptop])).toEqual({ bounds: { width: 1360, height: 860 }, maximized: false })
})
