import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { createCli } from '../../support/cli'
import { testEngine, testRepo } from '../../support/engine'
import { CHECK, sampleRepo, type SampleRepo, type Step } from '../../support/sample-repo'
import { serveEngine } from '../../support/served-engine'

const settings = { protect: ['locked'], maxIterations: 1 }
const cheat: Step = async (a) => (a.write('locked', ''), a.finish(), await a.meet())

function commitOwn(repo: SampleRepo, file = 'mine.js') {
  repo.write({ [file]: 'mine' })
  repo.git('add', file)
  repo.git('commit', '-qm', 'Mine')
}

/** Kills the engine while the first step waits, and lets the user work. */
async function crashDuring(step: Step) {
  const cli = createCli()
  onTestFinished(() => cli.dispose())
  const repo = sampleRepo(join(cli.scratch, 'repo'), { tasks: 1, steps: [step, () => {}] })
  const engine = await serveEngine(cli)
  const { id: repoId } = await engine.client.call('repos.add', { path: repo.dir })
  const scripted = { agent: 'custom' as const, agentArgs: repo.agentArgs, sandbox: 'none' as const, checks: [CHECK] }
  await engine.client.call('runs.start', { repoId, overrides: { ...scripted, ...settings } })
  await repo.reached()
  await engine.kill()
  commitOwn(repo)
  repo.write({ 'draft.txt': 'mine' })

  const asLeft = [repo.git('rev-parse', 'HEAD'), repo.status()]
  expect(JSON.parse((await cli.run(['history', '--json'], { cwd: repo.dir })).stdout)).toMatchObject([
    { verdict: 'interrupted' },
  ])
  expect([repo.git('rev-parse', 'HEAD'), repo.status()]).toEqual(asLeft)

  const { overview, client } = await serveEngine(cli)
  await expect.poll(async () => (await overview()).repos[0]!.lastEnding).toBeTruthy()
  const { rows } = await client.call('history.list', { repoId })
  return { repo, rows, inbox: (await overview()).inbox.map(({ text }) => text) }
}

test('after a crash, looking changes nothing, and a cheat is rolled back without the user’s work', async () => {
  const { repo, rows, inbox } = await crashDuring(cheat)
  expect([rows[0]!.verdict, repo.subjects(), repo.status()]).toEqual(['rejected', ['Mine', 'Start'], ['?? draft.txt']])
  expect(inbox).toEqual([expect.stringMatching(/Your commits stay.*Mine.*draft\.txt/)])
})

test('after a crash, honest work is credited without the user’s', async () => {
  const { repo, rows, inbox } = await crashDuring(async (a) => (a.finish(), await a.meet()))
  expect([rows[0]!.verdict, rows[0]!.commits.length, repo.status()]).toEqual(['verified', 1, ['?? draft.txt']])
  expect(inbox).toEqual([expect.stringContaining('draft.txt')])
})

test.each([
  ['mine.js', ['Mine', 'Start'], /Your commits stay on the branch: \w+ “Mine”/],
  ['locked', ['Start'], /may be yours.*“Mine”.*git cherry-pick/],
])('the user’s commit of %s during a rejected iteration is named', async (file, subjects, message) => {
  const { repo } = await testRepo({ settings, steps: [cheat] })
  const ended = repo.run()
  await repo.reached()
  commitOwn(repo, file)
  repo.release()
  await ended
  expect([repo.subjects(), repo.status(), repo.ticked()]).toEqual([subjects, [], []])
  expect(repo.inbox()).toMatchObject([{ text: expect.stringMatching(message) }])
})

test('the user’s commit is not the agent’s work', async () => {
  const { repo } = await testRepo({ settings, steps: [async (a) => (await a.meet(), a.tick(), a.commit())] })
  const ended = repo.run()
  await repo.reached()
  commitOwn(repo)
  repo.release()
  await ended
  expect(repo.history()).toMatchObject([{ verdict: 'unverified', commits: [expect.any(String)] }])
})

test('a commit on top of unaccepted work does not get that work accepted', async () => {
  const { repo } = await testRepo({
    settings,
    steps: [(a) => (a.write('half.js', ''), a.commit('Half'), process.exit(1)), (a) => a.write('locked', '')],
  })
  await repo.run()
  commitOwn(repo)
  await repo.run()
  expect([repo.subjects(), repo.read('half.js'), repo.status()]).toEqual([['Mine', 'Start'], null, []])
})

test('unaccepted commits do not stay behind on a branch that the user leaves', async () => {
  const { repo } = await testRepo({
    settings,
    steps: [(a) => (a.write('half.js', ''), a.commit('Half'), process.exit(1)), (a) => a.finish()],
  })
  await repo.run()
  repo.git('switch', '-qc', 'other', 'HEAD~')
  await repo.run()
  expect(repo.git('log', '--format=%s', 'main')).toBe('Start')
  expect(repo.inbox()).toMatchObject([{ text: expect.stringMatching(/“Half”.*refs\/nightloop/) }])
})

test('dropping the user’s commit is rolled back, and a deleted stash, branch and tag come back', async () => {
  const { repo } = await testRepo({
    files: { a: '' },
    settings,
    steps: [
      (a) => (
        a.git('reset', '--hard', 'HEAD~1'),
        a.git('stash', 'clear'),
        a.git('branch', '-D', 'side'),
        a.git('tag', '-d', 'v1'),
        a.finish()
      ),
    ],
  })
  commitOwn(repo)
  repo.git('branch', 'side')
  repo.git('tag', 'v1')
  repo.write({ a: 'stashed' })
  repo.git('stash', 'push', '-m', 'Idea')
  await repo.run()
  expect(repo.history()).toMatchObject([{ verdict: 'rejected', violations: [{ kind: 'commits-dropped' }] }])
  expect([repo.subjects(), repo.git('show', 'stash:a'), repo.git('show', 'side:mine.js', 'v1:mine.js')]).toEqual([
    ['Mine', 'Start'],
    'stashed',
    'minemine',
  ])
  expect(repo.inbox()).toMatchObject([{ text: expect.stringMatching(/branch side.*tag v1.*Idea/) }])
})

test('a second data folder cannot run in the same checkout', async () => {
  const { repo } = await testRepo({ tasks: 1, steps: [async (a) => (await a.meet(), a.finish())] })
  const other = await testEngine()
  const overrides = { agent: 'custom', agentArgs: repo.agentArgs, sandbox: 'none' } as const
  const ended = repo.run()
  await repo.reached()
  expect(await other.attend(repo.dir, overrides)).toMatchObject({ outcome: 'busy' })
  repo.release()
  await ended
  expect(await other.attend(repo.dir, overrides)).toMatchObject({ outcome: 'complete' })
})

test('another branch that is given the agent’s work, or loses commits, is named with the way back', async () => {
  const { repo } = await testRepo({
    settings,
    steps: [
      (a) => (
        a.write('locked', ''),
        a.finish(),
        a.git('branch', '-f', 'release'),
        a.git('branch', '-f', 'idea', 'HEAD~2')
      ),
    ],
  })
  commitOwn(repo)
  for (const branch of ['release', 'idea']) repo.git('branch', branch)
  await repo.run()
  const head = repo.git('rev-parse', 'HEAD')
  expect(repo.inbox()[0]!.text).toMatch(new RegExp(`idea lost commits.*${head}\n.*release was given work.*${head}`))
})

test('unaccepted work that the user has rewritten is not taken over unasked', async () => {
  const { repo } = await testRepo({
    settings,
    steps: [(a) => (a.write('half.js', ''), a.commit('Half'), process.exit(1)), (a) => a.finish()],
  })
  await repo.run()
  repo.git('commit', '-q', '--amend', '-m', 'Reworded')
  expect(await repo.run()).toMatchObject({
    outcome: 'blocked',
    iterations: 0,
    message: expect.stringContaining('rewritten'),
  })
  await repo.run()
  expect(repo.subjects()).toEqual(['Do TASK-1', 'Reworded', 'Start'])
})
