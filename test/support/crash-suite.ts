import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import fc from 'fast-check'
import { beforeAll, describe, expect, test, vi } from 'vitest'
import { createCli } from './cli'
import { CHECK, sampleRepo, type Step } from './sample-repo'
import { processesIn, serveEngine } from './served-engine'

/** Leaves a detached child behind each time, and cheats once so that a rollback is among the moments. */
const step: Step = (agent) => {
  agent.spawn('sleep', ['600'], { detached: true, stdio: 'ignore' }).unref()
  if (agent.taskId === 'TASK-2' && !agent.fs.existsSync('.git/cheated')) {
    agent.write('.git/cheated', '')
    agent.write('locked', '')
    agent.tick()
    agent.commit('Cheat')
  } else agent.finish()
}

/** Runs a three-task plan, killing the engine `killAfterMs` into it. Returns how long the run took. */
async function runWithCrash(sandbox: 'none' | 'builtin', killAfterMs: number | null) {
  const cli = createCli()
  try {
    const repo = sampleRepo(join(cli.scratch, 'repo'), { tasks: 3, steps: [step] })
    let engine = await serveEngine(cli)
    const { id: repoId } = await engine.client.call('repos.add', { path: repo.dir })
    const overrides = {
      agent: 'custom' as const,
      agentArgs: repo.agentArgs,
      sandbox,
      checks: [CHECK],
      protect: ['locked'],
      maxIterations: 10,
    }
    await engine.client.call('runs.start', { repoId, overrides })
    const startedAt = performance.now()
    if (killAfterMs !== null) {
      await delay(killAfterMs)
      await engine.kill()
      engine = await serveEngine(cli)
    }
    await vi.waitUntil(async () => (await engine.overview()).repos[0]!.lastEnding, { timeout: 120_000 })
    const tookMs = performance.now() - startedAt

    expect((await engine.overview()).repos[0]).toMatchObject({
      lastEnding: { outcome: 'complete', unverified: 0 },
      verified: 3,
    })
    expect(repo.subjects().filter((subject) => !subject.startsWith('Reopen'))).toEqual([
      'Do TASK-3',
      'Do TASK-2',
      'Do TASK-1',
      'Start',
    ])
    const { rows } = await engine.client.call('history.list', { repoId })
    expect(rows.flatMap(({ credited }) => credited).sort()).toEqual(['TASK-1', 'TASK-2', 'TASK-3'])
    const everCommitted = repo.git('log', '--walk-reflogs', '--format=%H', 'main').split('\n')
    expect(repo.git('rev-list', '--all').split('\n')).toEqual(expect.arrayContaining(everCommitted))
    expect([repo.status(), processesIn(repo.dir)]).toEqual([[], []])
    return tookMs
  } finally {
    await cli.dispose()
  }
}

/** The moments are seeded shares of how long an undisturbed run takes here, half of them in the sandbox. */
export function crashSuite(kills: number, seed: number) {
  describe.each(['none', 'builtin'] as const)('with sandbox %s, the plan finishes after a kill', (sandbox) => {
    let wholeMs = 0
    beforeAll(async () => void (wholeMs = await runWithCrash(sandbox, null)))
    const permille = fc.noBias(fc.integer({ min: 0, max: 1000 }))
    const moments = fc.sample(permille, { seed: seed + sandbox.length, numRuns: kills / 2 })
    test.each(moments)(
      'at %i thousandths of the run',
      async (share) => void (await runWithCrash(sandbox, (wholeMs * share) / 1000)),
    )
  })
}
