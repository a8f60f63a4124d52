import { existsSync, mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest'
import { createCli, isRunning, jsonLines } from '../support/cli'
import { cliSample } from '../support/cli-sample'

const cli = createCli()
afterAll(() => cli.dispose())

const stateOf = async ({ dir }) => (await cli.json(['status'])).repos.find(({ path }) => path === dir)?.state
const waits = async (agent) => {
  await agent.meet()
  agent.finish()
}

describe('a run to completion', () => {
  let repo
  let result
  beforeAll(async () => {
    const step = (agent) => {
      agent.say(`Working on ${agent.taskId}\x1b]0;a title\x07`)
      agent.finish()
    }
    repo = cliSample(cli, { steps: [step] })
    result = await cli.run(repo.runArgs('--json'))
  })

  it('prints one event a line and exits 0', () => {
    const events = jsonLines(result.stdout).filter(({ type }) => type !== 'baseline')
    const iteration = ['iteration-started', 'iteration-ended']
    expect(events.map(({ type }) => type)).toEqual(['run-started', ...iteration, ...iteration, 'run-ended'])
    expect(events.at(-1)).toEqual({
      type: 'run-ended',
      outcome: 'complete',
      iterations: 2,
      unverified: 0,
      message: expect.any(String),
    })
    expect(result.code).toBe(0)
  })

  it('saves none of its flags', async () => {
    expect(await cli.json(['config', repo.dir])).toMatchObject({ agent: 'claude', sandbox: 'builtin', check: null })
  })

  it('shows in history, status and report', async () => {
    const [history, status, report] = await Promise.all([
      cli.json(['history', repo.dir]),
      cli.json(['status']),
      cli.json(['report']),
    ])
    const row = {
      agent: 'custom',
      verdict: 'verified',
      flags: [],
      costUsd: null,
      endedAt: expect.stringMatching(/^\d{4}-.*Z$/),
    }
    expect(history).toMatchObject([
      { ...row, iteration: 1, taskId: 'TASK-1', commits: [repo.git('rev-parse', 'HEAD~')] },
      { ...row, iteration: 2, taskId: 'TASK-2', commits: [repo.git('rev-parse', 'HEAD')] },
    ])
    expect(status.repos).toMatchObject([{ path: repo.dir, state: 'idle', done: 2, total: 2 }])
    expect(report.repos).toMatchObject([{ path: repo.dir, verified: 2, unverified: 0, rejected: 0, questions: [] }])
  })

  it('is shown to people without escape codes', async () => {
    const outputs = await Promise.all(
      [['history'], ['report'], ['log', '1'], ['log']].map((args) => cli.run(args, { cwd: repo.dir })),
    )
    const [history, report, first, latest] = outputs.map(({ stdout }) => stdout)
    expect(history).toMatch(/#1 .* Verified +TASK-1 Part 1/)
    expect(report).toContain('2 verified')
    expect(first).toContain('Working on TASK-1')
    expect(latest).toContain('Working on TASK-2')
    expect(history + report + first + latest).not.toContain('\x1b')
  })

  it('can be undone, an iteration at a time', async () => {
    expect((await cli.run(['undo', repo.dir, '9'])).code).toBe(64)
    expect((await cli.run(['undo', repo.dir, '2'])).code).toBe(0)
    expect([repo.ticked(), repo.read('src/TASK-2.js')]).toEqual([['TASK-1'], null])
  })
})

it('exits 1 at the cap, where --once beats -n', async () => {
  const repo = cliSample(cli)
  const { code, stdout } = await cli.run(repo.runArgs('--once', '-n', '5'))
  expect([code, repo.ticked()]).toEqual([1, ['TASK-1']])
  expect(stdout).toMatch(
    /#1 TASK-1 Part 1.*\n +✓ Verified[^]*Reached the iteration cap · 1 iteration · 0 tasks unverified/,
  )
})

it('exits 3 with the question, and goes on in its worktree when that is answered', async () => {
  const asks = (agent) => agent.say('<promise>DECIDE:Tabs or spaces?</promise>')
  const repo = cliSample(cli, { tasks: 1, steps: [asks, waits] })
  const { code, stdout } = await cli.run(repo.runArgs('--json', '--worktree'))
  expect([code, jsonLines(stdout).at(-1)]).toMatchObject([3, { outcome: 'decide', message: 'Tabs or spaces?' }])

  const wrongTask = await cli.run(['answer', repo.dir, 'Tabs', '--task', 'TASK-9'])
  expect([wrongTask.code, wrongTask.stderr]).toEqual([64, expect.stringContaining('TASK-1  Tabs or spaces?')])
  expect((await cli.run(['answer', repo.dir, 'Tabs, always'])).code).toBe(0)
  const pid = await repo.reached()
  expect(repo.prompts()[1]).toContain('Tabs, always')

  expect((await cli.run(['stop', repo.dir])).stdout).toBe('Stopped 1 loop.\n')
  expect(isRunning(pid)).toBe(false)
})

it('leaves a detached run going, to be steered, paused and resumed', async () => {
  const repo = cliSample(cli, { steps: [waits] })
  expect((await cli.run(repo.runArgs('--detach'))).code).toBe(0)
  await repo.reached()
  const second = await cli.run(repo.runArgs('--json'))
  expect([second.code, jsonLines(second.stdout)]).toMatchObject([75, [{ type: 'run-ended', outcome: 'busy' }]])

  await cli.run(['steer', 'Mind the gap'], { cwd: repo.dir })
  await cli.run(['pause', repo.dir])
  repo.release()
  await expect.poll(() => stateOf(repo)).toBe('paused')
  expect(repo.prompts()).toHaveLength(1)
  await cli.run(['resume', '--all'])
  await expect.poll(() => stateOf(repo)).toBe('idle')
  expect(repo.prompts()[1]).toContain('Mind the gap')
})

describe('a foreground run', () => {
  it('has stopped its agent by the time an interrupt ends it', async () => {
    const repo = cliSample(cli, { steps: [waits] })
    const { child, done } = cli.start(repo.runArgs('--json'))
    const pid = await repo.reached()
    child.kill('SIGINT')
    const { code, stdout } = await done
    expect([code, jsonLines(stdout).at(-1).outcome, isRunning(pid)]).toEqual([130, 'stopped', false])
  })

  it('stops when its command is killed', async () => {
    const repo = cliSample(cli, { steps: [waits] })
    const { child } = cli.start(repo.runArgs())
    const pid = await repo.reached()
    child.kill('SIGKILL')
    await expect.poll(() => stateOf(repo)).toBe('idle')
    expect(isRunning(pid)).toBe(false)
  })

  it('exits 70 when the engine dies, and `stop` then ends what was left', async () => {
    const own = createCli()
    onTestFinished(() => own.dispose())
    const stubborn = (agent) => {
      process.on('SIGHUP', () => {})
      return agent.meet()
    }
    const repo = cliSample(own, { steps: [stubborn] })
    const { done } = own.start(repo.runArgs('--json'))
    const pid = await repo.reached()
    process.kill((await own.json(['status'])).engine.pid, 'SIGKILL')
    const { code, stdout } = await done
    expect([code, jsonLines(stdout).at(-1)]).toMatchObject([70, { type: 'run-ended', outcome: 'internal' }])
    await own.run(['stop', repo.dir])
    expect(isRunning(pid)).toBe(false)
  })
})

it('has no agent left when `serve` ends, even with its terminal gone', async () => {
  const own = createCli()
  onTestFinished(() => own.dispose())
  const stubborn = (agent) => {
    process.on('SIGHUP', () => {}).on('SIGTERM', () => {})
    return agent.meet()
  }
  const repo = cliSample(own, { steps: [stubborn] })
  const { child, done } = await own.serve()
  const run = own.run(repo.runArgs('--stop-grace', '1s'))
  const pid = await repo.reached()
  child.stderr.destroy()
  child.kill('SIGINT')
  expect([(await done).code, (await run).code, isRunning(pid)]).toEqual([0, 130, false])
})

describe('a run that cannot start', () => {
  async function expectRefusal(args, code, outcome, cause, refusing = cli) {
    const result = await refusing.run(args)
    const ending = { type: 'run-ended', outcome, iterations: 0, unverified: 0, message: expect.stringMatching(cause) }
    expect([result.code, jsonLines(result.stdout)]).toEqual([code, [ending]])
  }

  it('names a bad flag before it touches anything', async () => {
    const untouched = createCli()
    onTestFinished(() => untouched.dispose())
    const mistakes = [
      [['--max-iteration', '5'], /unknown option[^]*--max-iterations/],
      [['-n', '0'], /at least 1/],
      [['--model', '--detach'], /--model needs a value/],
      [['--check', 'true', '--no-checks'], /contradict/],
      [['missing'], /does not exist/],
      [['.', 'extra'], /after "--"/],
    ]
    await Promise.all(
      mistakes.map(([flags, cause]) => expectRefusal(['run', '--json', ...flags], 64, 'usage', cause, untouched)),
    )
    expect(existsSync(untouched.dataFolder)).toBe(false)
  })

  it('names what is wrong with the repository, and does not register it', async () => {
    const plain = join(cli.scratch, 'plain')
    mkdirSync(plain)
    const broken = cliSample(cli, { files: { '.agent/tasks.json': '[\n{"id": }\n]' } })
    const fine = cliSample(cli)
    await expectRefusal(['run', plain, '--json'], 64, 'usage', /git/)
    await expectRefusal(broken.runArgs('--json'), 65, 'plan-error', /tasks\.json:2/)
    await expectRefusal(
      ['run', fine.dir, '--json', '-a', 'custom', '--sandbox', 'none', '--', 'no-such-agent'],
      64,
      'usage',
      /no-such-agent/,
    )
    expect([await stateOf(broken), await stateOf(fine)]).toEqual([undefined, undefined])
  })
})
