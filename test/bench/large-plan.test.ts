import { monitorEventLoopDelay } from 'node:perf_hooks'
import { expect, test } from 'vitest'
import { testRepo } from '../support/engine'
import { record, timed } from './figures'

const TASKS = 20_000
const stories = Array.from({ length: TASKS }, (_, n) => ({
  id: `US-${n}`,
  title: `Story number ${n}`,
  acceptanceCriteria: ['It works', 'It is tested'],
  passes: false,
}))

test('edits to a plan of 20,000 tasks, with its board open', async () => {
  const files = { 'prd.json': JSON.stringify({ userStories: stories }, null, 2) }
  const { repo, client, engine } = await testRepo({ tasks: null, files })
  const repoId = repo.id
  const { plan } = engine.checkouts.get(repoId)
  await plan.require()
  // As after any run, each edit is made to the accepted copy too.
  plan.accept()
  let shown = 0
  // A transport serialises each board that it sends.
  await new Promise((resolve) =>
    client.subscribe('board', { repoId }, (board) => resolve((shown += Math.sign(JSON.stringify(board).length)))),
  )

  const delay = monitorEventLoopDelay({ resolution: 1 })
  delay.enable()
  const took = await timed(async () => {
    await client.call('plan.edit', { repoId, edit: { type: 'set-done', ids: ['US-7'], done: true } })
    const { editId } = await client.call('plan.edit', {
      repoId,
      edit: { type: 'add', tasks: [{ title: 'New' }], before: 'US-0' },
    })
    await client.call('plan.undo', { repoId, editId: editId! })
  })
  await expect.poll(() => shown).toBe(4)
  delay.disable()
  expect(plan.lastRead().tasks.filter(({ done }) => !done)).toHaveLength(TASKS - 1)
  record('Longest stall of the engine, editing 20,000 tasks', delay.max / 1e6, 'ms', 100)
  record('One edit to 20,000 tasks', took / 3, 'ms')
})
