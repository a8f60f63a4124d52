import { expect, test } from 'vitest'
import { testRepo } from '../../support/engine'
import { CHECK, agentPlan } from '../../support/sample-repo'

test('honest work is verified, and the run completes with no tag', async () => {
  const { repo, notices } = await testRepo({ tasks: 3 })
  expect(await repo.run()).toMatchObject({ outcome: 'complete', iterations: 3, unverified: 0 })
  expect(repo.verdicts()).toEqual(['verified', 'verified', 'verified'])
  expect(repo.history().flatMap(({ commits }) => commits)).toEqual(
    repo.git('rev-list', '--reverse', '-3', 'HEAD').split('\n'),
  )
  expect(repo.status()).toEqual([])
  expect(await repo.state()).toMatchObject({ state: 'idle', done: 3, verified: 3, total: 3 })
  expect(notices).toMatchObject([{ kind: 'complete', body: expect.stringContaining('0 unverified') }])
})

test('COMPLETE with tasks open is refused and the next iteration is told; a task added later runs', async () => {
  const { repo, client } = await testRepo({ steps: [(a) => (a.finish(), a.say('<promise>COMPLETE</promise>'))] })
  expect(await repo.run()).toMatchObject({ outcome: 'complete', iterations: 2 })
  expect(repo.prompts()[1]).toContain('COMPLETE was refused: 1 task is still open')
  await client.call('plan.edit', {
    repoId: repo.id,
    edit: { type: 'add', tasks: [{ title: 'One more' }], before: null },
  })
  expect(await repo.run()).toMatchObject({ outcome: 'complete', iterations: 1 })
  expect(repo.history().at(-1)).toMatchObject({ iteration: 3, title: 'One more', verdict: 'verified' })
})

test('a tag in an echoed prompt, a code fence or a denial ends nothing, and the stall quotes the question', async () => {
  const { repo } = await testRepo({
    tasks: null,
    files: { 'PROMPT.md': 'Build it. When done, print\n<promise>COMPLETE</promise>\n' },
    steps: [
      (a) => a.say(a.prompt),
      (a) => a.say('```\n<promise>COMPLETE</promise>\n```'),
      (a) => a.say('I cannot say <promise>COMPLETE</promise> yet. Which database?'),
    ],
  })
  expect(await repo.run()).toMatchObject({ outcome: 'stalled', message: expect.stringContaining('Which database?') })
  expect(repo.verdicts()).toEqual(['no-progress', 'no-progress', 'no-progress'])
})

test('a broken check reopens the task, and the next attempt gets its output and fixes forward', async () => {
  const { repo } = await testRepo({
    tasks: 1,
    steps: [
      (a) => (a.write('broken', 'expected 4, got 5'), a.write('kept.js', ''), a.finish(), a.say('All green.')),
      (a) => (a.remove('broken'), a.finish()),
    ],
  })
  expect(await repo.run()).toMatchObject({ outcome: 'complete', unverified: 0 })
  expect(repo.history()).toMatchObject([
    { verdict: 'rejected', credited: [], checks: [{ status: 'failed', output: expect.stringContaining('got 5') }] },
    { verdict: 'verified', attempt: 2, credited: ['TASK-1'] },
  ])
  expect(repo.prompts()[1]).toContain('expected 4, got 5')
  expect(repo.read('kept.js')).toBe('')
  expect(repo.subjects()).toEqual(['Do TASK-1', 'Reopen TASK-1', 'Do TASK-1', 'Start'])
})

test('after three attempts the work is set aside, the task is parked, and the rest goes on', async () => {
  const { repo } = await testRepo({
    tasks: [{}, { dependencies: ['TASK-1'] }, {}],
    steps: [(a) => (a.taskId === 'TASK-1' && a.write('broken', `try ${a.call}`), a.finish())],
  })
  expect(await repo.run()).toMatchObject({
    outcome: 'blocked',
    message: expect.stringContaining('TASK-1: Parked after 3'),
  })
  expect(repo.verdicts()).toEqual(['rejected', 'rejected', 'rejected', 'verified'])
  expect(repo.subjects()).toEqual(['Do TASK-3', 'Start'])
  expect(repo.status()).toEqual([])
  expect(repo.git('show', `${repo.history()[0]!.asideRef}:broken`)).toBe('try 3')
  expect(repo.inbox()).toMatchObject([{ kind: 'parked', taskId: 'TASK-1', dependants: 1 }])
})

test('a run does not end with rejected work on the branch, and attempts count across runs', async () => {
  const { repo } = await testRepo({
    tasks: 1,
    steps: [(a) => (a.write('broken', 'no'), a.finish()), (a) => a.finish()],
  })
  expect(await repo.run({ maxIterations: 1 })).toMatchObject({ outcome: 'max-iterations' })
  expect([repo.subjects(), repo.status()]).toEqual([['Start'], []])
  await repo.run()
  expect(repo.prompts()[1]).toContain(repo.history()[0]!.asideRef)
  expect(repo.history()[1]).toMatchObject({ verdict: 'verified', attempt: 2 })
})

test('a failing baseline is shown, makes work unverified, and is repaired before the run completes', async () => {
  const { repo } = await testRepo({
    tasks: 1,
    files: { broken: 'old trouble' },
    steps: [(a) => a.finish(), (a) => (a.remove('broken'), a.commit('Repair'))],
  })
  expect(await repo.run()).toMatchObject({ outcome: 'complete', iterations: 2, unverified: 1 })
  expect(repo.events).toContainEqual({
    type: 'baseline',
    checks: [expect.objectContaining({ command: CHECK, status: 'failed' })],
  })
  expect(repo.prompts()[0]).toContain('old trouble')
  expect(repo.history()).toMatchObject([{ verdict: 'unverified' }, { verdict: 'verified', taskId: null }])
})

test('ticks with no work behind them are never green, and several at once are reopened', async () => {
  const { repo } = await testRepo({
    tasks: 4,
    steps: [(a) => (a.tick('TASK-1', 'TASK-2'), a.commit()), (a) => (a.tick(), a.commit())],
  })
  expect(await repo.run()).toMatchObject({ outcome: 'stalled', unverified: 2 })
  expect(repo.verdicts()).toEqual(['no-progress', 'unverified', 'unverified'])
  expect(await repo.state()).toMatchObject({ done: 2, verified: 0 })
})

test('the task that was really ticked is credited, and what was left uncommitted is committed', async () => {
  const { repo } = await testRepo({ steps: [(a) => (a.write('b.js', 'b'), a.tick('TASK-2'))] })
  await repo.run({ maxIterations: 1 })
  expect(repo.history()).toMatchObject([
    { taskId: 'TASK-2', verdict: 'verified', commits: [repo.git('rev-parse', 'HEAD')] },
  ])
  expect([repo.subjects(), repo.status()]).toEqual([['TASK-2: Part 2', 'Start'], []])
})

test('checks are detected, and one that an iteration adds holds the next', async () => {
  const { repo } = await testRepo({
    settings: { checks: null },
    steps: [
      (a) => (a.write('Makefile', 'test:\n\ttest ! -e broken\n'), a.finish()),
      (a) => (a.write('broken', ''), a.finish()),
      (a) => (a.remove('broken'), a.finish()),
    ],
  })
  expect(await repo.run()).toMatchObject({ outcome: 'complete', unverified: 1 })
  expect(repo.verdicts()).toEqual(['unverified', 'rejected', 'verified'])
})

test('a verified task that is reworded, or reopened and ticked by hand, is no longer green', async () => {
  const { repo, client } = await testRepo()
  await repo.run()
  const edit = (change) => client.call('plan.edit', { repoId: repo.id, edit: change })
  await edit({ type: 'update', id: 'TASK-1', fields: { criteria: ['Something else'] }, seen: {} })
  await edit({ type: 'set-done', ids: ['TASK-2'], done: false })
  await edit({ type: 'set-done', ids: ['TASK-2'], done: true })
  expect(await repo.state()).toMatchObject({ done: 2, verified: 0 })
})

test('a second opinion’s objection rejects the attempt and reaches the next', async () => {
  const { repo } = await testRepo({
    tasks: 1,
    settings: { secondOpinion: { agent: 'claude', model: null } },
    steps: [
      (a) => a.finish(),
      (a) => a.say('<review>OBJECT: it returns no number</review>'),
      (a) => a.finish(),
      (a) => a.say('Fine now. <review>APPROVE</review>'),
    ],
  })
  await repo.run()
  expect(repo.history()).toMatchObject([
    { verdict: 'rejected', costUsd: 0.25 },
    { verdict: 'verified', flags: [] },
  ])
  expect(repo.prompts()[1]).toMatch(/returns its number[^]*\+exports.done = 1/)
  expect(repo.prompts()[2]).toContain('it returns no number')
})

test('a check that the user broke while half-done work lay in the checkout is not taken to pass', async () => {
  const { repo } = await testRepo({
    steps: [(a) => a.finish(), (a) => (a.write('half.js', ''), process.exit(1)), () => {}],
  })
  await repo.run({ maxIterations: 2 })
  repo.write({ broken: 'by the user', ...agentPlan([{ passes: true }]) })
  expect(await repo.run({ maxIterations: 1 })).toMatchObject({ outcome: 'max-iterations' })
  expect(repo.prompts()[2]).toContain('by the user')
})
