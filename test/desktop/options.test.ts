import { expect, it } from 'vitest'
import { newUser } from './user'

it('answers a question by a button of its notification', async () => {
  const { session, sample, launch, configure } = await newUser()
  const repo = sample(
    'api',
    (agent) => agent.say('<promise>DECIDE:Which style? 1. REST 2. GraphQL</promise>'),
    (agent) => agent.meet().then(agent.finish),
  )
  const app = await launch('--hidden')
  await (await configure(repo)).start()
  await expect.poll(session.notificationCount).toBe(1)
  await app.pressInNotification('2. GraphQL')
  await repo.reached()
  expect(repo.prompts()[1]).toContain('Option 2: GraphQL')
})
