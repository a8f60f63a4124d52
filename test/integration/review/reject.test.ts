import { expect, test } from 'vitest'
import { testRepo } from '../../support/engine'
import { numbered } from '../../support/git-repo'

test("a rejected task is reverted and redone with its note, and the user's edits stay", async () => {
  const { client, repo } = await testRepo({ files: { 'notes.txt': 'old\n' } })
  await repo.run()
  repo.git('mv', 'src/TASK-1.js', 'src/moved.js')
  repo.commit('Move it')
  repo.write({ 'notes.txt': 'mine\n' })
  const key = { repoId: repo.id, iteration: 1 }
  expect(await client.call('review.impact', key)).toMatchObject({
    ...{ iterations: [1], files: ['src/TASK-1.js'], reopens: ['TASK-1'] },
    later: [{ subject: 'Move it', iteration: null }],
  })

  const comments = [{ file: 'src/TASK-1.js', line: 1, side: 'new' as const, text: 'Name this better' }]
  const result = await client.call('review.reject', { ...key, note: 'Use a table', comments })
  expect(result).toMatchObject({ commit: repo.git('rev-parse', 'HEAD'), reopened: ['TASK-1'] })
  expect([repo.git('ls-files', 'src'), repo.ticked(), repo.status()]).toEqual([
    'src/TASK-2.js',
    ['TASK-2'],
    [' M notes.txt'],
  ])
  await expect(client.call('review.reject', { ...key, note: '' })).rejects.toThrow('rejected already')

  expect(await repo.run()).toMatchObject({ outcome: 'complete', iterations: 1 })
  expect(repo.prompts()[2]).toContain('Use a table')
  expect(repo.prompts()[2]).toContain('src/TASK-1.js:1 (`exports.done = 1`): Name this better')
  expect(repo.history().map(({ review }) => review?.decision)).toEqual(['rejected', undefined, undefined])
})

test('a conflict changes nothing, and work elsewhere in the same file is kept', async () => {
  const { client, repo } = await testRepo({
    tasks: 3,
    files: { 'a.txt': numbered() },
    steps: [
      (agent) => (agent.write('a.txt', agent.read('a.txt').replace('line 2\n', 'first\n')), agent.finish()),
      (agent) => (agent.write('a.txt', agent.read('a.txt').replace('line 15', 'second')), agent.finish()),
      (agent) => (agent.write('a.txt', agent.read('a.txt').replace('first', 'third')), agent.finish()),
    ],
  })
  await repo.run()
  const state = () => [repo.git('rev-parse', 'HEAD'), repo.status(), repo.ticked(), repo.history()]
  const before = state()
  const key = { repoId: repo.id, iteration: 1 }
  expect((await client.call('review.impact', key)).later).toMatchObject([
    { iteration: 2, files: ['a.txt'] },
    { iteration: 3 },
  ])
  await expect(client.call('review.reject', { ...key, note: 'No' })).rejects.toMatchObject({
    code: 'conflict',
    message: expect.stringContaining('a.txt'),
  })
  expect(state()).toEqual(before)
  await client.call('review.reject', { ...key, iteration: 2, note: '' })
  expect(repo.read('a.txt')).toBe(numbered({ 2: 'third' }))
})

test('a rejection waits for the running iteration, and the loop then redoes the task', async () => {
  const { client, repo } = await testRepo({
    steps: [
      (agent) => agent.finish(),
      async (agent) => (await agent.meet(), agent.finish()),
      (agent) => agent.finish(),
    ],
  })
  const run = repo.run()
  await repo.reached()
  const rejection = client.call('review.reject', { repoId: repo.id, iteration: 1, note: 'Again' })
  expect((await client.call('transcript.events', { repoId: repo.id, iteration: 2 })).next).not.toBeNull()
  repo.release()
  await rejection
  expect(await run).toMatchObject({ outcome: 'complete' })
  expect(repo.subjects()).toEqual(['Do TASK-1', 'Revert iteration 1: Part 1', 'Do TASK-2', 'Do TASK-1', 'Start'])
  expect(repo.verdicts()).toEqual(['verified', 'verified', 'verified'])
})

test('rejecting takes the attempts that were built on, and never makes unfinished work accepted', async () => {
  const { client, repo } = await testRepo({
    steps: [
      (agent) => (agent.write('broken', 'x'), agent.write('src/part.js', 'x'), agent.finish()),
      (agent) => (agent.remove('broken'), agent.finish()),
      (agent) => (agent.write('src/half.js', 'x'), agent.commit(), agent.say('<promise>BLOCKED:stuck</promise>')),
    ],
  })
  await repo.run()
  const key = { repoId: repo.id, iteration: 2 }
  expect((await client.call('review.impact', key)).iterations).toEqual([1, 2])
  expect((await client.call('review.reject', { ...key, note: '' })).message).toContain('iteration 3 was set aside')
  expect([repo.git('ls-files', 'src'), repo.ticked(), repo.status()]).toEqual(['', [], []])
  await client.call('review.restore', { ...key, iteration: 3 })
  expect(repo.git('ls-files', 'src')).toBe('src/half.js')
})

test('a set-aside attempt is restored as a commit, but never over an ignored file', async () => {
  const { client, repo } = await testRepo({
    tasks: 1,
    settings: { protect: ['locked'] },
    steps: [(agent) => (agent.write('locked', 'x'), agent.finish())],
  })
  await repo.run({ maxIterations: 1 })
  const key = { repoId: repo.id, iteration: 1 }
  repo.write({ '.git/info/exclude': 'locked\n', locked: 'mine' })
  await expect(client.call('review.restore', key)).rejects.toMatchObject({ code: 'conflict' })
  expect([repo.read('locked'), repo.read('src/TASK-1.js')]).toEqual(['mine', null])

  repo.write({ '.git/info/exclude': '' })
  repo.git('clean', '-f')
  expect((await client.call('review.restore', key)).message).toContain('TASK-1 stays open')
  expect([repo.subjects()[0], repo.read('locked'), repo.status()]).toEqual(['Restore iteration 1: Part 1', 'x', []])
  await expect(client.call('review.restore', key)).rejects.toMatchObject({ code: 'usage' })
})

test('a rewind takes code and an ignored plan back together, and can be undone', async () => {
  const { client, repo } = await testRepo({ tasks: 3, files: { '.gitignore': '.agent/\n' } })
  await repo.run()
  repo.write({ 'draft.txt': 'mine' })
  const head = repo.git('rev-parse', 'HEAD')
  const kept = async () => (await client.call('review.report', {})).repos[0]!.commits

  const { rewind } = await client.call('review.rewind', { repoId: repo.id, iteration: 1, to: 'after' })
  expect([repo.subjects(), repo.ticked(), repo.status(), await kept()]).toEqual([
    ['Do TASK-1', 'Start'],
    ['TASK-1'],
    ['?? draft.txt'],
    1,
  ])
  expect(await client.call('review.rewinds', { repoId: repo.id })).toEqual([rewind])

  await client.call('review.undoRewind', { repoId: repo.id, id: rewind.id })
  expect([repo.git('rev-parse', 'HEAD'), repo.ticked().length, repo.status(), await kept()]).toEqual([
    head,
    3,
    ['?? draft.txt'],
    3,
  ])

  await client.call('review.rewind', { repoId: repo.id, iteration: 3, to: 'before' })
  expect(await repo.run()).toMatchObject({ outcome: 'complete', iterations: 1 })
  repo.git('checkout', '-b', 'other')
  await expect(client.call('review.rewind', { repoId: repo.id, iteration: 1, to: 'before' })).rejects.toThrow(
    'Switch back',
  )
})

test('undoing a rewind brings back a file that is ignored by now', async () => {
  const { client, repo } = await testRepo({ tasks: 1, steps: [(agent) => (agent.write('a.js', 'a'), agent.tick())] })
  repo.write({ '.env': 'old' })
  await repo.run()
  repo.write({ '.gitignore': '.env\n', '.env': 'new' })
  repo.commit('Ignore it')
  const { rewind } = await client.call('review.rewind', { repoId: repo.id, iteration: 1, to: 'before' })
  await client.call('review.undoRewind', { repoId: repo.id, id: rewind.id })
  expect([repo.read('.env'), repo.status()]).toEqual(['new', []])
})
