import { connect } from 'node:net'
import { spawn } from 'node:child_process'
import { expect, onTestFinished, test } from 'vitest'
import { testEngine, testRepo } from '../../support/engine'

const claude = { agent: 'claude', backoffMs: 1 } as const

test('with no cap given a run stops after ten iterations', async () => {
  const { repo } = await testRepo({
    settings: { checks: [], agentArgs: ['sh', '-c', 'echo $NIGHTLOOP_ITERATION > work'] },
  })
  expect(await repo.run()).toMatchObject({ outcome: 'max-iterations', iterations: 10 })
})

test.each([{ maxCostUsd: 0.5 }, { maxTokens: 2000 }])('nothing starts once %o is spent', async (budget) => {
  const { repo } = await testRepo({ tasks: 3, settings: claude })
  expect(await repo.run(budget)).toMatchObject({ outcome: 'budget', iterations: 2 })
  expect((await repo.state()).usage).toEqual({ costUsd: 0.5, tokens: 2000 })
})

test('the call rate makes the run wait', async () => {
  const { repo } = await testRepo({ settings: { maxCallsPerHour: 1 } })
  await repo.start()
  await expect.poll(async () => (await repo.state()).run?.wait?.reason).toBe('rate')
  expect(repo.verdicts()).toEqual(['verified'])
  expect((await repo.state()).usage).toEqual({ costUsd: null, tokens: null })
})

test('a silent agent is ended and retried', async () => {
  const { repo } = await testRepo({
    tasks: 1,
    settings: { idleTimeoutMs: 200, maxAttempts: 2, agentArgs: ['sleep', '600'] },
  })
  await repo.run()
  expect(repo.history()).toMatchObject(Array(2).fill({ verdict: 'failed', reason: expect.stringContaining('silent') }))
})

test('a timeout keeps partial work and tells the next attempt; repeats park the task as too large', async () => {
  const script = 'cat > .git/prompt-$NIGHTLOOP_ITERATION; echo more >> half; while sleep 0.1; do echo working; done'
  const { repo } = await testRepo({
    tasks: 1,
    settings: { timeoutMs: 2000, maxAttempts: 2, agentArgs: ['sh', '-c', script] },
  })
  expect(await repo.run()).toMatchObject({ outcome: 'blocked', message: expect.stringContaining('too large') })
  expect(repo.read('.git/prompt-2')).toMatch(/timed out.*still in the checkout/)
  expect(repo.git('show', `${repo.history()[1]!.asideRef}:half`)).toBe('more\nmore')
})

test('an agent that lingers after its result, or whose child holds the terminal, is ended and its work counts', async () => {
  const { repo } = await testRepo({
    settings: { ...claude, resultGraceMs: 100 },
    steps: [
      (a) => (a.finish(), a.result(), a.hang()),
      (a) => (a.finish(), a.spawn('sleep', ['600'], { stdio: 'inherit', detached: true }).unref()),
    ],
  })
  expect(await repo.run()).toMatchObject({ outcome: 'complete', iterations: 2, unverified: 0 })
})

test('too many subagents end the iteration', async () => {
  const { repo } = await testRepo({
    settings: { ...claude, maxSubagents: 2, maxIterations: 1 },
    steps: [
      (a) => (
        [1, 2, 3].forEach((n) =>
          a.event({
            type: 'system',
            subtype: 'task_started',
            task_id: `t${n}`,
            tool_use_id: `u${n}`,
            task_type: 'local_agent',
            description: 'x',
          }),
        ),
        a.hang()
      ),
    ],
  })
  await repo.run()
  expect(repo.history()).toMatchObject([{ verdict: 'failed', reason: expect.stringContaining('2 subagents') }])
})

test('an API error labelled as success uses no iteration, and is retried a bounded number of times', async () => {
  const { repo } = await testRepo({ settings: claude, steps: [(a) => a.refuse(529)] })
  expect(await repo.run()).toMatchObject({ outcome: 'stalled', iterations: 0 })
  expect([repo.prompts().length, repo.history()]).toEqual([6, []])
})

test('a usage limit holds every loop on that agent with one notice, and moves those with a fallback', async () => {
  const { addRepo, client, engine, notices } = await testEngine()
  await client.call('settings.setGlobal', { settings: { notify: ['limit'], staggerMs: 0 } })
  const first = await addRepo({
    tasks: 1,
    settings: claude,
    steps: [(a) => a.refuse(429, Date.now() + 7_200_000), (a) => a.finish()],
  })
  const second = await addRepo({ tasks: 1, settings: claude })
  const flexible = await addRepo({ tasks: 1, settings: { ...claude, fallbacks: [{ agent: 'custom', model: null }] } })
  await first.start()
  await expect.poll(async () => (await first.state()).run?.wait?.reason).toBe('limit')
  await second.start()
  expect(await flexible.run()).toMatchObject({ outcome: 'complete' })
  expect(flexible.history()).toMatchObject([{ agent: 'custom' }])
  expect([second.prompts(), (await second.state()).state, notices.length]).toEqual([[], 'waiting', 1])

  engine.fleet.setGate('claude', { limitUntil: Date.now() + 50 })
  expect([await first.ended(), await second.ended()]).toMatchObject(
    Array(2).fill({ outcome: 'complete', iterations: 1 }),
  )
  expect(first.history()).toMatchObject([{ iteration: 1, attempt: 1, agent: 'claude' }])
})

test('a lost login gives one notice for all loops, fails no task, and one action resumes them', async () => {
  const { addRepo, client, notices, overview } = await testEngine()
  await client.call('settings.setGlobal', { settings: { notify: ['login'], staggerMs: 0 } })
  const steps = [async (a) => (await a.meet(), a.refuse(401)), (a) => a.finish()]
  const repos = [
    await addRepo({ tasks: 1, settings: claude, steps }),
    await addRepo({ tasks: 1, settings: claude, steps }),
  ]
  for (const repo of repos) await repo.start()
  for (const repo of repos) await repo.reached()
  for (const repo of repos) repo.release()
  await expect.poll(async () => (await overview()).repos.map(({ state }) => state)).toEqual(['needs-you', 'needs-you'])
  const { inbox } = await overview()
  expect([inbox, notices]).toMatchObject([[{ kind: 'login', agent: 'claude' }], [{ kind: 'login' }]])
  await client.call('inbox.retry', { id: inbox[0]!.id })
  for (const repo of repos)
    expect([await repo.ended(), repo.verdicts()]).toMatchObject([{ outcome: 'complete' }, ['verified']])
})

test('a foreground run exits when the login is lost', async () => {
  const { repo } = await testRepo({ settings: claude, steps: [(a) => a.refuse(401)] })
  expect(await repo.run()).toMatchObject({ outcome: 'login-needed', iterations: 0 })
})

test('Stop ends an agent that ignores TERM and its detached server, and nothing else; its work stays for the next attempt', async () => {
  const bystander = spawn('sleep', ['600'])
  onTestFinished(() => void bystander.kill())
  const { repo, client } = await testRepo({
    tasks: 1,
    settings: { stopGraceMs: 100 },
    steps: [
      async (a) => {
        process.on('SIGTERM', () => {})
        const serve =
          "process.on('SIGTERM',()=>{});const s=net.createServer().listen(0,'127.0.0.1',()=>fs.writeFileSync('port',String(s.address().port)))"
        a.spawn(process.execPath, ['-e', serve], { detached: true, stdio: 'ignore' })
        await a.meet()
      },
      (a) => (a.tick(), a.commit()),
    ],
  })
  const ended = repo.run()
  const pid = await repo.reached()
  await expect.poll(() => repo.read('port')).toBeTruthy()
  await client.call('runs.stop', { repoId: repo.id })
  expect(() => process.kill(pid, 0)).toThrow()
  const refused = await new Promise((resolve) =>
    connect(Number(repo.read('port')), '127.0.0.1', () => resolve(null)).on('error', resolve),
  )
  expect([refused, bystander.exitCode, bystander.signalCode]).toMatchObject([{ code: 'ECONNREFUSED' }, null, null])
  expect(await ended).toMatchObject({ outcome: 'stopped' })
  await repo.run()
  expect(repo.history()).toMatchObject([{ verdict: 'interrupted' }, { verdict: 'verified', attempt: 1 }])
})

test('Stop during the checks ends them, and the unchecked tick is taken back', async () => {
  const { repo, client } = await testRepo({
    tasks: 1,
    settings: { checks: ['test ! -d src || { touch .git/checking; sleep 600; }'] },
  })
  const ended = repo.run()
  await expect.poll(() => repo.read('.git/checking')).toBe('')
  await client.call('runs.stop', {})
  expect([(await ended).outcome, repo.verdicts(), repo.ticked()]).toEqual(['stopped', ['interrupted'], []])
})
