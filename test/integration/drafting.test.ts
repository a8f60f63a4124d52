import { join } from 'node:path'
import { spawn } from 'node-pty'
import { expect, onTestFinished, test } from 'vitest'
import { UNKNOWN_USAGE } from '@shared/model/agent'
import type { DraftResult } from '@shared/model/draft'
import { createCli, isRunning } from '../support/cli'
import { ANSWERS } from '../support/drafts'
import { testRepo } from '../support/engine'
import { sampleRepo } from '../support/sample-repo'
import { serveEngine } from '../support/served-engine'
import { needsLinux } from '../support/needs'

const BRIEF = { idea: 'Export orders', mayAsk: true, answers: [], revision: null }
const asks = (agent) => agent.say(agent.read('questions.json'))
const drafts = (agent) => agent.say(agent.read('draft.json'))
const rambles = (agent) => agent.say('I would start with the table.')

async function drafting(options) {
  const setup = await testRepo({ tasks: null, files: ANSWERS, ...options })
  const { client, repo, env } = setup
  const ask = (overrides = {}) =>
    new Promise<DraftResult>((resolve, reject) => {
      const input = { repoId: repo.id, brief: BRIEF, spent: UNKNOWN_USAGE, overrides, env }
      client.subscribe('drafting.attend', input, (event) => 'reply' in event && resolve(event), reject)
    })
  return { ...setup, ask }
}

test('an answer that cannot be used gets one more try, and both are paid for', async () => {
  const { repo, ask } = await drafting({ steps: [rambles, drafts, rambles], settings: { agent: 'claude' } })
  expect(await ask()).toMatchObject({ reply: { kind: 'proposal' }, usage: { costUsd: 0.5 } })
  expect(repo.prompts()[1]).toContain('I would start with the table.')

  const problem = { outcome: 'plan-error', answer: 'I would start with the table.' }
  expect(await ask()).toMatchObject({ reply: null, problem })
  expect([repo.prompts().length, repo.status()]).toEqual([4, []])
})

test('no call is made past the dollar cap, or with an agent that could not be held to it', async () => {
  const { client, repo, ask } = await drafting({ steps: [rambles], settings: { agent: 'claude', maxCostUsd: 0.2 } })
  expect(await ask()).toMatchObject({ problem: { outcome: 'budget' }, usage: { costUsd: 0.25 } })
  expect((await client.call('overview.get', {})).usage.costUsd).toBe(0.25)
  const uncounted = await ask({ agent: 'custom', agentArgs: repo.agentArgs })
  expect(uncounted.problem?.message).toContain('reports no cost')
  expect(repo.prompts()).toHaveLength(1)
})

test('drafting goes on beside a run, can be cancelled, and adds to the running plan', async () => {
  const waits = async (agent) => {
    await agent.meet('loop')
    agent.finish()
  }
  const steps = [waits, (agent) => agent.meet('draft'), drafts, (agent) => agent.finish()]
  const { client, repo, ask } = await drafting({ tasks: 1, steps })
  const ended = repo.run()
  const looping = await repo.reached('loop')

  const cancelled = ask()
  const pid = await repo.reached('draft')
  await expect(ask()).rejects.toMatchObject({ code: 'busy' })
  await client.call('drafting.cancel', { repoId: repo.id })
  expect([isRunning(pid), isRunning(looping), (await cancelled).problem?.outcome]).toEqual([false, true, 'stopped'])

  const { reply } = await ask()
  if (reply?.kind !== 'proposal') return expect.unreachable()
  const placement = { repoId: repo.id, proposal: { ...reply.proposal, tasks: reply.proposal.tasks.slice(0, 1) } }
  await expect(client.call('drafting.write', { ...placement, target: 'prd' })).rejects.toThrow('has a plan')
  await client.call('drafting.write', { ...placement, target: 'existing' })
  repo.release('loop')
  expect(await ended).toMatchObject({ outcome: 'complete' })
  expect(repo.verdicts()).toEqual(['verified', 'verified'])
  expect(repo.prompts().at(-1)).toContain('Commas and quotes are escaped')
})

test('Stop all ends a drafting agent too', async () => {
  const { client, repo, ask } = await drafting({ tasks: 1, steps: [(agent) => agent.meet()] })
  const asked = ask()
  const pid = await repo.reached()
  await client.call('runs.stop', {})
  expect([isRunning(pid), (await asked).problem?.outcome]).toEqual([false, 'stopped'])
})

test.runIf(needsLinux())('in the built-in sandbox the agent reads, and cannot write', async () => {
  const script = `
    const fs = require('fs')
    const draft = JSON.parse(fs.readFileSync('draft.json', 'utf8'))
    const tryWriting = (file) => { try { fs.writeFileSync(file, 'x'); return 'written' } catch (error) { return error.code } }
    console.log(JSON.stringify({ ...draft, assumptions: ['new.txt', 'draft.json', '.git/new'].map(tryWriting) }))`
  const { repo, ask } = await drafting({ files: { ...ANSWERS, 'agent.cjs': script } })
  const result = await ask({ sandbox: 'builtin', agentArgs: ['node', 'agent.cjs'] })
  expect(result).toMatchObject({ problem: null, reply: { assumptions: ['EROFS', 'EROFS', 'EROFS'] } })
  expect(repo.status()).toEqual([])
})

function planCommand(steps) {
  const cli = createCli()
  onTestFinished(() => cli.dispose())
  const files = { ...ANSWERS, 'idea.md': '\uFEFFExport orders\r\n', 'empty.md': '\n' }
  const repo = sampleRepo(join(cli.scratch, 'shop'), { tasks: null, files, steps })
  const agent = ['-a', 'custom', '--sandbox', 'none', '--', ...repo.agentArgs]
  const args = (from: string, ...flags: string[]) => [
    'plan',
    repo.dir,
    '--from',
    join(repo.dir, from),
    ...flags,
    ...agent,
  ]
  return { cli, repo, args }
}

test('with no terminal, plan states its assumptions, writes a plan, and never replaces one', async () => {
  const { cli, repo, args } = planCommand([drafts])
  expect(await cli.run(args('empty.md'))).toMatchObject({ code: 64, stderr: expect.stringContaining('is empty') })
  expect(await cli.run(args('idea.md'))).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('The file is UTF-8'),
  })
  expect(repo.prompts()[0]).toContain('Nobody can answer')
  expect(repo.read('.agent/prd/PRD.md')).toContain('The file is UTF-8')
  expect((await cli.json(['tasks', repo.dir])).tasks[1]).toMatchObject({ id: 'TASK-2', dependsOn: ['TASK-1'] })

  repo.commit('Plan')
  expect(await cli.run(args('idea.md'))).toMatchObject({ code: 64, stderr: expect.stringContaining('--add') })
  expect([repo.prompts().length, repo.status()]).toEqual([1, []])
})

test('on a terminal, plan asks the questions and writes only after a yes', async () => {
  const { cli, repo, args } = planCommand([asks, drafts])
  const [program, ...rest] = [...cli.command, ...args('idea.md', '--format', 'checklist')]
  const terminal = spawn(program!, rest, { cwd: cli.scratch, env: cli.env })
  let screen = ''
  terminal.onData((text) => (screen += text))
  const exited = new Promise((resolve) => terminal.onExit(resolve))
  async function reply(prompt: RegExp, text: string) {
    await expect.poll(() => screen).toMatch(prompt)
    expect(repo.status()).toEqual([])
    terminal.write(`${text}\r`)
  }
  await reply(/Every field[^]*Answer: /, '2')
  await reply(/Only admins[^]*Answer: /, 'Staff')
  await reply(/will write[^]*Write this\?/, 'y')
  expect(await exited).toMatchObject({ exitCode: 0 })
  expect(repo.prompts()[1]).toMatch(/Every field[^]*Staff/)
  expect(repo.read('fix_plan.md')).toContain('- [ ] Serve the export')
})

test('a draft outlives its engine, and an agent that was redrafting does not', async () => {
  const { cli, repo } = planCommand([drafts, (agent) => agent.meet()])
  const first = await serveEngine(cli)
  const { id: repoId } = await first.client.call('repos.add', { path: repo.dir })
  const settings = { agent: 'custom', agentArgs: repo.agentArgs, sandbox: 'none' } as const
  await first.client.call('settings.set', { repoId, settings })
  let draft: unknown
  first.client.subscribe('draft', { repoId }, (event) => (draft = event))
  await first.client.call('drafting.start', { repoId, brief: BRIEF })
  await expect.poll(() => draft).toMatchObject({ reply: { kind: 'proposal' } })
  await first.client.call('drafting.start', { repoId, brief: BRIEF })
  const pid = await repo.reached()
  first.child.kill()
  await first.done
  expect(isRunning(pid)).toBe(false)

  const { client } = await serveEngine(cli)
  client.subscribe('draft', { repoId }, (event) => (draft = event))
  const problem = { message: expect.stringContaining('Nightloop closed') }
  await expect.poll(() => draft).toMatchObject({ reply: { kind: 'proposal' }, working: null, problem })
})
