import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import type { Client, TopicEvent } from '@shared/contract'
import type { PreflightFinding } from '@shared/contract/setup'
import { createCli, isRunning } from '../../support/cli'
import { testRepo } from '../../support/engine'
import { sampleRepo } from '../../support/sample-repo'

const stories = ['A', 'B', 'C'].map((id) => ({ id, title: `Part ${id}`, passes: false }))
const PRD = { 'prd.json': `${JSON.stringify({ userStories: stories }, null, 2)}\n` }
const answer = (...pairs: string[]) =>
  JSON.stringify({ tasks: pairs.map(([id, ...dependsOn]) => ({ id, dependsOn, why: 'It needs it.' })) })

const propose = (client: Client, repoId: string) =>
  new Promise<TopicEvent<'lanes.proposeOrder'>>((resolve, reject) => {
    client.subscribe(
      'lanes.proposeOrder',
      { repoId, overrides: {} },
      (event) => 'reply' in event && resolve(event),
      reject,
    )
  })

test('a proposal with a cycle goes back to the agent, and a good one is saved as one edit that can be undone', async () => {
  const { client, repo } = await testRepo({
    tasks: null,
    files: { ...PRD, cycle: answer('AB', 'BA'), good: answer('BA', 'CAB') },
    steps: [(a) => a.say(a.read('cycle')), (a) => a.say(a.read('good'))],
  })
  const repoId = repo.id
  expect((await client.call('lanes.advice', { repoId })).noOrder).toMatchObject({ canPropose: true })
  const links = [
    { id: 'B', dependsOn: ['A'] },
    { id: 'C', dependsOn: ['A', 'B'] },
  ]
  expect(await propose(client, repoId)).toMatchObject({ reply: links, problem: null })
  expect(repo.prompts()[1]).toContain('A → B → A would be a dependency cycle.')
  expect(repo.status()).toEqual([])

  const add = (added: typeof links) =>
    client.call('plan.edit', { repoId, edit: { type: 'add-dependencies', links: added } })
  const { editId } = await add(links)
  expect(JSON.parse(repo.read('prd.json')!).userStories.map((story) => story.dependencies)).toEqual([
    undefined,
    ['A'],
    ['A', 'B'],
  ])
  expect((await client.call('lanes.advice', { repoId })).noOrder).toBeNull()
  await expect(add([{ id: 'A', dependsOn: ['C'] }])).rejects.toThrow('dependency cycle')
  await expect(add([{ id: 'A', dependsOn: ['Z'] }])).rejects.toThrow('Z is not a task')
  await client.call('plan.undo', { repoId, editId: editId! })
  expect(repo.read('prd.json')).toBe(PRD['prd.json'])
})

test('leaving ends the agent that proposes', async () => {
  const { client, repo } = await testRepo({ tasks: 2, steps: [(a) => a.meet()] })
  const leave = client.subscribe('lanes.proposeOrder', { repoId: repo.id, overrides: {} }, () => {})
  const pid = await repo.reached()
  leave()
  await expect.poll(() => isRunning(pid)).toBe(false)
})

test('a checklist has no place for dependencies, which Preflight says, and no agent is paid for them', async () => {
  const { client, repo } = await testRepo({
    tasks: null,
    files: { 'fix_plan.md': '- [ ] One\n- [ ] Two\n' },
    settings: { parallel: 4, setupCommand: 'touch set-up', checks: ['test -e set-up'] },
  })
  await expect(propose(client, repo.id)).rejects.toMatchObject({ message: expect.stringContaining('no place') })
  const findings = await new Promise<PreflightFinding[]>((resolve, reject) => {
    const input = { repoId: repo.id, quick: false }
    client.subscribe('preflight', input, ({ findings, doing }) => doing === null && resolve(findings), reject)
  })
  const said = (topic: string) =>
    findings.flatMap((finding) => (finding.topic === topic ? finding.message : [])).join('\n')
  expect(said('Lanes')).toMatch(/Up to 4 tasks.*At most 3 of the 4.*fix_plan\.md has no place for dependencies/s)
  expect(said('Worktree')).toContain('The checks below ran in a worktree.')
  expect([repo.prompts(), repo.status()]).toEqual([[], []])
})

test('the command names the task of each verdict, and says once that a plan states no order', async () => {
  const cli = createCli()
  onTestFinished(() => cli.dispose())
  const { dir } = sampleRepo(join(cli.scratch, 'web'), { tasks: 4 })
  const agent = 'echo "at $NIGHTLOOP_TASK_ID"'
  const run = (...flags: string[]) =>
    cli.run([
      'run',
      dir,
      '--parallel',
      '2',
      '-n',
      '2',
      '--sandbox',
      'none',
      '-a',
      'custom',
      ...flags,
      '--',
      'sh',
      '-c',
      agent,
    ])
  const { stdout } = await run()
  expect(stdout).toMatch(/2 lanes\n.*states no order/s)
  expect(stdout).toMatch(/^#\d TASK-2 Part 2 · lane \d/m)
  expect(stdout).toMatch(/^ {3}#\d TASK-2 Part 2 – /m)
  const verbose = (await run('--verbose')).stdout
  expect(verbose).not.toContain('states no order')
  expect(new Set(verbose.match(/^lane \d(?= │.* at TASK-\d)/gm))).toEqual(new Set(['lane 1', 'lane 2']))
})
