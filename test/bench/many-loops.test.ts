import { setTimeout as delay } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { routes } from '@shared/routes'
import { openPage } from '../support/browser'
import { benchEngine, median, percentile, record, timed } from './figures'

const WATCH_MS = 10_000

test('20 loops at once, with the window open', async () => {
  const { addRepo, client, overview, url } = await benchEngine()
  await client.call('settings.setGlobal', { settings: { concurrency: 20 } })
  const talk = `exec perl -e '$|=1; while (1) { print(("x" x 99 . "\\n") x 50); select(undef, undef, undef, 0.1) }'`
  const repos = []
  for (let count = 0; count < 20; count++) repos.push(await addRepo(talk))
  for (const { id } of repos) await client.call('runs.start', { repoId: id, overrides: {} })
  await expect.poll(async () => (await overview()).repos.filter(({ run }) => run?.current).length).toBe(20)

  const page = await openPage(`${url}&route=${encodeURIComponent(routes.repo(repos[0]!.id, 'live'))}`)
  await page.getByText('x'.repeat(40)).first().waitFor()
  await page.evaluate(`globalThis.longTasks = [0]
    new PerformanceObserver((list) => longTasks.push(...list.getEntries().map((task) => task.duration))).observe({ type: 'longtask' })`)
  const calls = []
  for (const route of [routes.repo(repos[0]!.id, 'live'), routes.tonight]) {
    await page.evaluate(`location.hash = ${JSON.stringify(route)}`)
    for (const start = Date.now(); Date.now() - start < WATCH_MS; await delay(50)) calls.push(await timed(overview))
  }
  record('20 loops at 50 KB/s, overview call at p95', percentile(calls, 0.95), 'ms', 50)
  record(
    '20 loops at 50 KB/s, longest renderer task (0 if none passed 50)',
    Math.max(...(await page.evaluate<number[]>('longTasks'))),
    'ms',
    100,
  )
})

test('50 idle repositories', async () => {
  const { addRepo, client, usage } = await benchEngine()
  for (let count = 0; count < 50; count++) await addRepo('true')
  client.subscribe('overview', {}, () => {})
  await delay(WATCH_MS)
  const before = usage()
  await delay(2 * WATCH_MS)
  record('50 idle repositories, CPU', ((usage().cpuS - before.cpuS) / ((2 * WATCH_MS) / 1000)) * 100, '% of a core', 1)
  expect(usage()).toMatchObject({ childFaults: before.childFaults, children: 0 })
})

test('a soak of 6 loops of 500 iterations', { timeout: 3_600_000 }, async () => {
  const { addRepo, client, usage } = await benchEngine()
  await client.call('settings.setGlobal', { settings: { concurrency: 6 } })
  const repos = []
  for (let count = 0; count < 6; count++) {
    const options = { tasks: null, files: { 'PROMPT.md': 'Count.\n' } }
    repos.push(
      await addRepo(
        'echo $NIGHTLOOP_ITERATION | tee count; git add -A; git commit -qm Count',
        { maxIterations: 1 },
        options,
      ),
    )
  }
  await Promise.all(repos.map((repo) => repo.run()))
  const start = usage()

  const memory: number[] = []
  for (const { id } of repos) {
    await client.call('settings.set', { repoId: id, settings: { maxIterations: 500 } })
    client.subscribe(
      'runs.events',
      { repoId: id },
      ({ type }) => type === 'iteration-ended' && memory.push(usage().rssMb),
    )
  }
  expect(await Promise.all(repos.map((repo) => repo.run()))).toMatchObject(Array(6).fill({ iterations: 500 }))
  const [warm, last] = [median(memory.slice(600, 1200)), median(memory.slice(-600))]
  record('Soak, memory after warm-up', warm, 'MB')
  record('Soak, growth of memory after warm-up', (last / warm - 1) * 100, '%', 10)
  record('Soak, descriptors more than at the start', usage().descriptors - start.descriptors, '', 0)
  record('Soak, processes more than at the start', usage().children - start.children, '', 0)
})
