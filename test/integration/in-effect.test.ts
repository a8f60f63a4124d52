import { once } from 'node:events'
import { renameSync } from 'node:fs'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { expect, onTestFinished, test } from 'vitest'
import type { PreflightFinding } from '@shared/contract/setup'
import { formatClock, HOUR_MS } from '@shared/format'
import { endingLabel } from '@shared/labels'
import { testEngine, testRepo } from '../support/engine'
import { shellAgent } from '../support/shell-agent'

const around = (from: number, to: number) => ({
  days: [0, 1, 2, 3, 4, 5, 6],
  from: formatClock(Date.now() + from * HOUR_MS),
  to: formatClock(Date.now() + to * HOUR_MS),
})

test('a schedule starts once however it is edited, and says why it could not start', async () => {
  const { addRepo, client, engine, notices } = await testEngine()
  const settings = { ...shellAgent(), maxIterations: 1 }
  const [ready, unconfirmed, gone] = [
    await addRepo({ settings }),
    await addRepo({ settings }),
    await addRepo({ settings }),
  ]
  await client.call('settings.set', { repoId: unconfirmed.id, settings: { sandbox: 'none' }, unconfirmed: true })
  renameSync(gone.dir, `${gone.dir}-moved`)
  await client.call('settings.setGlobal', { settings: { schedule: around(-2, 2) } })
  await expect.poll(async () => (await ready.state()).lastEnding?.outcome).toBe('max-iterations')
  expect(unconfirmed.inbox()).toMatchObject([{ text: expect.stringContaining('no sandbox') }])
  expect(gone.inbox()).toMatchObject([{ text: expect.stringContaining('moved or deleted') }])
  expect(notices.filter(({ kind }) => kind === 'warning')).toHaveLength(2)
  expect(engine.store.runs.latest(unconfirmed.id)).toBeNull()

  for (const schedule of [around(-1, 2), around(-3, 4), null, around(-0.5, 1)]) {
    await client.call('settings.setGlobal', { settings: { schedule } })
    if (schedule) expect(Date.parse((await ready.state()).nextScheduledAt!)).toBeGreaterThan(Date.now())
  }
  expect((await unconfirmed.state()).unconfirmed).toBe(true)
  await client.call('runs.confirmNoSandbox', { repoId: unconfirmed.id })
  expect((await unconfirmed.state()).unconfirmed).toBeUndefined()
})

test('checks, protected paths and the cap apply from the next iteration, and the ending names the attempt set aside', async () => {
  const { repo, client } = await testRepo({
    tasks: 3,
    steps: [async (a) => (await a.meet(), a.finish()), (a) => (a.write('config/app', ''), a.finish())],
  })
  await client.call('runs.start', { repoId: repo.id, overrides: { maxIterations: 1 } })
  await repo.reached()
  await client.call('settings.set', {
    repoId: repo.id,
    settings: { checks: ['true'], protect: ['config/**'], maxIterations: 2 },
  })
  repo.release()
  expect(await repo.ended()).toMatchObject({
    iterations: 2,
    message: expect.stringMatching(/cap of 2.*set aside.*iteration 2/),
  })
  expect(repo.verdicts()).toEqual(['verified', 'rejected'])
  expect(repo.history()[0]!.checks[0]!.command).not.toBe('true')
  expect(repo.prompts()[1]).toContain('\n- true\n')
})

test('after a run that ended on a failed attempt, the next prompt says that its work is gone, and only that', async () => {
  const { repo } = await testRepo({ tasks: 1, steps: [(a) => (a.write('broken', 'no'), a.finish())] })
  await repo.run({ maxIterations: 2 })
  await repo.run({ maxIterations: 1 })
  const [, sameRun, nextRun] = repo
    .prompts()
    .map((prompt) => prompt.match(/still in the checkout|taken off the branch/g))
  expect([sameRun, nextRun]).toEqual([['still in the checkout'], ['taken off the branch']])
})

test('Preflight names what Start refuses, a budget that cannot be counted, and a webhook that failed', async () => {
  const server = createServer((_, response) => response.writeHead(404, { Connection: 'close' }).end()).listen(
    0,
    '127.0.0.1',
  )
  onTestFinished(() => void server.close())
  await once(server, 'listening')
  const { repo, client, engine, overview } = await testRepo({ settings: shellAgent({ 'TASK-1': 'BLOCKED:No key' }) })
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/hook`
  await client.call('settings.setGlobal', { settings: { webhooks: [{ kind: 'json', url }], maxCostUsd: 1 } })
  await repo.run()
  await expect
    .poll(async () => (await overview()).inbox.map(({ text }) => text))
    .toEqual(['No key', expect.stringMatching(/^Webhook 1.*404/)])
  expect(await client.call('notices.results', {})).toMatchObject([{ problem: expect.stringContaining('404') }])

  engine.night.addAside({ costUsd: 1, tokens: null })
  const findings = await new Promise<PreflightFinding[]>((resolve) =>
    client.subscribe(
      'preflight',
      { repoId: repo.id, quick: true },
      ({ findings, doing }) => doing === null && resolve(findings),
    ),
  )
  expect(findings.filter(({ topic }) => topic === 'Budget' || topic === 'Notifications')).toMatchObject([
    { level: 'warning', message: expect.stringContaining('404') },
    { level: 'warning', message: expect.stringContaining('reports no cost') },
    { level: 'error', message: 'Tonight’s shared budget of $1 is spent.' },
  ])
  await expect(client.call('runs.start', { repoId: repo.id, overrides: {} })).rejects.toThrow(
    findings.find(({ topic, level }) => topic === 'Budget' && level === 'error')!.message,
  )

  const { id: runId, request } = engine.store.runs.latest(repo.id)!
  engine.store.runs.update(runId, { request: { ...request, deadline: Date.now() } })
  const { remedy } = await client.call('inbox.answer', { id: repo.inbox()[0]!.id, text: 'Granted' })
  expect(remedy?.label).toBe('Allow one more hour and $2.00 a night')
  expect(endingLabel((await repo.state()).lastEnding!)).toBe('Reached its deadline')
})
