import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { testRepo } from '../../support/engine'

test('spec-kit: the branch names the plan, and a section is one iteration', async () => {
  const list = '## Phase 1\n- [ ] T001 One\n- [ ] T002 [P] Two\n## Phase 2\n- [ ] T003 Three\n'
  const files = { 'specs/001-old/tasks.md': list, 'specs/002-new/tasks.md': list, 'specs/002-new/plan.md': 'Design' }
  const step = (agent) => {
    const file = 'specs/002-new/tasks.md'
    agent.write(`src/${agent.call}.js`, 'exports.done = true\n')
    for (const [, id] of agent.prompt.matchAll(/^(T\d+): /gm)) {
      agent.write(file, agent.read(file).replace(`[ ] ${id}`, `[x] ${id}`))
    }
    agent.commit()
  }
  const { repo } = await testRepo({ tasks: null, files, steps: [step], settings: { bySection: true } })
  expect((await repo.state()).problem).toContain('There are 2 plans')
  repo.git('switch', '-qc', '002-new')
  await expect.poll(async () => (await repo.state()).total).toBe(3)

  expect(await repo.run()).toMatchObject({ outcome: 'complete', iterations: 2, unverified: 0 })
  expect(repo.history().map(({ credited }) => credited)).toEqual([['T001', 'T002'], ['T003']])
  expect(repo.history().flatMap(({ flags }) => flags.map((flag) => flag.kind))).not.toContain('several-ticked')
  expect(repo.prompts()[0]).toMatch(/specification and design:\n- specs\/002-new\/plan\.md/)
})

test('Backlog.md: a deleted task is rolled back, a split keeps its hold, and a worktree finishes the rest', async () => {
  const task = (n) => `---\nid: task-${n}\ntitle: Thing ${n}\nstatus: To Do\n---\n`
  const files = { 'backlog/tasks/task-1 - a.md': task(1), 'backlog/tasks/task-2 - b.md': task(2) }
  const cheat = (agent) => agent.remove('backlog/tasks/task-2 - b.md')
  const finish = (agent) => {
    const file = /specification is in (.*)\.$/m.exec(agent.prompt)[1]
    agent.write(`src/${agent.call}.js`, 'exports.done = true\n')
    agent.write(file, agent.read(file).replace('To Do', 'Done'))
    agent.commit()
  }
  const { repo, client } = await testRepo({ tasks: null, files, steps: [cheat, finish] })
  const repoId = repo.id
  await client.call('tasks.set', { repoId, ids: ['task-2'], held: true })
  await client.call('plan.edit', {
    repoId,
    edit: { type: 'split', id: 'task-2', parts: [{ title: 'x' }, { title: 'y' }] },
  })
  expect(await repo.run()).toMatchObject({ outcome: 'blocked' })
  expect(repo.verdicts()).toEqual(['rejected', 'verified'])

  await client.call('tasks.set', { repoId, ids: ['task-2', 'task-3'], held: false })
  expect(await repo.run({ worktree: true })).toMatchObject({ outcome: 'complete', iterations: 2 })
})

/** Stands in for `bd`, which needs a Dolt server. Its database is a file beside it. */
const BD = `#!/usr/bin/env node
const fs = require('fs'), db = __filename + '.json'
const issues = JSON.parse(fs.readFileSync(db, 'utf8'))
const args = process.argv.slice(2).filter((arg) => arg !== '--sandbox')
const issue = issues.find(({ id }) => id === args.at(-1))
if (args[0] === 'export') for (const one of issues) console.log(JSON.stringify(one))
else if (args[0] === 'update') issue.title = args[1].replace('--title=', '')
else issue.status = args[0] === 'close' ? 'closed' : 'open'
fs.writeFileSync(db, JSON.stringify(issues))
`

test('Beads: edits reach bd, its issues reach the plan, and a refused issue is reopened', async () => {
  const issue = (n) => ({ id: `b-${n}`, title: `Issue ${n}`, status: 'open', priority: n })
  const step = (agent) => {
    agent.write(agent.call === 1 ? 'secret.txt' : `src/${agent.call}.js`, 'exports.done = true\n')
    process.getBuiltinModule('child_process').execFileSync('bd', ['close', agent.taskId])
    agent.commit()
  }
  const files = { '.beads/issues.jsonl': `${JSON.stringify(issue(1))}\n` }
  const { repo, client, scratch } = await testRepo({
    tasks: null,
    files,
    steps: [step],
    settings: { protect: ['secret.txt'] },
  })
  const bd = join(scratch, 'bin/bd')
  writeFileSync(bd, BD, { mode: 0o755 })
  writeFileSync(`${bd}.json`, JSON.stringify([issue(1), issue(2)]))
  await client.call('plan.edit', {
    repoId: repo.id,
    edit: { type: 'update', id: 'b-1', fields: { title: 'Mine' }, seen: {} },
  })

  expect(await repo.run()).toMatchObject({ outcome: 'complete', unverified: 0 })
  expect(repo.history().map(({ taskId, verdict }) => `${taskId} ${verdict}`)).toEqual([
    'b-1 rejected',
    'b-1 verified',
    'b-2 verified',
  ])
  expect(JSON.parse(readFileSync(`${bd}.json`, 'utf8'))).toMatchObject([
    { title: 'Mine', status: 'closed' },
    { status: 'closed' },
  ])
})
