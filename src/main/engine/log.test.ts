import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { LOG_FILE, openLog } from './log'

test('the log rotates, and keeps five older files', async () => {
  const dir = mkdtempSync(join(tmpdir(), 'nl-log-'))
  onTestFinished(() => rmSync(dir, { recursive: true }))
  const { log, close } = openLog(dir)
  for (let megabytes = 0; megabytes < 40; megabytes++) log.info('x'.repeat(1_100_000))
  log.info('the last line')
  await close()
  expect(readdirSync(dir).sort()).toEqual(['', '.1', '.2', '.3', '.4', '.5'].map((suffix) => LOG_FILE + suffix))
  expect(readFileSync(join(dir, LOG_FILE), 'utf8')).toContain('the last line')
})
