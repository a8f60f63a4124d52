import { connect } from 'node:net'
import { spawn } from 'node:child_process'
import { expect, onTestFinished, test } from 'vitest'
import { testEngine, testRepo } from '../../support/engine'
import type { Step } from '../../support/sample-repo'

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

test('one of six agents goes quiet: it is ended and retried, and the others work on', async () => {
  const { addRepo, client } = await testEngine()
  await client.call('settings.setGlobal', { settings: { concurrency: 6 } })
  const busy = []
  for (let n = 0; n < 5; n++) busy.push(await addRepo({ tasks: 1, steps: [async (a) => (await a.meet(), a.finish())] }))
  const endings = Promise.all(busy.map((repo) => repo.run()))
  await Promise.all(busy.map((repo) => repo.reached()))

  const quiet = await addRepo({
    tasks: 1,
    settings: { idleTimeoutMs: 200, maxAttempts: 2, agentArgs: ['sleep', '600'] },
  })
  await quiet.run()
  expect(quiet.history()).toMatchObject(Array(2).fill({ verdict: 'failed', reason: expect.stringContaining('silent') }))
  for (const repo of busy) repo.release()
  expect(await endings).toMatchObject(Array(5).fill({ outcome: 'complete', iterations: 1, unverified: 0 }))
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

test('an agent that exits cleanly when it is timed out has still failed', async () => {
  const script = 'trap "exit 0" TERM; touch half; while :; do sleep 0.1; done'
  const { repo } = await testRepo({ settings: { timeoutMs: 1000, maxIterations: 1, agentArgs: ['sh', '-c', script] } })
  await repo.run()
  expect(repo.history()).toMatchObject([{ verdict: 'failed', reason: expect.stringContaining('timed out') }])
})

test('no second opinion is bought once the budget is spent', async () => {
  const { repo } = await testRepo({ settings: { ...claude, secondOpinion: { agent: 'claude', model: null } } })
  expect(await repo.run({ maxTokens: 1000 })).toMatchObject({ outcome: 'budget' })
  expect(repo.prompts()).toHaveLength(1)
  expect(repo.history()).toMatchObject([{ flags: [{ kind: 'no-second-opinion' }] }])
})

test.each(['pause', 'budget'])('a %s that comes during the baseline checks lets no agent start', async (cause) => {
  const { repo, client, addRepo } = await testRepo({
    settings: { checks: ['touch .git/checking; until [ -e .git/go ]; do sleep 0.05; done'] },
  })
  await client.call('settings.setGlobal', { settings: { maxTokens: 1000 } })
  await repo.start()
  await expect.poll(() => repo.read('.git/checking')).toBe('')
  if (cause === 'pause') await client.call('runs.pause', {})
  else await (await addRepo({ tasks: 1, settings: claude })).run()
  repo.write({ '.git/go': '' })
  await expect.poll(async () => (await repo.state()).state).toBe(cause === 'pause' ? 'paused' : 'idle')
  expect(repo.history()).toEqual([])
})

test('iterations that die before they report a cost still count toward the dollar cap', async () => {
  const die: Step = (a) => {
    a.event({ type: 'assistant', message: { id: 'm', content: [], usage: { input_tokens: 3000 } } })
    process.exit(1)
  }
  const { addRepo } = await testEngine()
  const priced = await addRepo({ settings: claude, steps: [(a) => a.finish(), die] })
  expect(await priced.run({ maxCostUsd: 1 })).toMatchObject({ outcome: 'budget', iterations: 2 })
  const unpriced = await addRepo({ settings: claude, steps: [die] })
  expect(await unpriced.run({ maxCostUsd: 1 })).toMatchObject({ outcome: 'budget', iterations: 2 })
})

test('nothing new starts once the stream reports that the quota reserve is reached', async () => {
  const { repo, client, overview } = await testRepo({
    settings: claude,
    steps: [
      (a) => {
        const info = { status: 'allowed_warning', utilization: 0.71, resetsAt: Date.now() / 1000 + 3600 }
        a.event({ type: 'rate_limit_event', rate_limit_info: info })
        a.finish()
      },
    ],
  })
  await client.call('settings.setGlobal', { settings: { quotaReservePercent: 30 } })
  expect((await overview()).quotas).toEqual([])
  await repo.start()
  await expect.poll(async () => (await repo.state()).run?.wait?.reason).toBe('reserve')
  expect([repo.verdicts(), (await overview()).quotas]).toMatchObject([['verified'], [{ used: 0.71 }]])
})

test.each(['runs.stop', 'repos.remove'] as const)('%s calls off a run that an answer is starting', async (call) => {
  const { repo, client, engine } = await testRepo({ steps: [(a) => a.say('<promise>DECIDE:Red?</promise>')] })
  await repo.run()
  const inner = engine.checkouts.get(repo.id)
  const answered = client.call('inbox.answer', { id: repo.inbox()[0]!.id, text: 'Red' })
  await client.call(call, { repoId: repo.id })
  expect([await answered, inner.run]).toMatchObject([{ resumed: false }, null])
})

test('Stop calls off a run that is still starting', async () => {
  const { repo, client } = await testRepo()
  await Promise.all([repo.start(), client.call('runs.stop', {})])
  expect([(await repo.ended()).outcome, repo.history()]).toEqual(['stopped', []])
})
