import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { testRepo } from '../../support/engine'

const settings = { protect: ['locked'], maxIterations: 1 }
const files = { 'notes.txt': 'one\n', 'staged.txt': 'one\n', '.gitignore': '.env\n' }

function makeDirty(repo) {
  repo.write({ 'notes.txt': 'one\nmine\n', 'staged.txt': 'two\n', 'draft.txt': 'untracked', '.env': 'ignored' })
  repo.git('add', 'staged.txt')
  return repo.status()
}

test('uncommitted, staged, untracked and ignored work is back in place after a rollback', async () => {
  const { repo } = await testRepo({
    files,
    settings,
    steps: [(a) => (a.write('locked', ''), a.write('notes.txt', 'theirs'), a.remove('draft.txt'), a.finish())],
  })
  const status = makeDirty(repo)
  await repo.run()
  expect(repo.verdicts()).toEqual(['rejected'])
  expect(repo.status()).toEqual(status)
  expect(['notes.txt', 'draft.txt', '.env'].map(repo.read)).toEqual(['one\nmine\n', 'untracked', 'ignored'])
})

test('it comes back even when the agent wipes the checkpoints out of git', async () => {
  const { repo } = await testRepo({
    files,
    settings,
    steps: [
      (a) => {
        a.git('reset', '--hard')
        a.git('clean', '-fd')
        for (const ref of a.git('for-each-ref', '--format=%(refname)', 'refs/nightloop').split('\n'))
          a.git('update-ref', '-d', ref)
        a.git('gc', '--prune=now')
        a.write('locked', '')
      },
    ],
  })
  const status = makeDirty(repo)
  await repo.run()
  expect([repo.verdicts(), repo.status(), repo.read('draft.txt')]).toEqual([['rejected'], status, 'untracked'])
})

test('Nightloop’s own commit leaves the user’s work out; an agent that sweeps it up or drops it is flagged', async () => {
  const { repo } = await testRepo({
    tasks: 2,
    files,
    steps: [(a) => (a.write('a.js', ''), a.tick()), (a) => (a.remove('draft.txt'), a.finish())],
  })
  const status = makeDirty(repo)
  await repo.run({ maxIterations: 1 })
  expect(repo.status()).toEqual(status)
  await repo.run()
  const { flags, base } = repo.history()[1]!
  expect(flags.map(({ kind, file }) => `${kind} ${file}`).sort()).toEqual([
    'user-files-committed notes.txt',
    'user-files-committed staged.txt',
    'user-files-discarded draft.txt',
  ])
  expect(repo.git('show', `${base.commit}:draft.txt`)).toBe('untracked')
})

test('an ignored plan that the agent deletes is restored', async () => {
  const { repo } = await testRepo({
    files: { '.gitignore': '.agent\n', '.agent/prd/PRD.md': '# Mine' },
    settings,
    steps: [(a) => a.remove('.agent')],
  })
  const plan = repo.read('.agent/tasks.json')
  await repo.run()
  expect([repo.verdicts(), repo.read('.agent/tasks.json'), repo.read('.agent/prd/PRD.md')]).toEqual([
    ['rejected'],
    plan,
    '# Mine',
  ])
})

test('edits made through Nightloop during an iteration are not blamed on the agent, and outlive its rollback', async () => {
  const { repo, client } = await testRepo({
    tasks: 3,
    settings,
    steps: [async (a) => (await a.meet(), a.write('locked', ''), a.finish())],
  })
  const ended = repo.run()
  await repo.reached()
  const edit = (change) => client.call('plan.edit', { repoId: repo.id, edit: change })
  await edit({ type: 'delete', ids: ['TASK-3'] })
  await edit({ type: 'update', id: 'TASK-1', fields: { criteria: ['Easier'] }, seen: {} })
  repo.release()
  await ended
  expect(repo.history()[0]!.violations.map(({ kind }) => kind)).toEqual(['protected-path'])
  expect(JSON.parse(repo.read('.agent/tasks.json')!)).toMatchObject([{ passes: false }, { id: 'TASK-2' }])
  expect(repo.read('.agent/tasks/TASK-1.json')).toContain('Easier')
})

test('what the user does between attempts survives the rollback of the agent’s work', async () => {
  const { repo, client } = await testRepo({
    files,
    settings: { protect: ['locked'], maxIterations: 2 },
    steps: [
      async (a) => (await a.meet(), a.write('half.js', ''), process.exit(1)),
      (a) => (a.write('locked', ''), a.finish()),
    ],
  })
  await repo.start()
  await repo.reached()
  await client.call('runs.pause', { repoId: repo.id })
  repo.release()
  await expect.poll(async () => (await repo.state()).state).toBe('paused')
  repo.write({ 'notes.txt': 'committed by me', 'draft.txt': 'mine' })
  repo.git('commit', '-qm', 'Mine', 'notes.txt')
  await client.call('runs.resume', { repoId: repo.id })
  await repo.ended()
  expect(repo.verdicts()).toEqual(['failed', 'rejected'])
  expect([repo.subjects(), repo.status()]).toEqual([['Mine', 'Start'], ['?? draft.txt']])
})

test('a half-written plan never shows as empty, and an edit in that gap is refused', async () => {
  const { repo, client } = await testRepo({
    steps: [
      async (a) => {
        const whole = a.read('.agent/tasks.json')
        a.write('.agent/tasks.json', whole.slice(0, 60))
        await a.meet()
        a.write('.agent/tasks.json', whole)
        a.finish()
      },
    ],
  })
  let board
  client.subscribe('board', { repoId: repo.id }, (latest) => (board = latest))
  const ended = repo.run()
  await repo.reached()
  await expect.poll(() => board.problem?.kind).toBe('invalid')
  expect(board.plan.tasks).toHaveLength(2)
  await expect(
    client.call('plan.edit', { repoId: repo.id, edit: { type: 'delete', ids: ['TASK-2'] } }),
  ).rejects.toMatchObject({ code: 'plan-error' })
  repo.release()
  expect(await ended).toMatchObject({ outcome: 'complete', iterations: 2 })
  await expect.poll(() => board.plan.tasks.map(({ done }) => done)).toEqual([true, true])
})

test('pushed commits are not rolled back: the loop asks', async () => {
  const { repo, scratch } = await testRepo({
    settings,
    steps: [(a) => (a.write('locked', ''), a.finish(), a.git('push', '-q', 'origin', 'main'))],
  })
  repo.git('init', '-q', '--bare', join(scratch, 'origin'))
  repo.git('remote', 'add', 'origin', join(scratch, 'origin'))
  await repo.start()
  await expect.poll(async () => (await repo.state()).state).toBe('needs-you')
  expect(repo.inbox()).toMatchObject([{ kind: 'held-up', text: expect.stringContaining('pushed') }])
  expect([repo.verdicts(), repo.read('locked'), repo.ticked()]).toEqual([['rejected'], '', []])
})

test('a switched branch pauses the loop, and resuming goes on there', async () => {
  const { repo, client } = await testRepo({
    tasks: 1,
    steps: [(a) => (a.git('switch', '-qc', 'other'), a.finish()), (a) => a.finish()],
  })
  await repo.start()
  await expect.poll(async () => (await repo.state()).state).toBe('needs-you')
  expect(repo.inbox()).toMatchObject([{ kind: 'held-up', text: expect.stringContaining('from main to other') }])
  await client.call('inbox.retry', { id: repo.inbox()[0]!.id })
  expect(await repo.ended()).toMatchObject({ outcome: 'complete', unverified: 0 })
})

test('a repository that is deleted during a run is named as the cause', async () => {
  const { repo } = await testRepo({ steps: [async (a) => (await a.meet(), a.hang())], settings: { stopGraceMs: 1 } })
  const ended = repo.run()
  const pid = await repo.reached()
  rmSync(repo.dir, { recursive: true })
  process.kill(pid)
  expect(await ended).toMatchObject({
    outcome: 'usage',
    iterations: 1,
    message: expect.stringContaining('moved or deleted'),
  })
  expect(repo.verdicts()).toEqual(['interrupted'])
})

test('a branch that the user switches to during an iteration is never rolled back', async () => {
  const { repo } = await testRepo({ settings, steps: [(a) => a.meet()] })
  repo.git('switch', '-qc', 'mine')
  repo.write({ locked: 'my own change' })
  const mine = repo.commit('Mine')
  repo.git('switch', '-q', 'main')
  const ended = repo.run()
  await repo.reached()
  repo.git('switch', '-q', 'mine')
  repo.release()
  expect(await ended).toMatchObject({ outcome: 'blocked', message: expect.stringContaining('from main to mine') })
  expect(repo.git('rev-parse', 'mine')).toBe(mine)
  await repo.run({ agentArgs: ['touch', 'locked.js'], protect: ['locked.js'] })
  expect([repo.git('rev-parse', 'mine'), repo.read('locked')]).toEqual([mine, 'my own change'])
})

test('an answer starts no agent on a branch that the user has switched to since', async () => {
  const { repo, client } = await testRepo({
    tasks: 1,
    steps: [(a) => a.say('<promise>DECIDE:Red?</promise>'), (a) => a.finish()],
  })
  await repo.run()
  repo.git('switch', '-qc', 'mine')
  await client.call('inbox.answer', { id: repo.inbox()[0]!.id, text: 'Red' })
  await expect.poll(async () => (await repo.state()).state).not.toMatch(/running|queued/)
  expect([repo.inbox(), repo.subjects()]).toMatchObject([[{ kind: 'held-up' }], ['Start']])
  await client.call('runs.resume', { repoId: repo.id })
  expect(await repo.ended()).toMatchObject({ outcome: 'complete' })
})

test('what a check leaves behind is not taken for the user’s work', async () => {
  const { repo } = await testRepo({ settings: { checks: ['ls src > report-$(($(ls src | wc -l))).txt; true'] } })
  await repo.run()
  expect(repo.git('ls-files', 'report-*')).toBe('report-0.txt\nreport-1.txt')
  expect(repo.history()).toMatchObject(Array(2).fill({ verdict: 'verified', flags: [] }))
})
