import { copyFileSync, mkdtempSync, readdirSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { foldersOf } from '@main/engine'
import { openEngine } from './open-engine'

/** Each holds the same run, as the version in its name wrote it. They are never edited. */
const DATABASES = 'test/fixtures/databases'

test.each(readdirSync(DATABASES))('%s opens with its settings, history and inbox', async (name) => {
  const home = mkdtempSync(join(tmpdir(), 'nl-old-'))
  copyFileSync(join(DATABASES, name), foldersOf(home).database)
  const { client, close } = await openEngine({ home, resumeRuns: false })
  onTestFinished(async () => {
    await close()
    rmSync(home, { recursive: true })
  })

  const overview = await client.call('overview.get', {})
  expect(overview).toMatchObject({
    settings: { concurrency: 5 },
    repos: [{ name: 'shop', agent: 'claude', sandbox: 'none', missing: true, lastEnding: { outcome: 'decide' } }],
    inbox: [{ kind: 'decide', taskId: 'TASK-2' }],
  })
  const repoId = overview.repos[0]!.id
  expect((await client.call('history.list', { repoId })).rows).toMatchObject([
    { iteration: 3, taskId: 'TASK-2', verdict: 'blocked', reason: 'Postgres or SQLite?' },
    { iteration: 2, taskId: 'TASK-1', verdict: 'verified', attempt: 2, costUsd: 0.25 },
    { iteration: 1, taskId: 'TASK-1', verdict: 'rejected' },
  ])
  expect(await client.call('history.get', { repoId, iteration: 1 })).toMatchObject({
    checks: [{ output: expect.stringContaining('1 test fails') }],
  })
})
