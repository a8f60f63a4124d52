import { expect, it } from 'vitest'
import { isAlive, newUser } from './user'

it('goes on with a run after the app is killed and started again, with one agent and no task done twice', async () => {
  const { sample, launch, configure } = await newUser({ bare: true })
  const repo = sample(
    'web',
    async (agent) => (agent.finish(), await agent.meet()),
    (agent) => agent.finish(),
  )
  const first = await launch()
  await (await configure(repo)).start()
  const agentPid = await repo.reached()
  process.kill(first.pid, 'SIGKILL')
  await first.exited

  const second = await launch()
  await expect.poll(second.pageText).toContain('All tasks verified')
  expect(isAlive(agentPid)).toBe(false)
  expect(repo.subjects()).toEqual(['Do TASK-2', 'Do TASK-1', 'Start'])
})
