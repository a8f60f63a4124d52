import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import type { RepoSettings } from '@shared/model/settings'
import { createCli, isRunning } from '../../support/cli'
import { testRepo } from '../../support/engine'
import { agentPlan, CHECK, sampleRepo, type SampleRepo, type Step } from '../../support/sample-repo'
import { serveEngine } from '../../support/served-engine'

const settings = { parallel: 2 }
/** Waits at the start of each task's first attempt, so that the test decides what overlaps. */
const finish: Step = async (a) => (await a.meet(a.taskId), a.finish())

async function overlap(repo: SampleRepo, ids = ['TASK-1', 'TASK-2']) {
  await Promise.all(ids.map((id) => repo.reached(id)))
  ids.forEach(repo.release)
}

const worktreeCount = (repo: SampleRepo) => repo.git('worktree', 'list').split('\n').length

test.each(['committed', 'ignored'])(
  'lanes finish a plan that is %s, and dependants start from landed work',
  async (kind) => {
    const tasks = [{}, {}, { dependencies: ['TASK-1', 'TASK-2'] }]
    const { repo } = await testRepo({
      tasks: null,
      files: {
        ...agentPlan(tasks),
        '.agent/logs/LOG.md': '# Log\n',
        '.gitignore': kind === 'ignored' ? '.agent\n' : '',
      },
      settings: { ...settings, setupCommand: 'echo once >> "$(git rev-parse --git-common-dir)/set-ups"' },
      steps: [
        async (a) => {
          if (a.taskId === 'TASK-3') a.write('both', a.read('src/TASK-1.js') + a.read('src/TASK-2.js'))
          else await a.meet(a.taskId)
          a.fs.appendFileSync('.agent/logs/LOG.md', `Learnt in ${a.taskId}\n`)
          a.finish()
        },
      ],
    })
    const ended = repo.run()
    await Promise.all(['TASK-1', 'TASK-2'].map((id) => repo.reached(id)))
    expect((await repo.state()).run!.lanes.map(({ current }) => current?.taskId)).toEqual(['TASK-1', 'TASK-2'])
    await overlap(repo)
    expect(await ended).toMatchObject({ outcome: 'complete', iterations: 3, unverified: 0 })
    expect([repo.subjects().length, repo.subjects()[0], repo.status(), worktreeCount(repo)]).toEqual([
      4,
      'Do TASK-3',
      [],
      1,
    ])
    expect(
      repo
        .read('.agent/logs/LOG.md')!
        .match(/TASK-\d/g)!
        .sort(),
    ).toEqual(['TASK-1', 'TASK-2', 'TASK-3'])
    expect(
      repo
        .history()
        .flatMap(({ commits }) => commits)
        .sort(),
    ).toEqual(repo.git('rev-list', '-3', 'main').split('\n').sort())
    expect(repo.read('.git/set-ups')).toBe('once\nonce\n')
  },
)

test('work that is green apart and red together never lands, and its retry costs no attempt', async () => {
  const check = '[ ! -e src/TASK-1.js ] || [ ! -e src/TASK-2.js ] || [ -e reconciled ]'
  const { repo } = await testRepo({
    settings: { ...settings, checks: [check], maxAttempts: 1 },
    steps: [
      async (a) => (
        await a.meet(a.taskId),
        a.prompt.includes('has landed since') && a.write('reconciled', ''),
        a.finish()
      ),
    ],
  })
  const ended = repo.run()
  await overlap(repo)
  expect(await ended).toMatchObject({ outcome: 'complete', iterations: 3, unverified: 0 })
  for (const commit of repo.git('log', '--walk-reflogs', '--format=%H', 'main').split('\n')) {
    const files = repo.git('ls-tree', '-r', '--name-only', commit)
    expect(files.includes('src/TASK-1.js') && files.includes('src/TASK-2.js')).toBe(files.includes('reconciled'))
  }
})

test.each([
  ['true', 'verified'],
  ['false', 'unverified'],
])(
  'beside the check %s, work that needs an ignored file does not land, and the next attempt is told',
  async (other, verdict) => {
    const { repo } = await testRepo({
      tasks: 1,
      files: { '.gitignore': 'lib/\n' },
      settings: { ...settings, checks: ['test ! -e src || test -e lib/needed', other], maxIterations: 2 },
      steps: [(a) => (a.write('lib/needed', ''), a.finish()), (a) => (a.git('add', '-f', 'lib'), a.tick(), a.commit())],
    })
    await repo.run()
    expect([repo.verdicts(), repo.read('lib/needed')]).toEqual([['rejected', verdict], ''])
    expect(repo.prompts()[1]).toContain('passes only with what is uncommitted: lib/needed')
  },
)

test('a conflict goes back to an agent on the new tip, with its work kept', async () => {
  const { repo } = await testRepo({
    files: { shared: '' },
    settings: { ...settings, maxAttempts: 1 },
    steps: [async (a) => (await a.meet(a.taskId), a.fs.appendFileSync('shared', `${a.taskId}\n`), a.finish())],
  })
  const ended = repo.run()
  await overlap(repo)
  expect(await ended).toMatchObject({ outcome: 'complete', iterations: 3, unverified: 0 })
  const conflicted = repo.history().find(({ verdict }) => verdict === 'rejected')!
  expect(repo.read('shared')!.split('\n').sort()).toEqual(['', 'TASK-1', 'TASK-2'])
  expect(repo.git('show', `${conflicted.asideRef}:shared`)).toBe(conflicted.taskId)
  expect(repo.prompts().at(-1)).toMatch(/conflicts[^]*cherry-pick[^]*\+TASK-/)
})

test('a lane that cheats or blocks costs only its task, and steering is sent once', async () => {
  const { repo, client } = await testRepo({
    tasks: 3,
    settings: { parallel: 3, protect: ['locked'], maxAttempts: 1 },
    steps: [
      async (a) => {
        await a.meet(a.taskId)
        if (a.taskId === 'TASK-2') return a.say('<promise>BLOCKED:No key</promise>')
        if (a.taskId === 'TASK-3') a.write('locked', '')
        a.finish()
      },
    ],
  })
  await client.call('runs.steer', { repoId: repo.id, text: 'Use tabs' })
  const ended = repo.run({ maxIterations: 3 })
  await overlap(repo, ['TASK-1', 'TASK-2', 'TASK-3'])
  await ended
  expect([repo.subjects(), repo.ticked()]).toEqual([['Do TASK-1', 'Start'], ['TASK-1']])
  expect(
    repo
      .inbox()
      .map(({ kind }) => kind)
      .sort(),
  ).toEqual(['blocked', 'parked'])
  expect(repo.prompts().filter((prompt) => prompt.includes('Use tabs'))).toHaveLength(1)
})

test('landing keeps the user’s uncommitted work, and goes on while they are on another branch', async () => {
  const { repo } = await testRepo({
    tasks: 3,
    files: { notes: 'one\n' },
    settings,
    steps: [async (a) => (await a.meet(a.taskId), a.taskId === 'TASK-2' && a.write('notes', 'theirs\n'), a.finish())],
  })
  repo.write({ notes: 'mine\n', draft: '' })
  const ended = repo.run()
  await overlap(repo)
  await repo.reached('TASK-3')
  await expect.poll(() => repo.verdicts().filter(Boolean).sort()).toEqual(['blocked', 'verified'])
  repo.git('switch', '-qc', 'mine')
  repo.release('TASK-3')
  expect(await ended).toMatchObject({ outcome: 'blocked', message: expect.stringContaining('notes') })
  expect([repo.read('notes'), repo.status(), repo.subjects()]).toEqual([
    'mine\n',
    [' M notes', '?? draft'],
    ['Do TASK-1', 'Start'],
  ])
  expect(repo.git('log', '--format=%s', 'main')).toBe('Do TASK-3\nDo TASK-1\nStart')
})

test('the cap is shared, and Stop leaves no process and no lane', async () => {
  const { repo, client } = await testRepo({
    tasks: 3,
    settings: { parallel: 3, maxIterations: 2, stopGraceMs: 1 },
    steps: [(a) => (a.write('half', a.taskId), a.meet(a.taskId))],
  })
  const ended = repo.run()
  const pids = await Promise.all(['TASK-1', 'TASK-2'].map((id) => repo.reached(id)))
  await client.call('runs.stop', { repoId: repo.id })
  expect(await ended).toMatchObject({ outcome: 'stopped', iterations: 2 })
  expect([pids.filter(isRunning), worktreeCount(repo), repo.subjects()]).toEqual([[], 1, ['Start']])
  for (const { asideRef, taskId } of repo.history()) expect(repo.git('show', `${asideRef}:half`)).toBe(taskId)
})

test('work that waits for a merge of the user’s says so, and Stop sets it aside', async () => {
  const { repo, client } = await testRepo({ tasks: 1, settings, steps: [finish] })
  const ended = repo.run()
  await repo.reached('TASK-1')
  repo.write({ '.git/MERGE_HEAD': `${repo.git('rev-parse', 'HEAD')}\n` })
  repo.release('TASK-1')
  await expect.poll(async () => (await repo.state()).run!.lanes[0]!.activity).toContain('A merge is in progress')
  await client.call('runs.stop', { repoId: repo.id })
  expect(await ended).toMatchObject({ outcome: 'stopped' })
  expect([repo.verdicts(), repo.inbox(), repo.subjects()]).toEqual([['interrupted'], [], ['Start']])
  expect(repo.git('show', `${repo.history()[0]!.asideRef}:src/TASK-1.js`)).toContain('done')
})

test('checks that fail only beside each other take turns, and the user is told', async () => {
  // Until both lanes have been at the port, whoever holds it waits for the other.
  const check = `[ -d src -a -f .git ] || exit 0; cd "$(git rev-parse --git-common-dir)"
    mkdir port || { touch refused; exit 1; }; until [ -e refused ]; do sleep 0.05; done; sleep 0.2; rmdir port`
  const { repo } = await testRepo({ settings: { ...settings, checks: [check] }, steps: [finish] })
  const ended = repo.run()
  await overlap(repo)
  expect(await ended).toMatchObject({ outcome: 'complete', iterations: 2 })
  expect(repo.inbox()).toMatchObject([{ text: expect.stringContaining('--serial-checks') }])
})

test('a plan that is only a prompt has one lane, and says so', async () => {
  const { repo } = await testRepo({ tasks: null, files: { 'PROMPT.md': 'Tidy up.' }, settings, steps: [() => {}] })
  await repo.run({ maxIterations: 1 })
  expect(repo.events).toContainEqual({ type: 'warning', message: expect.stringContaining('one lane') })
})

/** Starts a run in an engine that can be killed. */
async function startServed(more: Partial<RepoSettings>, steps?: Step[]) {
  const cli = createCli()
  onTestFinished(() => cli.dispose())
  const repo = sampleRepo(join(cli.scratch, 'repo'), { steps })
  const engine = await serveEngine(cli)
  const { id: repoId } = await engine.client.call('repos.add', { path: repo.dir })
  const overrides = { ...settings, agent: 'custom' as const, agentArgs: repo.agentArgs, checks: [CHECK], ...more }
  await engine.client.call('runs.start', { repoId, overrides })
  return { cli, repo, engine, repoId }
}

test('after a kill, finished work lands once and the rest is done again', async () => {
  const step: Step = async (a) => {
    if (a.call > 2) return a.finish()
    if (a.taskId === 'TASK-1') a.finish()
    await a.meet(a.taskId)
  }
  const { cli, repo, engine } = await startServed({ sandbox: 'none', maxIterations: 5 }, [step])
  await Promise.all(['TASK-1', 'TASK-2'].map((id) => repo.reached(id)))
  await engine.kill()
  const { overview } = await serveEngine(cli)
  await expect
    .poll(async () => (await overview()).repos[0]!.lastEnding)
    .toMatchObject({ outcome: 'complete', iterations: 3, unverified: 0 })
  expect([repo.subjects(), worktreeCount(repo), existsSync(join(repo.dir, 'src/TASK-1.js'))]).toEqual([
    ['Do TASK-2', 'Do TASK-1', 'Start'],
    1,
    true,
  ])
})

test('a kill while lanes get ready uses no iteration, and their homes outlast the run', async () => {
  const setupCommand = 'test -e ~/cache || { echo > ~/cache; sleep 600; }'
  const { cli, engine, repoId } = await startServed({ sandbox: 'builtin', maxIterations: 2, setupCommand })
  const caches = () =>
    [1, 2].map((lane) => existsSync(`${cli.dataFolder}/sandboxes/${repoId}/lanes/${lane}/home/cache`))
  await expect.poll(caches).toEqual([true, true])
  await engine.kill()
  const { overview, client } = await serveEngine(cli)
  await expect
    .poll(async () => (await overview()).repos[0]!.lastEnding)
    .toMatchObject({ outcome: 'complete', iterations: 2 })
  expect(caches()).toEqual([true, true])
  await client.call('repos.removeSandbox', { repoId })
  expect(caches()).toEqual([false, false])
})

test('a branch and a stash that go missing under two lanes are put back once', async () => {
  const { repo } = await testRepo({ settings, files: { notes: '' }, steps: [finish] })
  repo.git('branch', 'keep')
  repo.write({ notes: 'mine' })
  repo.git('stash')
  const ended = repo.run()
  await Promise.all(['TASK-1', 'TASK-2'].map((id) => repo.reached(id)))
  repo.git('branch', '-D', 'keep')
  repo.git('stash', 'clear')
  await overlap(repo)
  expect(await ended).toMatchObject({ outcome: 'complete' })
  expect([repo.git('branch', '--list', 'keep'), repo.git('stash', 'list', '--format=%gd')]).toEqual([
    '  keep',
    'stash@{0}',
  ])
})

test('an agent cannot move the branch by itself, and what no checkpoint holds keeps its lane’s folder', async () => {
  const { repo } = await testRepo({
    tasks: 1,
    settings: { ...settings, maxIterations: 1 },
    steps: [
      (a) => (
        a.finish(),
        a.git('update-ref', 'refs/heads/main', 'HEAD'),
        a.git('init', '-q', 'app'),
        a.write('app/a', '')
      ),
    ],
  })
  await repo.run()
  expect([repo.verdicts(), repo.subjects(), repo.status(), worktreeCount(repo)]).toEqual([
    ['rejected'],
    ['Start'],
    [],
    2,
  ])
  expect(
    repo
      .inbox()
      .map(({ text }) => text)
      .join(),
  ).toMatch(/moved back[^]*No checkpoint holds app/)
})

test('lanes are together allowed no more than the dollar cap', async () => {
  const { repo } = await testRepo({
    tasks: 3,
    settings: { ...settings, agent: 'claude', maxCostUsd: 1 },
    steps: [
      async (a) => {
        a.write(`budget-${a.taskId}`, process.argv[process.argv.indexOf('--max-budget-usd') + 1])
        if (a.taskId === 'TASK-1') await a.meet()
        if (a.taskId === 'TASK-3')
          a.fs.writeFileSync(`${a.git('rev-parse', '--git-common-dir')}/scripted/released-point`, '')
        a.finish()
      },
    ],
  })
  await repo.run()
  expect([1, 2, 3].map((n) => Number(repo.read(`budget-TASK-${n}`)))).toEqual([0.5, 0.5, 0.25])
})
