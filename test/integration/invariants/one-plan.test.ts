import { expect, test } from 'vitest'
import { testRepo } from '../../support/engine'
import { agentPlan } from '../../support/sample-repo'

type Setup = Awaited<ReturnType<typeof testRepo>>

const addTask = ({ client, repo }: Setup, title: string) =>
  client.call('plan.edit', { repoId: repo.id, edit: { type: 'add', tasks: [{ title }], before: null } })
const merge = async ({ client, overview }: Setup) =>
  client.call('worktrees.merge', { repoId: (await overview()).repos[1]!.id })

test.each(['committed', 'untracked', 'ignored'])(
  'a plan that is %s gets the worktree’s ticks and keeps its edits',
  async (kind) => {
    const setup = await testRepo({
      tasks: kind === 'committed' ? 2 : null,
      files: { '.gitignore': kind === 'ignored' ? '.agent\n' : '' },
      settings: { worktree: true },
    })
    const { repo } = setup
    repo.write(agentPlan(2))
    await repo.run({ maxIterations: 1 })
    await addTask(setup, 'Added since')
    await merge(setup)
    expect([await repo.state(), repo.read('src/TASK-1.js')]).toMatchObject([
      { done: 1, verified: 1, total: 3 },
      expect.any(String),
    ])

    repo.write({ 'mine.js': '' })
    repo.git('add', 'mine.js')
    repo.git('commit', '-qm', 'Mine')
    expect(await repo.run()).toMatchObject({ outcome: 'complete', iterations: 2, unverified: 0 })
    await merge(setup)
    expect(await repo.state()).toMatchObject({ done: 3, verified: 3, total: 3 })
    expect(repo.subjects().slice(0, 3)).toEqual(['Do TASK-3', 'Do TASK-2', 'Mine'])
  },
)

test('a merge settles a plan that both branches committed', async () => {
  const setup = await testRepo({ tasks: 1, settings: { worktree: true } })
  const { repo } = setup
  await repo.run()
  await addTask(setup, 'Added since')
  repo.commit('Plan more')
  await merge(setup)
  expect([repo.ticked(), (await repo.state()).total, repo.status()]).toEqual([['TASK-1'], 2, []])
})

test('a worktree run obeys the repository’s holds and steering, and its tasks are not done twice', async () => {
  const { repo, client } = await testRepo({ tasks: 3 })
  await repo.run({ worktree: true, maxIterations: 1 })
  await client.call('tasks.set', { repoId: repo.id, ids: ['TASK-2'], held: true })
  await client.call('runs.steer', { repoId: repo.id, text: 'Use tabs' })
  expect(await repo.run({ worktree: true })).toMatchObject({ outcome: 'blocked', iterations: 1 })
  expect(repo.prompts()[1]).toMatch(/Use tabs[^]*TASK-3: /)
  expect(await repo.run()).toMatchObject({
    outcome: 'blocked',
    iterations: 0,
    message: expect.stringContaining('not been merged'),
  })
})

test('a hold outlives a new branchName, and does not pass to another task of the same id', async () => {
  const prd = (branchName: string, titles: string[]) => ({
    'prd.json': JSON.stringify({
      branchName,
      userStories: titles.map((title, n) => ({ id: `US-${n + 1}`, title, passes: false })),
    }),
  })
  const { repo, client } = await testRepo({ tasks: null, files: prd('first', ['Login', 'Logout']) })
  await client.call('tasks.set', { repoId: repo.id, ids: ['US-1', 'US-2'], held: true })
  await repo.run()
  repo.write(prd('second', ['Login', 'Search']))
  await repo.run({ maxIterations: 1, agentArgs: ['true'] })
  expect(repo.history().map(({ taskId }) => taskId)).toEqual(['US-2'])
})

test('a hold follows a checklist item that the agent rewords', async () => {
  const { repo, client, engine } = await testRepo({
    tasks: null,
    files: { 'fix_plan.md': '- [ ] Write the parser\n- [ ] Drop the old tables\n' },
    steps: [
      (a) => (
        a.write('a.js', ''),
        a.write('fix_plan.md', '- [x] Write the parser\n- [ ] Purge legacy data\n'),
        a.commit()
      ),
    ],
  })
  await client.call('tasks.set', {
    repoId: repo.id,
    ids: [engine.checkouts.get(repo.id).plan.lastRead().tasks[1]!.id],
    held: true,
  })
  expect(await repo.run()).toMatchObject({ outcome: 'blocked', iterations: 1 })
})

test('edits that an agent writes its older copy over are merged back, and it is not blamed', async () => {
  const setup = await testRepo({
    settings: { maxIterations: 1 },
    steps: [
      async (a) => {
        const older = a.read('.agent/tasks.json')
        await a.meet()
        a.write('.agent/tasks.json', older)
        a.finish()
      },
    ],
  })
  const { repo, client } = setup
  const ended = repo.run()
  await repo.reached()
  await addTask(setup, 'Added meanwhile')
  await client.call('plan.edit', {
    repoId: repo.id,
    edit: { type: 'update', id: 'TASK-2', fields: { title: 'Renamed' }, seen: {} },
  })
  repo.release()
  await ended
  expect(repo.verdicts()).toEqual(['verified'])
  expect(JSON.parse(repo.read('.agent/tasks.json')!)).toMatchObject([
    { passes: true },
    { title: 'Renamed' },
    { title: 'Added meanwhile' },
  ])
})
