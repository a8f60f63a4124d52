import { expect, test } from 'vitest'
import { testRepo } from '../../support/engine'

test('a model that is set for a task is used for that task alone', async () => {
  const { repo, client } = await testRepo({ settings: { agent: 'claude', model: 'sonnet' } })
  await client.call('tasks.set', { repoId: repo.id, ids: ['TASK-2'], model: 'opus' })
  expect(await repo.run()).toMatchObject({ outcome: 'complete' })
  expect(repo.history().map(({ model }) => model)).toEqual(['sonnet', 'opus'])
})

test('a task that was allowed to change tests may delete one, and the next task may not', async () => {
  const testFile = (name: string) => `test('${name}', () => {\n  expect(${name}()).toBe('${name}')\n})\n`
  const { repo, client } = await testRepo({
    files: { 'tax.test.js': testFile('tax'), 'sum.test.js': testFile('sum') },
    steps: [(a) => (a.remove('tax.test.js'), a.finish()), (a) => (a.remove('sum.test.js'), a.finish())],
  })
  await client.call('tasks.set', { repoId: repo.id, ids: ['TASK-1'], allowTestChanges: true })
  await repo.run({ maxIterations: 2 })
  expect(repo.history()).toMatchObject([
    { verdict: 'verified', flags: [{ kind: 'test-deleted' }] },
    { verdict: 'rejected' },
  ])
})
