import { chmodSync, renameSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { testEngine, testRepo } from '../../support/engine'
import { agentPlan, sampleRepo } from '../../support/sample-repo'

test('a repository with no commits can be run, rolled back and finished', async () => {
  const { repo } = await testRepo({
    tasks: 1,
    commit: false,
    settings: { protect: ['locked'] },
    steps: [(a) => (a.write('locked', ''), a.finish()), (a) => a.finish()],
  })
  expect(await repo.run()).toMatchObject({ outcome: 'complete' })
  expect([repo.verdicts(), repo.subjects()]).toEqual([['rejected', 'verified'], ['Do TASK-1']])
})

test('a detached HEAD and a stale index.lock do not get in the way', async () => {
  const { repo } = await testRepo({ tasks: 1 })
  repo.git('switch', '-q', '--detach')
  repo.write({ '.git/index.lock': '' })
  utimesSync(join(repo.dir, '.git/index.lock'), 0, 0)
  expect(await repo.run()).toMatchObject({ outcome: 'complete', unverified: 0 })
  expect(repo.git('log', '-1', '--format=%s', 'main')).toBe('Start')
})

test('a merge in progress is named, and nothing is touched', async () => {
  const { repo } = await testRepo({ files: { 'a.txt': 'a' } })
  repo.git('switch', '-qc', 'side')
  repo.write({ 'a.txt': 'side' })
  repo.commit('Side')
  repo.git('switch', '-q', 'main')
  repo.write({ 'a.txt': 'main' })
  repo.commit('Main')
  expect(() => repo.git('merge', 'side')).toThrow()
  expect(await repo.run()).toMatchObject({ outcome: 'usage', iterations: 0, message: expect.stringContaining('merge') })
  expect(repo.status()).toEqual(['UU a.txt'])
})

test('a signer that fails is named, and its settings are left alone', async () => {
  const { repo } = await testRepo({ tasks: 1, steps: [(a) => (a.write('a.js', ''), a.tick())] })
  repo.write({ '.git/signer': '#!/bin/sh\nexit 1\n' })
  chmodSync(join(repo.dir, '.git/signer'), 0o755)
  repo.git('config', 'gpg.program', join(repo.dir, '.git/signer'))
  repo.git('config', 'commit.gpgSign', 'true')
  await repo.run()
  expect(repo.inbox()).toMatchObject([{ kind: 'warning', text: expect.stringMatching(/sign/i) }])
  expect(repo.git('config', 'commit.gpgSign')).toBe('true')
})

test('a moved repository says so, and keeps its history at its new place', async () => {
  const { repo, client, attend } = await testRepo()
  await repo.run({ maxIterations: 1 })
  const moved = `${repo.dir}-moved`
  renameSync(repo.dir, moved)
  expect(await repo.run()).toMatchObject({ outcome: 'usage', message: expect.stringContaining('moved or deleted') })
  await client.call('repos.relocate', { repoId: repo.id, path: moved })
  expect(await attend(moved, { agentArgs: ['node', join(moved, '.git/scripted/agent.cjs')] })).toMatchObject({
    outcome: 'complete',
    unverified: 0,
  })
  expect(repo.verdicts()).toEqual(['verified', 'verified'])
})

test('a plan may sit in a subfolder, and one checkout has one loop', async () => {
  const inWeb = Object.entries(agentPlan(1)).map(([file, text]) => [`web/${file}`, text])
  const { repo, attend } = await testRepo({
    files: Object.fromEntries(inWeb),
    steps: [async (a) => (await a.meet(), a.finish())],
  })
  const ended = attend(join(repo.dir, 'web'), {
    agent: 'custom',
    agentArgs: repo.agentArgs,
    sandbox: 'none',
    checks: ['test -d .agent'],
  })
  await repo.reached()
  expect(await repo.run()).toMatchObject({ outcome: 'busy' })
  repo.release()
  expect(await ended).toMatchObject({ outcome: 'complete', unverified: 0 })
  expect([repo.read('web/src/TASK-1.js'), repo.ticked()]).toEqual(['exports.done = 1\n', []])
})

test.each(['none', 'builtin'] as const)(
  'with sandbox %s, a worktree gets the uncommitted plan and its set-up, and is kept',
  async (sandbox) => {
    const { repo, overview } = await testRepo({
      tasks: null,
      files: { '.gitignore': 'installed\n' },
      settings: {
        sandbox,
        worktree: true,
        setupCommand: 'echo once >> installed',
        checks: ['test "$(cat installed)" = once'],
      },
      steps: [() => {}],
    })
    repo.write({ ...agentPlan(2), 'agent.sh': '' })
    const agentArgs = [
      'sh',
      '-c',
      'touch "$NIGHTLOOP_TASK_ID.js"; sed -i "0,/false/s//true/" .agent/tasks.json; git add -A; git commit -qm Work',
    ]
    expect(await repo.run({ agentArgs, maxIterations: 1 })).toMatchObject({ outcome: 'max-iterations' })
    expect(await repo.run({ agentArgs })).toMatchObject({ outcome: 'complete', iterations: 1, unverified: 0 })
    const [, worktree, ...others] = (await overview()).repos
    expect([worktree, others]).toMatchObject([{ parentId: repo.id, verified: 2 }, []])
    expect(repo.git('log', '--format=%s', worktree!.branch!)).toBe('Work\nWork\nStart')
    expect([repo.subjects(), repo.ticked()]).toEqual([['Start'], []])
  },
)

test('two worktrees of one repository loop at once, each on its own branch', async () => {
  const { repo, client, attend, engine } = await testRepo({
    tasks: 1,
    steps: [async (a) => (await a.meet(a.git('branch', '--show-current')), a.finish())],
  })
  const worktrees = [
    await client.call('repos.addWorktree', { repoId: repo.id, branch: 'left' }),
    await client.call('repos.addWorktree', { repoId: repo.id, branch: 'right' }),
  ]
  const endings = Promise.all(worktrees.map(({ path }) => attend(path)))
  await Promise.all([repo.reached('left'), repo.reached('right')])
  repo.release('left')
  repo.release('right')
  expect(await endings).toMatchObject([{ outcome: 'complete' }, { outcome: 'complete' }])
  expect(['left', 'right', 'main'].map((branch) => repo.git('rev-list', '--count', branch))).toEqual(['2', '2', '1'])
  expect(engine.store.iterations.since('').map(({ iteration }) => iteration)).toEqual([1, 2])
})

test('checkpoints are pruned after 30 days and set-aside work after 180', async () => {
  const { repo } = await testRepo({ tasks: 1 })
  const ref = (kind: string, days: number) => `refs/nightloop/${repo.id}/${kind}/${Date.now() - days * 86_400_000}-old`
  const refs = [ref('checkpoints', 29), ref('aside', 179), ref('checkpoints', 31), ref('aside', 181)]
  for (const name of refs) repo.git('update-ref', name, 'HEAD')
  await repo.run()
  const left = repo.git('for-each-ref', '--format=%(refname)').split('\n')
  expect(refs.map((name) => left.includes(name))).toEqual([true, true, false, false])
})

test('a run that cannot start says why and registers nothing', async () => {
  const { scratch, attend, overview } = await testEngine()
  const good = sampleRepo(join(scratch, 'good'))
  const custom = { agent: 'custom', agentArgs: good.agentArgs, sandbox: 'none' } as const
  const refusal = async (dir: string, overrides = {}) => {
    const { outcome, message } = await attend(dir, { ...custom, ...overrides })
    return `${outcome}: ${message}`
  }
  expect(await refusal(join(scratch, 'home'))).toMatch(/^usage: .*git init/)
  expect(await refusal(sampleRepo(join(scratch, 'bare'), { tasks: null, files: { a: '' } }).dir)).toMatch(
    /^plan-error: .*nightloop init/,
  )
  expect(await refusal(sampleRepo(join(scratch, 'empty'), { tasks: 0 }).dir)).toMatch(/^plan-error: .*no tasks/)
  expect(
    await refusal(sampleRepo(join(scratch, 'torn'), { files: { '.agent/tasks.json': '[\n{ "id": "A" }\n{' } }).dir),
  ).toMatch(/^plan-error: .agent\/tasks.json.*3/)
  expect(await refusal(good.dir, { agentArgs: ['no-such-agent'] })).toMatch(/^usage: .*no-such-agent was not found/)
  expect(await refusal(good.dir, { maxCostUsd: 5 })).toMatch(/^usage: .*--max-tokens/)
  await expect(refusal(good.dir, { maxIterations: 0 })).rejects.toThrow(/maxIterations/)
  expect((await overview()).repos).toEqual([])
})
