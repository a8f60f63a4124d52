import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, sep } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { completeFolder } from './complete-folder'

test('completes folders in any case, marks repositories, and lists hidden ones only when asked', async () => {
  const dir = mkdtempSync(join(tmpdir(), 'nl-complete-'))
  onTestFinished(() => rmSync(dir, { recursive: true }))
  for (const name of ['Shop/.git', 'site', '.secret']) mkdirSync(join(dir, name), { recursive: true })
  writeFileSync(join(dir, 'shopping.txt'), '')
  const shop = { path: join(dir, 'Shop'), isRepository: true }

  expect(await completeFolder(join(dir, 'sh'))).toEqual([shop])
  expect(await completeFolder(dir + sep)).toEqual([shop, { path: join(dir, 'site'), isRepository: false }])
  expect(await completeFolder(join(dir, '.s'))).toMatchObject([{ path: join(dir, '.secret') }])
  expect(await completeFolder(join(dir, 'missing', 's'))).toEqual([])
})
