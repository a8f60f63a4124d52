import { execFileSync } from 'node:child_process'
import { mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { openSqlite } from '@main/adapters/storage/sqlite'
import { openEngine } from '@main/api/open-engine'

// Version 0.1.0 wrote this fixture. #1 finished US-1. #2 was rolled back, and parked US-2. US-4 is held. #3 finished
// US-5 in a worktree, where US-6 is held. #4 had committed US-3 when the user sent a note and the engine was killed.
const FIXTURE = join(import.meta.dirname, '../../fixtures/data-folders/0.1.0')
const WRITTEN_IN = '/tmp/nightloop-fixture'

function unpack() {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'nl-')))
  const moved = (file: string) => readFileSync(file, 'utf8').replaceAll(WRITTEN_IN, root)
  execFileSync('tar', ['-xzf', join(FIXTURE, 'files.tar.gz'), '-C', root])
  for (const pointer of ['shop/.git/worktrees/shop-side/gitdir', 'data/worktrees/8d6a9d30a797/shop-side/.git'])
    writeFileSync(join(root, pointer), moved(join(root, pointer)))
  const db = openSqlite(join(root, 'data/nightloop.db'))
  db.exec(moved(join(FIXTURE, 'nightloop.sql')))
  db.close()
  return root
}

test('a data folder of 0.1.0 with a worktree, a parked task and a crash opens whole', async () => {
  const root = unpack()
  const git = (...args: string[]) => execFileSync('git', args, { cwd: join(root, 'shop'), encoding: 'utf8' }).trim()
  const refs = git('for-each-ref', 'refs/nightloop').split('\n')
  const { client, close } = await openEngine({ home: join(root, 'data'), resumeRuns: true })
  onTestFinished(async () => {
    await close()
    rmSync(root, { recursive: true, force: true })
  })
  const overview = () => client.call('overview.get', {})
  const ended = () => expect.poll(async () => (await overview()).repos[0]).toMatchObject({ run: null, lastEnding: {} })
  const [repoId, worktreeId] = (await overview()).repos.map(({ id }) => id) as [string, string]
  const history = async () =>
    (await client.call('history.list', { repoId, withWorktrees: true })).rows
      .reverse()
      .map(({ taskId, verdict }) => `${taskId} ${verdict}`)

  await expect.poll(history).toEqual(['US-1 verified', 'US-2 rejected', 'US-5 verified', 'US-3 verified'])
  await ended()
  expect((await overview()).repos).toMatchObject([
    { branch: 'shop', done: 2, verified: 2 },
    { branch: 'side', parentId: repoId, problem: null },
  ])
  expect(git('for-each-ref', 'refs/nightloop').split('\n')).toEqual(expect.arrayContaining(refs))
  const setAside = await client.call('diff.files', { repoId, target: { kind: 'iteration', iteration: 2 } })
  expect(setAside.files.map(({ path }) => path)).toContain('broken')
  expect((await client.call('history.get', { repoId, iteration: 1 })).prompt).toContain('Cart')

  await client.call('worktrees.merge', { repoId: worktreeId })
  await client.call('worktrees.remove', { repoId: worktreeId })
  expect((await overview()).repos).toMatchObject([{ done: 3, verified: 3 }])
  expect(await client.call('review.reject', { repoId, iteration: 3, note: '' })).toMatchObject({ reopened: ['US-5'] })

  const parked = (await overview()).inbox.filter(({ kind }) => kind === 'parked')
  expect(parked).toMatchObject([{ taskId: 'US-2' }])
  await client.call('inbox.answer', { id: parked[0]!.id, text: 'Round half up' })
  await client.call('runs.start', { repoId, overrides: { maxIterations: 2 } })
  await expect.poll(async () => (await history()).slice(4)).toEqual(['US-2 verified', 'US-5 verified'])
  await ended()
  expect(readFileSync(join(root, 'prompt-5'), 'utf8')).toMatch(/Use tabs[^]*Round half up|Round half up[^]*Use tabs/)
  expect(git('ls-files').split('\n')).toEqual(['US-1.txt', 'US-2.txt', 'US-3.txt', 'US-5.txt', 'prd.json'])

  const board = await new Promise((resolve) => client.subscribe('board', { repoId }, resolve))
  expect(board).toMatchObject({ next: null, records: { 'US-4': { held: true }, 'US-6': { held: true } } })
})
