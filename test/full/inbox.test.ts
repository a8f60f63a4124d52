import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { expect, onTestFinished, test } from 'vitest'
import { serveScripted } from '../support/served-repos'

test('a lost login, a switched branch and a parked task are each dealt with from the inbox', async () => {
  const app = await serveScripted()
  const repo = await app.addRepo(
    'shop',
    {
      tasks: 1,
      steps: [
        (agent) => agent.refuse(401),
        (agent) => agent.git('switch', '-qc', 'other'),
        (agent) => (agent.write('broken', 'totals are wrong'), agent.finish()),
        (agent) => agent.finish(),
      ],
    },
    { maxAttempts: 1, maxIterations: 10 },
  )
  await repo.start()
  const page = await app.open('/inbox')
  const press = (item: string, name: string) =>
    page.getByRole('region', { name: item }).getByRole('button', { name }).click()
  await press('Login lost', 'I have logged in')
  await press('Held up by git', 'Resume')
  await press('Task parked', 'Try again')
  await expect.poll(async () => (await app.client.call('overview.get', {})).repos).toMatchObject([{ verified: 1 }])
  await page.getByRole('heading', { name: 'Nothing needs you' }).waitFor()
})

test('a host that the sandbox refused is reached once it is allowed, in the same iteration', async () => {
  const server = createServer((_, response) => response.end('hello')).listen(0, '127.0.0.1')
  onTestFinished(() => void server.close())
  await once(server, 'listening')
  const app = await serveScripted()
  const repo = await app.addRepo('shop', {
    tasks: 1,
    files: { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/` },
    steps: [
      async (agent) => {
        const fetchTo = (file: string) =>
          new Promise((resolve) =>
            agent.spawn('curl', ['-s', '--noproxy', '', '-o', file, agent.read('url')]).on('close', resolve),
          )
        await fetchTo('before')
        await agent.meet()
        await fetchTo('after')
        agent.finish()
      },
    ],
  })
  await app.client.call('settings.set', {
    repoId: repo.id,
    settings: { sandbox: 'builtin', agent: 'custom', agentArgs: repo.agentArgs },
  })
  await repo.start()
  const page = await app.open('/inbox')
  await page.getByRole('region', { name: 'Host refused' }).getByRole('button', { name: 'Always allow' }).click()
  await page.getByRole('heading', { name: 'Nothing needs you' }).waitFor()
  repo.release()
  await expect.poll(() => repo.read('after')).toBe('hello')
  expect(repo.read('before')).not.toBe('hello')
  expect((await app.client.call('settings.get', { repoId: repo.id })).settings.allowHosts).toHaveLength(1)
})
