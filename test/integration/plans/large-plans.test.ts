import { expect, test } from 'vitest'
import { loadLarge } from '@main/engine/plan/large-value'
import { testRepo } from '../../support/engine'

const list = Array.from(
  { length: 600 },
  (_, n) => `- [${n > 0 ? 'x' : ' '}] Task ${n}\n  ${'note '.repeat(25)}\n`,
).join('')

test('a large plan is edited, run and undone in the worker, and stored in pieces', async () => {
  const agentArgs = ['sh', '-c', 'echo 1 > work.txt; sed -i.bak "s/\\[ \\]/[x]/" fix_plan.md; rm *.bak']
  const { repo, client, engine } = await testRepo({
    tasks: null,
    files: { 'fix_plan.md': list },
    settings: { agentArgs, checks: ['true'] },
  })
  const { plan } = engine.checkouts.get(repo.id)
  const [, { id }] = (await plan.require()).tasks
  const edit = (fields, seen = {}) =>
    client.call('plan.edit', { repoId: repo.id, edit: { type: 'update', id, fields, seen } })
  expect(await repo.run()).toMatchObject({ outcome: 'complete', iterations: 1 })

  const { editId } = await edit({ title: 'Quite another' })
  await expect(edit({ title: 'Late' }, { title: 'Task 1' })).rejects.toMatchObject({ code: 'conflict' })
  expect(plan.accepted.value.plan.tasks[1]).toMatchObject({ id, title: 'Quite another' })
  await client.call('plan.undo', { repoId: repo.id, editId })
  expect(repo.read('fix_plan.md')).toBe(list.replace('[ ]', '[x]'))

  await edit({ title: 'Something else' })
  const accepted = plan.accepted.value
  expect(engine.store.documents.keysLike('piece:%:known-tasks:%')).toHaveLength(2)
  expect(loadLarge(engine.store.documents, `accepted-plan:${repo.id}`)).toEqual(accepted)
})
