import { execFileSync } from 'node:child_process'
import { renameSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { startable, totalCounts } from '@shared/counts'
import { testRepo } from '../support/engine'
import { sampleRepo } from '../support/sample-repo'
import { shellAgent } from '../support/shell-agent'

test('Remove and Undo leave everything as it was, also with the folder missing', async () => {
  const { repo, client, overview, addRepo } = await testRepo({ settings: shellAgent({ 'TASK-2': 'DECIDE:Red?' }) })
  await addRepo()
  await repo.run({ worktree: true })
  const shape = async () => {
    const { repos, inbox, unreviewed } = await overview()
    return { repos: repos.map(({ id, parentId }) => [id, parentId]), inbox, unreviewed }
  }
  const { repos } = await overview()
  expect(totalCounts(repos)).toEqual({ done: 1, verified: 1, total: 4 })
  expect(startable(repos).map(({ parentId }) => parentId)).toEqual([null, null])
  const before = await shape()
  expect(before.inbox).toHaveLength(1)

  await client.call('repos.remove', { repoId: repos[1]!.id })
  expect((await overview()).unreviewed).toBe((await client.call('review.report', {})).items.length)
  await client.call('repos.restore', { repoId: repos[1]!.id })
  expect(await shape()).toEqual(before)

  renameSync(repo.dir, `${repo.dir}-moved`)
  await client.call('repos.remove', { repoId: repo.id })
  await client.call('repos.restore', { repoId: repo.id })
  expect(await shape()).toEqual(before)
})

test('Locate warns of another repository, and joins the right one with its second entry and its worktrees', async () => {
  const { repo, client, overview, scratch, attend } = await testRepo({ tasks: 3, settings: shellAgent() })
  const repoId = repo.id
  await repo.run({ maxIterations: 1 })
  const worktree = await client.call('repos.addWorktree', { repoId, branch: 'side' })
  const moved = `${repo.dir}-moved`
  renameSync(repo.dir, moved)
  const stranger = sampleRepo(join(scratch, 'stranger'), { files: { other: '' } })
  await expect(
    client.call('repos.relocate', { repoId, path: stranger.dir, refuseUnrelated: true }),
  ).rejects.toMatchObject({
    code: 'conflict',
  })

  const again = await client.call('repos.add', { path: moved })
  await client.call('settings.set', { repoId: again.id, settings: { maxAttempts: 7 } })
  await attend(moved, { agent: 'custom', sandbox: 'none', checks: ['true'], maxIterations: 1, ...shellAgent() })
  expect(await client.call('repos.relocate', { repoId, path: moved })).toMatchObject({ done: 2, verified: 2 })

  expect((await overview()).repos.map(({ id }) => id)).toEqual([repoId, worktree.id])
  expect((await client.call('settings.get', { repoId })).settings).toMatchObject({ agent: 'custom', maxAttempts: 7 })
  expect(await client.call('history.get', { repoId, iteration: 2 })).toMatchObject({
    taskId: 'TASK-2',
    prompt: expect.any(String),
  })
  expect(execFileSync('git', ['branch', '--show-current'], { cwd: worktree.path, encoding: 'utf8' })).toBe('side\n')
  expect(await attend(worktree.path)).toMatchObject({ outcome: 'complete', unverified: 0 })
})

test('the parts of a held task are held, and a plan of bare titles takes a draft’s criteria', async () => {
  const files = { 'prd.json': JSON.stringify({ userStories: [{ id: 'US-1', title: 'Pay', passes: false }] }) }
  const { repo, client } = await testRepo({ tasks: null, files })
  const repoId = repo.id
  await client.call('tasks.set', { repoId, ids: ['US-1'], held: true })
  await client.call('plan.edit', {
    repoId,
    edit: { type: 'split', id: 'US-1', parts: [{ title: 'By card' }, { title: 'In cash' }] },
  })
  expect(await repo.state()).toMatchObject({ total: 2, held: 2 })

  const tasks = [
    { key: 'a', title: 'Refund', description: 'Within a week', criteria: ['Cents are kept'], dependsOn: [] },
  ]
  await client.call('drafting.write', {
    repoId,
    target: 'existing',
    proposal: { title: 'Refunds', summary: '', prd: '', tasks },
  })
  expect(repo.read('prd.json')).toMatch(/Within a week[^]*Cents are kept/)
})
