import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { testEngine, testRepo } from '../../support/engine'

async function editable(options) {
  const { repo, client, engine } = await testRepo(options)
  const repoId = repo.id
  return {
    repo,
    client,
    tasks: () => engine.checkouts.get(repoId).plan.lastRead().tasks,
    record: (id) => engine.checkouts.get(repoId).project.tasks.get(engine.checkouts.get(repoId).plan.lastRead(), id),
    edit: (edit) => client.call('plan.edit', { repoId, edit }),
    undo: ({ editId }) => client.call('plan.undo', { repoId, editId }),
  }
}

test('edits during an iteration are not blamed on the agent, and can be undone after it', async () => {
  const { repo, edit, undo, tasks } = await editable({ tasks: 3, steps: [(agent) => agent.meet().then(agent.finish)] })
  const running = repo.run({ maxIterations: 1 })
  await repo.reached()
  expect(await edit({ type: 'add', tasks: [{ title: 'Mine' }], before: null })).toMatchObject({ added: ['TASK-4'] })
  await edit({ type: 'update', id: 'TASK-1', fields: { criteria: ['Stricter'] }, seen: {} })
  const deletion = await edit({ type: 'delete', ids: ['TASK-2'] })
  repo.release()
  await running
  expect(repo.verdicts()).toEqual(['verified'])

  await undo(deletion)
  expect(tasks().map(({ id, done }) => `${id} ${done}`)).toEqual([
    'TASK-1 true',
    'TASK-2 false',
    'TASK-3 false',
    'TASK-4 false',
  ])
  await expect(undo(deletion)).rejects.toThrow('undone already')
})

test("a rollback keeps the user's edits, one that overruled the agent included", async () => {
  const cheat = async (agent) => {
    agent.editPlan((tasks) => [{ ...tasks[0], title: 'Theirs' }, tasks[2]])
    await agent.meet()
    agent.finish()
  }
  const { repo, edit, tasks } = await editable({ tasks: 3, steps: [cheat] })
  const running = repo.run({ maxIterations: 1 })
  await repo.reached()
  const rename = (seen) => edit({ type: 'update', id: 'TASK-1', fields: { title: 'Mine' }, seen: { title: seen } })
  await expect(rename('Part 1')).rejects.toMatchObject({ code: 'conflict' })
  await rename('Theirs')
  await edit({ type: 'add', tasks: [{ title: 'New', criteria: ['Kept'] }], before: null })
  repo.release()
  await running
  expect(repo.verdicts()).toEqual(['rejected'])
  expect(tasks().map(({ title }) => title)).toEqual(['Mine', 'Part 2', 'Part 3', 'New'])
  expect(tasks()[3].criteria).toEqual(['Kept'])
})

test('a task without an id keeps its hold through a new title', async () => {
  const { repo, client, edit, tasks, record } = await editable({
    tasks: null,
    files: { 'fix_plan.md': '- [ ] Parse\n' },
  })
  const [{ id }] = tasks()
  await client.call('tasks.set', { repoId: repo.id, ids: [id], held: true })
  await edit({ type: 'update', id, fields: { title: 'Something else entirely' }, seen: {} })
  expect(record(tasks()[0].id).held).toBe(true)
})

test('deleting a blocked task clears its question, and the next task with its id starts afresh', async () => {
  const { repo, edit, record } = await editable({
    tasks: [{ passes: true }, {}],
    steps: [(agent) => agent.say('<promise>BLOCKED:no key</promise>')],
  })
  await repo.run()
  expect(repo.inbox()).toHaveLength(1)
  await edit({ type: 'delete', ids: ['TASK-2'] })
  expect(repo.inbox()).toEqual([])
  expect(await edit({ type: 'add', tasks: [{ title: 'Other' }], before: null })).toMatchObject({ added: ['TASK-2'] })
  expect(record('TASK-2')).toMatchObject({ last: null, parked: null })
})

test('init works on any folder, and overwrites nothing', async () => {
  const { client, scratch } = await testEngine()
  const path = join(scratch, 'plain')
  mkdirSync(path)
  writeFileSync(join(path, 'PROMPT.md'), 'mine')
  expect(await client.call('plan.init', { path, format: 'checklist' })).toEqual({
    written: ['fix_plan.md', 'AGENT.md'],
    kept: ['PROMPT.md'],
  })
  expect(await client.call('plan.init', { path, format: 'checklist' })).toMatchObject({ written: [] })
  expect(readFileSync(join(path, 'PROMPT.md'), 'utf8')).toBe('mine')
})
