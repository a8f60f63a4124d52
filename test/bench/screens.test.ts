import { expect, test } from 'vitest'
import { routes } from '@shared/routes'
import { openPage } from '../support/browser'
import { testRepo } from '../support/engine'
import { addPastRun } from '../support/past-iterations'
import { benchEngine, DO_TASK, medianTime, percentile, record, timed } from './figures'

async function historyPageMs(iterations: number) {
  const { repo, engine, client } = await testRepo()
  for (let run = 0; run < iterations / 100; run++) await addPastRun(engine, repo.id, Array(100).fill({}))
  const page = () => client.call('history.list', { repoId: repo.id, before: iterations / 2 })
  expect((await page()).rows[0]).toMatchObject({ iteration: iterations / 2 - 1 })
  return { pageMs: await medianTime(21, page), overviewMs: await medianTime(21, () => client.call('overview.get', {})) }
}

test('a page of history', async () => {
  const [few, many] = [await historyPageMs(10_000), await historyPageMs(100_000)]
  record('A page of history among 100,000 iterations', many.pageMs, 'ms', 100)
  record('The overview with 100,000 unreviewed iterations', many.overviewMs, 'ms')
  record('A page of history, 100,000 iterations against 10,000', many.pageMs / few.pageMs, 'times', 10)
})

test('a 20,000-line diff', async () => {
  const { addRepo, url } = await benchEngine()
  const big = `seq 20000 | sed 's/.*/export const line&: number = compute(&, "text")/' > big.ts`
  const repo = await addRepo(
    `if [ $NIGHTLOOP_ITERATION = 2 ]; then ${big}; else echo 'const small = 1' > small.ts; fi; ${DO_TASK}`,
  )
  await repo.run()
  const page = await openPage(`${url}&route=${encodeURIComponent(routes.iteration(repo.id, 1))}`)
  await page.getByText('const small = 1').waitFor()
  const openMs = await timed(async () => {
    await page.evaluate(`location.hash = ${JSON.stringify(routes.iteration(repo.id, 2))}`)
    await page.evaluate(`new Promise(function look(seen) {
      document.body.textContent.includes('export const line3:') ? seen() : setTimeout(look, 5, seen)
    })`)
  })
  record('20,000-line diff, first screen', openMs, 'ms', 500)
})

test('a board of 2,000 tasks', async () => {
  const { addRepo, url } = await benchEngine()
  const repo = await addRepo('true', {}, { tasks: 2000 })
  const page = await openPage(`${url}&route=${encodeURIComponent(routes.repo(repo.id))}`)
  const column = page.getByRole('grid', { name: 'Up next', exact: true })
  const card = (await column.getByRole('row', { name: 'Part 2', exact: true }).boundingBox())!
  const framesDuring = async (act: () => Promise<void>) => {
    await page.evaluate(
      'globalThis.frames_ = []; (function tick(at) { frames_.push(at); globalThis.next = requestAnimationFrame(tick) })(performance.now())',
    )
    await act()
    const times = await page.evaluate<number[]>('cancelAnimationFrame(next), frames_')
    return percentile(
      times.slice(1).map((at, index) => at - times[index]!),
      0.95,
    )
  }

  await page.mouse.move(card.x + 40, card.y + 20)
  const dragMs = await framesDuring(async () => {
    await page.mouse.down()
    await page.mouse.move(card.x + 40, card.y + 300, { steps: 60 })
    await page.mouse.up()
  })
  await expect.poll(() => JSON.parse(repo.read('.agent/tasks.json')!)[1].id).not.toBe('TASK-2')
  const scrollMs = await framesDuring(async () => {
    for (let turn = 0; turn < 100; turn++) await page.mouse.wheel(0, 120)
  })
  expect(await column.getByRole('row', { name: 'Part 1', exact: true }).count()).toBe(0)
  record('2,000 tasks, frame time at p95 while scrolling', scrollMs, 'ms')
  record('2,000 tasks, frame time at p95 while dragging', dragMs, 'ms')
})
