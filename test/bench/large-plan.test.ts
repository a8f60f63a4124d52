import { readFileSync } from 'node:fs'
import { monitorEventLoopDelay } from 'node:perf_hooks'
import { expect, test } from 'vitest'
import { testRepo } from '../support/engine'
import { record, timed } from './figures'

const TASKS = 20_000
const stories = Array.from({ length: TASKS }, (_, n) => ({
  id: `US-${n}`,
  title: `Story number ${n}`,
  acceptanceCriteria: ['It works', 'It is tested'],
  passes: false,
}))

/** The time that this thread has spent on a processor, which other programs' load does not stretch. */
const threadCpuMs = () => Number(readFileSync('/proc/thread-self/schedstat', 'utf8').split(' ')[0]) / 1e6

test('an edit to a plan of 20,000 tasks, with its board open', async () => {
  const files = { 'prd.json': JSON.stringify({ userStories: stories }, null, 2) }
  const { repo, client, engine } = await testRepo({ tasks: null, files })
  const repoId = repo.id
  const { plan } = engine.checkouts.get(repoId)
  await plan.require()
  // As after any run, each edit is made to the accepted copy too.
  plan.accept()
  let shown = 0
  // A transport serialises each board that it sends.
  await new Promise((resolve) =>
    client.subscribe('board', { repoId }, (board) => resolve((shown += Math.sign(JSON.stringify(board).length)))),
  )

  const delay = monitorEventLoopDelay({ resolution: 1 })
  delay.enable()
  const cpuTimes = [threadCpuMs()]
  const sampler = setInterval(() => cpuTimes.push(threadCpuMs()), 2)
  // Every later task moves to another line, so nothing that was saved before can be kept.
  const took = await timed(() => client.call('plan.edit', { repoId, edit: { type: 'delete', ids: ['US-0'] } }))
  await expect.poll(() => shown).toBe(2)
  delay.disable()
  clearInterval(sampler)
  const longestCpuMs = cpuTimes.reduce((most, at, n) => Math.max(most, at - (cpuTimes[n - 1] ?? at)), 0)
  expect(plan.lastRead().tasks).toHaveLength(TASKS - 1)
  record('Longest stall of the engine, editing 20,000 tasks', delay.max / 1e6, 'ms', 100)
  record('The same stall, in processor time', longestCpuMs, 'ms', 100)
  record('One edit to 20,000 tasks', took, 'ms')
})
