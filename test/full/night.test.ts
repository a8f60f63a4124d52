import { expect, onTestFinished, test } from 'vitest'
import { createCli } from '../support/cli'
import { NIGHT_LIMITS, playNight } from '../support/night'
import { processesIn } from '../support/served-engine'

test('after a night of mishaps every task is verified or in the inbox, the limits held, and nothing is left running', async () => {
  const cli = createCli()
  onTestFinished(() => cli.dispose())
  const { client, overview, repos, killedAt, whileHalfWritten } = await playNight(cli)

  const morning = await overview()
  expect(
    morning.repos.map(({ name, verified, total, lastEnding }) => `${name} ${verified}/${total} ${lastEnding!.outcome}`),
  ).toEqual(['api 2/3 blocked', ...['web', 'billing', 'mobile', 'docs', 'tools'].map((name) => `${name} 2/2 complete`)])
  expect(morning.inbox).toMatchObject([{ kind: 'decide', repoId: repos.api!.id, taskId: 'TASK-2' }])
  expect(whileHalfWritten).toMatchObject({ done: 0, total: 2 })
  expect(repos.web!.prompts()[1]).toContain('COMPLETE was refused')
  expect(repos.billing!.read('tax.test.js')).toContain('rounds tax down')
  expect(repos.docs!.subjects()).toEqual(['Do TASK-2', 'Do TASK-1', 'Start'])

  const { iterations, waits } = await client.call('runs.timeline', {})
  expect(waits.map(({ reason }) => reason)).toEqual(expect.arrayContaining(['queue', 'limit']))
  // An iteration that the kill cut off stopped working then, though it was judged later.
  const spans = iterations.map(({ startedAt, endedAt }) => [
    startedAt,
    startedAt < killedAt && endedAt! > killedAt ? killedAt : endedAt!,
  ])
  const mostAtOnce = Math.max(
    ...spans.map(([start]) => spans.filter(([from, to]) => from! <= start! && start! < to!).length),
  )
  expect(mostAtOnce).toBe(NIGHT_LIMITS.concurrency)
  expect(morning.usage.costUsd).toBe(iterations.reduce((sum, { costUsd }) => sum + (costUsd ?? 0), 0))
  expect(morning.usage.costUsd).toBeLessThan(NIGHT_LIMITS.maxCostUsd)

  const report = await cli.json(['report'])
  for (const [index, repo] of Object.values(repos).entries()) {
    const kept = iterations.filter(({ repoId, asideRef }) => repoId === repo.id && asideRef === null)
    expect(kept.flatMap(({ commits }) => commits)).toEqual(
      repo.git('rev-list', '--reverse', '--min-parents=1', 'HEAD').split('\n'),
    )
    expect(report.repos[index].verified).toBe(kept.filter(({ verdict }) => verdict === 'verified').length)
    expect([repo.status(), processesIn(repo.dir)]).toEqual([[], []])
  }
})
