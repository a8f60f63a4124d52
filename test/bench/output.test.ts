import { mkdirSync, statSync, writeFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { spawn } from 'node-pty'
import { expect, test } from 'vitest'
import { routes } from '@shared/routes'
import { openPage } from '../support/browser'
import { createCli } from '../support/cli'
import { benchEngine, medianTime, record, timed } from './figures'

const LINE = 'x'.repeat(98)
/** With the terminal's line ends, a line is 100 bytes. */
const flood = (megabytes: number) => `yes ${LINE} | head -n ${megabytes * 10_000}`
const bareReader = (script: string) => new Promise((resolve) => spawn('sh', ['-c', script], {}).onExit(resolve))

async function floodedIteration(megabytes: number) {
  const engine = await benchEngine()
  const repo = await engine.addRepo(`${flood(megabytes)}; echo "<promise>BLOCKED:end</promise>"`, { checks: [] })
  expect(await repo.run()).toMatchObject({ outcome: 'blocked' })
  const [row] = (await engine.client.call('history.list', { repoId: repo.id })).rows
  const { size } = statSync(join(engine.cli.dataFolder, 'transcripts', repo.id, '1/output.log'))
  expect(size).toBe(megabytes * 1e6 + '<promise>BLOCKED:end</promise>\r\n'.length)
  return { engine, repo, tookMs: Date.parse(row!.endedAt!) - Date.parse(row!.startedAt), peakMb: engine.usage().peakMb }
}

test('100 MB in one iteration', async () => {
  const bareMs = await medianTime(3, () => bareReader(flood(100)))
  const small = await floodedIteration(10)
  const { engine, repo, tookMs, peakMb } = await floodedIteration(100)
  record('100 MB of output, against a bare node-pty reader', tookMs / bareMs, 'times', 2)
  record('100 MB of output, engine’s peak memory', peakMb, 'MB', 250)
  record('100 MB of output against 10 MB, time', tookMs / small.tookMs, 'times', 10)
  record('100 MB of output against 10 MB, peak memory', peakMb / small.peakMb, 'times', 10)

  const page = await openPage(`${engine.url}&route=${encodeURIComponent(routes.iteration(repo.id, 1))}`)
  const tab = page.getByRole('tab', { name: /Transcript/ })
  await tab.waitFor()
  const openMs = await timed(() => tab.click().then(() => page.getByText(LINE).first().waitFor()))
  record('100 MB transcript, first screen', openMs, 'ms', 1000)
  record('100 MB transcript, engine’s peak memory', engine.usage().peakMb, 'MB', 250)
})

test('Stop during a flood', async () => {
  const { addRepo, client, cli } = await benchEngine()
  const repo = await addRepo(`${flood(200)}; touch .git/flooding; yes ${LINE}`, { checks: [] })
  const ended = repo.run()
  await expect.poll(() => repo.read('.git/flooding')).toBe('')
  record('Stop after 200 MB of a flood, until nothing is left', await timed(() => client.call('runs.stop', {})), 'ms')
  expect(await ended).toMatchObject({ outcome: 'stopped' })
  expect(statSync(join(cli.dataFolder, 'transcripts', repo.id, '1/output.log')).size).toBeGreaterThanOrEqual(200e6)
})

test('100 MB of tiny events', async () => {
  const event = JSON.stringify({ type: 'assistant', message: { content: [{ type: 'text', text: 'A tiny thought.' }] } })
  const result = JSON.stringify({ type: 'result', is_error: false, result: '<promise>BLOCKED:end</promise>' })
  const cli = createCli()
  const bin = join(cli.scratch, 'bin')
  mkdirSync(bin)
  writeFileSync(
    join(bin, 'claude'),
    `#!/bin/sh\nyes '${event}' | head -n ${Math.ceil(100e6 / (event.length + 2))}\necho '${result}'\n`,
    { mode: 0o755 },
  )
  cli.env.PATH = bin + delimiter + cli.env.PATH
  const { addRepo, url, usage } = await benchEngine(cli)
  const repo = await addRepo('', { agent: 'claude', agentArgs: [], checks: [] })
  expect(await repo.run()).toMatchObject({ outcome: 'blocked' })

  const page = await openPage(`${url}&route=${encodeURIComponent(routes.iteration(repo.id, 1))}`)
  const tab = page.getByRole('tab', { name: /Transcript/ })
  await tab.waitFor()
  const openMs = await timed(() => tab.click().then(() => page.getByText('A tiny thought.').first().waitFor()))
  record('100 MB of tiny events, first screen', openMs, 'ms', 1000)
  record('100 MB of tiny events, engine’s peak memory', usage().peakMb, 'MB', 250)
})
