import { expect, test } from 'vitest'
import { testEngine, testRepo } from '../../support/engine'

test('BLOCKED is announced without waiting for checks; the answer reaches every later attempt and resumes the run with its cap', async () => {
  const { repo, client, notices } = await testRepo({
    tasks: 3,
    steps: [
      (a) => (a.write('half.js', ''), a.say('<promise>BLOCKED:No SMTP password</promise>')),
      () => process.exit(1),
      (a) => a.finish(),
    ],
  })
  expect(await repo.run({ maxIterations: 3 })).toMatchObject({ outcome: 'blocked', message: 'No SMTP password' })
  expect(notices).toMatchObject([{ kind: 'blocked', title: 'repo-1 is blocked', body: 'TASK-1: No SMTP password' }])
  expect(repo.history()).toMatchObject([{ verdict: 'blocked', checks: [] }])
  expect((await repo.state()).state).toBe('needs-you')

  const answer = { id: repo.inbox()[0]!.id, text: 'Use the fake mailer' }
  expect(await client.call('inbox.answer', answer)).toEqual({ resumed: true, problem: null })
  expect(await repo.ended()).toMatchObject({ outcome: 'max-iterations', iterations: 3 })
  expect(await client.call('inbox.answer', answer)).toEqual({ resumed: false, problem: null })
  expect(repo.prompts().map((prompt) => prompt.split('Use the fake mailer').length - 1)).toEqual([0, 1, 1])
  expect([repo.read('half.js'), repo.inbox()]).toEqual(['', []])
})

test('an answer given the moment the question is announced still resumes the run', async () => {
  const { repo, client, notices } = await testRepo({
    tasks: 1,
    steps: [(a) => a.say('<promise>DECIDE:Red?</promise>'), (a) => a.finish()],
  })
  const answered = new Promise((resolve) => {
    client.subscribe(
      'notices',
      {},
      ({ inboxId }) => inboxId && resolve(client.call('inbox.answer', { id: inboxId, text: 'Red' })),
    )
  })
  await repo.start()
  expect(await answered).toMatchObject({ resumed: true })
  expect(await repo.ended()).toMatchObject({ outcome: 'complete' })
  expect(notices.map(({ kind }) => kind)).toEqual(['decide', 'complete'])
})

test('with "continue", a block costs only its task and those that depend on it', async () => {
  const { repo, client } = await testRepo({
    tasks: [{}, { dependencies: ['TASK-1'] }, {}],
    settings: { onBlock: 'continue' },
    steps: [(a) => (a.write('half.js', ''), a.say('<promise>DECIDE:Drop the column?</promise>')), (a) => a.finish()],
  })
  expect(await repo.run()).toMatchObject({ outcome: 'blocked', message: 'TASK-1: Drop the column?' })
  expect([repo.ticked(), repo.read('half.js')]).toEqual([['TASK-3'], null])
  await client.call('inbox.answer', { id: repo.inbox()[0]!.id, text: 'Keep it' })
  expect(await repo.ended()).toMatchObject({ outcome: 'complete' })
  expect(repo.subjects()).toEqual(['Do TASK-2', 'Do TASK-1', 'Do TASK-3', 'Start'])
})

test('skipping a blocked task sets its work aside and goes on with the others', async () => {
  const { repo, client } = await testRepo({
    steps: [(a) => (a.write('half.js', ''), a.say('<promise>BLOCKED:No key</promise>')), (a) => a.finish()],
  })
  await repo.run()
  await client.call('inbox.skip', { id: repo.inbox()[0]!.id })
  expect(await repo.ended()).toMatchObject({ outcome: 'blocked', message: 'TASK-1: held by you' })
  expect([repo.ticked(), repo.read('half.js')]).toEqual([['TASK-2'], null])
})

test('steering comes first, is sent once, and delays completion; what the file held already is no news', async () => {
  const { repo, client } = await testRepo({
    tasks: 1,
    files: { '.agent/STEERING.md': 'A standing rule\n', '.agent/prd/SUMMARY.md': 'A shop.' },
    steps: [
      async (a) => (await a.meet(), a.finish()),
      (a) => (a.write('.agent/STEERING.md', ''), a.write('tabs', ''), a.commit()),
    ],
  })
  const ended = repo.run()
  await repo.reached()
  await client.call('runs.steer', { repoId: repo.id, text: 'Use tabs' })
  repo.write({ '.agent/STEERING.md': 'A standing rule\nRename the shop\n' })
  repo.release()
  expect(await ended).toMatchObject({ outcome: 'complete', iterations: 2 })
  const [first, second] = repo.prompts()
  expect(first).toMatch(new RegExp(`^PROJECT_ROOT=${repo.dir}\n\nDo the next task.`))
  expect(first).not.toContain('Steering')
  expect(second).toMatch(/Use tabs[^]*Rename the shop[^]*A shop\./)
})

test('the preview is exactly what is sent, and a 300 KB prompt arrives whole', async () => {
  const { repo, client } = await testRepo({ files: { '.agent/PROMPT.md': `${'"$long" `line`\n'.repeat(20_000)}` } })
  const preview = await client.call('runs.previewPrompt', { repoId: repo.id })
  await repo.run({ maxIterations: 1 })
  expect(preview.length).toBeGreaterThan(300_000)
  expect(repo.prompts()[0] === preview).toBe(true)
})

test('only the variables that the user named reach the agent', async () => {
  const { repo, env } = await testRepo({
    tasks: 1,
    steps: [(a) => (a.write('.git/env', JSON.stringify(process.env)), a.finish())],
  })
  Object.assign(env, { ANTHROPIC_API_KEY: 'dummy', WANTED: 'yes' })
  await repo.run({ env: ['WANTED'] })
  expect(JSON.parse(repo.read('.git/env')!)).toMatchObject({
    WANTED: 'yes',
    NIGHTLOOP_ITERATION: '1',
    NIGHTLOOP_TASK_ID: 'TASK-1',
  })
  expect(repo.read('.git/env')).not.toContain('dummy')
})

test('a schedule starts a repository once in its window, with the window’s end as its deadline', async () => {
  const { addRepo, client, engine } = await testEngine()
  const repo = await addRepo({ tasks: 3, settings: { maxIterations: 1 } })
  const inHours = (hours: number) => new Date(Date.now() + hours * 3_600_000).toTimeString().slice(0, 5)
  const schedule = { days: [0, 1, 2, 3, 4, 5, 6], from: inHours(-3), to: inHours(3) }
  await client.call('settings.setGlobal', { settings: { schedule } })
  await expect.poll(async () => (await repo.state()).lastEnding?.outcome).toBe('max-iterations')
  expect(new Date(engine.store.runs.latest(repo.id)!.request.deadline!).toTimeString().slice(0, 5)).toBe(schedule.to)
  expect(Date.parse((await repo.state()).nextScheduledAt!)).toBeGreaterThan(Date.now())
})

test('the shared budget stops every loop', async () => {
  const { addRepo, client, overview } = await testEngine()
  await client.call('settings.setGlobal', { settings: { maxCostUsd: 0.75, concurrency: 1 } })
  const repos = [
    await addRepo({ tasks: 3, settings: { agent: 'claude' } }),
    await addRepo({ tasks: 3, settings: { agent: 'claude' } }),
  ]
  expect(await Promise.all(repos.map((repo) => repo.run()))).toMatchObject([
    { outcome: 'budget' },
    { outcome: 'budget' },
  ])
  expect((await overview()).usage.costUsd).toBe(0.75)
})

test('loops that work at once are each given a share of the shared budget, not the whole of it', async () => {
  const { addRepo, client } = await testEngine()
  await client.call('settings.setGlobal', { settings: { maxCostUsd: 6 } })
  const options: Parameters<typeof addRepo>[0] = {
    tasks: 1,
    settings: { agent: 'claude' },
    steps: [async (a) => (a.write('.git/argv', process.argv.join(' ')), await a.meet(), a.finish())],
  }
  const [first, second] = [await addRepo(options), await addRepo(options)]
  await first.start()
  await first.reached()
  await second.start()
  await second.reached()
  expect([first, second].map((repo) => Number(/budget-usd (\S+)/.exec(repo.read('.git/argv')!)![1]))).toEqual([6, 3])
})
