import { existsSync } from 'node:fs'
import { expect, test } from 'vitest'
import { testRepo } from '../support/engine'

test('the diagnostics say what happened, and hold none of the user’s or the agent’s text', async () => {
  const { repo, client, engine } = await testRepo({
    settings: { checks: ['true # hunter2-check'], setupCommand: 'hunter2-setup', allowHosts: ['hunter2.example.com'] },
    steps: [(a) => a.say('<promise>BLOCKED:The password is hunter2</promise>')],
  })
  const webhooks = [{ kind: 'slack' as const, url: 'http://127.0.0.1:1/hunter2' }]
  await client.call('settings.setGlobal', { settings: { webhooks, notifyWebhooks: [] } })
  await repo.run()
  engine.log.error({ err: new Error('push failed with token=hunter2') }, 'A call failed')

  await expect.poll(() => client.call('diagnostics.collect', {})).toContain('push failed')
  const text = await client.call('diagnostics.collect', {})
  expect(text).not.toContain('hunter2')
  expect(JSON.parse(text)).toMatchObject({
    settings: { webhooks: [{ kind: 'slack' }] },
    repos: [{ state: 'needs-you', lastOutcome: 'blocked', settings: { sandbox: 'none' } }],
  })
})

test('a sandbox’s private home can be removed, but not during a run', async () => {
  const { repo, client } = await testRepo({
    tasks: 1,
    settings: { sandbox: 'builtin' },
    steps: [async (a) => (a.write('.git/home', process.env.HOME), await a.meet(), a.finish())],
  })
  const ended = repo.run()
  await repo.reached()
  const home = repo.read('.git/home')!
  await expect(client.call('repos.removeSandbox', { repoId: repo.id })).rejects.toMatchObject({ code: 'busy' })
  repo.release()
  await ended
  expect(existsSync(home)).toBe(true)
  await client.call('repos.removeSandbox', { repoId: repo.id })
  expect(existsSync(home)).toBe(false)
})
