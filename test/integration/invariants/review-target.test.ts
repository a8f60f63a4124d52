import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { wasRewound } from '@shared/rewound'
import { testRepo } from '../../support/engine'
import { numbered } from '../../support/git-repo'

async function setUp(options: Parameters<typeof testRepo>[0]) {
  const setup = await testRepo(options)
  const { client, repo } = setup
  const rows = async () => (await client.call('history.list', { repoId: repo.id, withWorktrees: true })).rows.reverse()
  return {
    ...setup,
    rows,
    reject: (iteration: number) => client.call('review.reject', { repoId: repo.id, iteration, note: '' }),
    worktree: async () => (await setup.overview()).repos[1]!,
    everything: async () => [repo.git('for-each-ref', 'refs/heads'), repo.status(), repo.ticked(), await rows()],
  }
}

test('work is rejected in the repository once its worktree is merged and removed, and not before the merge', async () => {
  const { client, repo, reject, worktree, everything } = await setUp({ tasks: 1, settings: { worktree: true } })
  await repo.run()
  const { id: repoId, branch } = await worktree()
  await client.call('worktrees.remove', { repoId })
  const before = await everything()
  await expect(reject(1)).rejects.toThrow(`is on ${branch}`)
  expect(await everything()).toEqual(before)
  await expect(client.call('review.rewind', { repoId, iteration: 1, to: 'before' })).rejects.toThrow('has been removed')

  repo.git('merge', '-q', branch!)
  expect(await reject(1)).toMatchObject({ reopened: ['TASK-1'], message: expect.stringContaining('on main') })
  expect([repo.git('ls-files', 'src'), repo.ticked(), repo.status()]).toEqual(['', [], []])
})

test('a merged task that is rejected and done again in the repository stays done after the next merge', async () => {
  const { client, repo, reject, worktree } = await setUp({ tasks: 1 })
  await repo.run({ worktree: true })
  const { id: repoId } = await worktree()
  await client.call('worktrees.merge', { repoId })
  await reject(1)
  await repo.run()
  await client.call('worktrees.merge', { repoId })
  expect(repo.ticked()).toEqual(['TASK-1'])
})

test('merged work is reverted in the repository and in its worktree, and its next attempt merges', async () => {
  const { client, repo, reject, worktree } = await setUp({ settings: { worktree: true } })
  await repo.run({ maxIterations: 1 })
  const { id: repoId, path } = await worktree()
  await client.call('worktrees.merge', { repoId })
  await repo.run()
  await expect(client.call('review.rewind', { repoId, iteration: 1, to: 'before' })).rejects.toThrow(
    'Reject the merged',
  )
  expect(await client.call('review.impact', { repoId, iteration: 1 })).toMatchObject({ branch: 'main' })
  await reject(1)
  expect([repo.read('src/TASK-1.js'), existsSync(join(path, 'src/TASK-1.js'))]).toEqual([null, false])

  expect(await repo.run()).toMatchObject({ outcome: 'complete', iterations: 1 })
  await client.call('worktrees.merge', { repoId })
  expect([repo.read('src/TASK-1.js'), await repo.state()]).toMatchObject(['exports.done = 3\n', { verified: 2 }])
})

test('a rejection from another branch changes nothing, and works on each branch that has the work', async () => {
  const { repo, reject, everything } = await setUp({ tasks: 1 })
  await repo.run()
  repo.git('branch', 'copy')
  repo.git('switch', '-qc', 'other', 'HEAD~')
  const before = await everything()
  await expect(reject(1)).rejects.toThrow('is on copy, main')
  expect(await everything()).toEqual(before)

  repo.git('switch', '-q', 'main')
  expect((await reject(1)).message).toContain('still on copy')
  await expect(reject(1)).rejects.toThrow('rejected already')
  repo.git('switch', '-q', 'copy')
  await reject(1)
  expect(repo.git('ls-tree', 'main', 'src') + repo.git('ls-tree', 'copy', 'src')).toBe('')
})

test('squashed work is found by its content, and work that is gone is not recorded as reverted', async () => {
  const { repo, reject, rows } = await setUp({})
  await repo.run()
  repo.git('reset', '-q', '--hard', 'HEAD~')
  await expect(reject(2)).rejects.toThrow('does not hold')
  repo.git('reset', '-q', '--soft', 'HEAD~')
  repo.commit('Squashed')
  await reject(1)
  expect([repo.git('ls-files', 'src'), (await rows()).map(({ review }) => review?.decision)]).toEqual([
    '',
    ['rejected', undefined],
  ])
})

test.each([
  ['second', ['Search', 'Export'], []],
  ['first', ['Search', 'Export'], []],
  ['first', ['Sign in', 'Logout'], ['US-1']],
])('with the branch %s and the tasks %j, rejecting Login reopens %j', async (branchName, titles, reopened) => {
  const prd = (name: string, list: string[], passes: boolean) => ({
    'prd.json': JSON.stringify({
      branchName: name,
      userStories: list.map((title, n) => ({ id: `US-${n + 1}`, title, passes })),
    }),
  })
  const { repo, reject } = await setUp({
    tasks: null,
    files: prd('first', ['Login', 'Logout'], false),
    steps: [
      (a) => (a.write('login.js', 'x'), a.write('prd.json', a.read('prd.json').replace('false', 'true')), a.commit()),
    ],
  })
  await repo.run({ maxIterations: 1 })
  repo.write(prd(branchName, titles, true))
  repo.commit('Plan on')
  expect([await reject(1), repo.read('login.js')]).toMatchObject([{ reopened }, null])
})

test('a failed attempt cannot be rejected from under the one that was accepted', async () => {
  const { repo, reject, everything } = await setUp({
    tasks: 1,
    steps: [(a) => (a.write('broken', 'x'), a.finish()), (a) => (a.remove('broken'), a.finish())],
  })
  await repo.run()
  const before = await everything()
  await expect(reject(1)).rejects.toThrow('Reject 2')
  expect(await everything()).toEqual(before)
})

test('rejecting an attempt that did nothing leaves the task that a later one finished', async () => {
  const { repo, reject } = await setUp({ tasks: 1, steps: [() => process.exit(1), (a) => a.finish()] })
  await repo.run()
  await reject(1)
  expect(await repo.state()).toMatchObject({ done: 1, verified: 1 })
})

test('a revert leaves the commits that the user made meanwhile, in the same file too', async () => {
  const { repo, reject } = await setUp({
    tasks: 1,
    files: { 'a.txt': numbered() },
    steps: [async (a) => (await a.meet(), a.write('a.txt', a.read('a.txt').replace('line 15', 'agent')), a.finish())],
  })
  const ended = repo.run()
  await repo.reached()
  repo.write({ 'a.txt': numbered({ 2: 'mine' }), 'mine.js': 'mine' })
  repo.commit('Mine')
  repo.release()
  await ended
  await reject(1)
  expect([repo.read('a.txt'), repo.read('mine.js'), repo.git('ls-files', 'src')]).toEqual([
    numbered({ 2: 'mine' }),
    'mine',
    '',
  ])
})

test('a rejection stays true through a rewind and its undoing, and history shows what was rewound', async () => {
  const { client, repo, reject, rows } = await setUp({ tasks: 4 })
  await repo.run()
  await reject(2)
  const state = async () => [
    repo.git('ls-files', 'src').match(/\d/g)!.join(''),
    repo.ticked().join('').match(/\d/g)!.join(''),
    (await rows()).map((row) => row.review?.decision ?? (wasRewound(row) ? 'rewound' : 'kept')),
    repo.status(),
  ]
  const { rewind, message } = await client.call('review.rewind', { repoId: repo.id, iteration: 4, to: 'before' })
  expect(message).toContain('Iteration 2 stays rejected')
  expect(await state()).toEqual(['13', '13', ['kept', 'rejected', 'kept', 'rewound'], []])
  await reject(4)
  await client.call('review.undoRewind', { repoId: repo.id, id: rewind.id })
  expect(await state()).toEqual(['13', '13', ['kept', 'rejected', 'kept', 'rejected'], []])
  expect([repo.inbox(), await repo.state()]).toMatchObject([[], { verified: 2 }])
})
