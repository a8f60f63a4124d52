import { delimiter, join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { attachEngine } from '@main/api/host/attach-engine'
import { formatUsd } from '@shared/format'
import { serveApp } from '../support/browser'
import { ANSWERS } from '../support/drafts'
import { testRepo } from '../support/engine'
import { startMockModel } from '../support/mock-model'
import { ntfyServer } from '../support/ntfy'
import { realAgent } from '../support/real-agents'
import { sampleRepo } from '../support/sample-repo'
import { shellAgent } from '../support/shell-agent'

test('a real ntfy server gets a question whole, and one that refuses leaves a trace', async (context) => {
  const { url } = await ntfyServer(context)
  const { repo, client, overview } = await testRepo({
    name: '注文',
    settings: shellAgent({ 'TASK-1': 'DECIDE:Größe?' }),
  })
  const webhooks = ['night', 'no/such/topic'].map((path) => ({ kind: 'ntfy' as const, url: `${url}/${path}` }))
  await client.call('settings.setGlobal', { settings: { webhooks } })
  await repo.run()
  const received = async () => JSON.parse((await (await fetch(`${url}/night/json?poll=1`)).text()).split('\n')[0]!)
  await expect
    .poll(received)
    .toMatchObject({ title: '注文 needs a decision', message: expect.stringContaining('TASK-1: Größe?'), priority: 4 })
  await expect.poll(async () => (await overview()).inbox.at(-1)?.text).toMatch(/^Webhook 2 \(ntfy\).*404/)
  expect(await client.call('notices.results', {})).toMatchObject([{ problem: null }, { problem: expect.any(String) }])
})

test('the real Claude Code, from the page: a draft, a lost login, the cost, and a search that hits a tool call', async () => {
  const WORK = `echo zebra > zebra.txt && sed -i.bak s/false/true/ .agent/tasks.json && rm .agent/tasks.json.bak && git add -A && git commit -qm Work`
  const draft = JSON.parse(ANSWERS['draft.json'])
  let isLoggedIn = true
  const model = await startMockModel(({ latest }) => {
    if (!isLoggedIn) return { status: 401, message: 'invalid x-api-key', type: 'authentication_error' }
    if (latest.includes('One export, please'))
      return { say: JSON.stringify({ ...draft, tasks: draft.tasks.slice(0, 1) }) }
    return latest.includes('PROJECT_ROOT=') ? { run: WORK } : { say: 'The task is done.' }
  })
  onTestFinished(() => model.stop())
  const claude = realAgent('claude', model.url)
  // With the mock as its proxy, nothing can leave this machine.
  const env = {
    ...claude.env,
    HTTPS_PROXY: model.url,
    NO_PROXY: '127.0.0.1',
    PATH: [claude.bin, process.env.PATH].join(delimiter),
  }
  const app = await serveApp({ unprivileged: true, env })
  const repo = sampleRepo(join(app.cli.scratch, 'shop'), { tasks: null, files: { 'README.md': 'A shop.\n' } })
  app.cli.own(app.cli.scratch)
  const engine = (await attachEngine(app.cli.dataFolder))!
  onTestFinished(() => engine.close())
  const { client } = engine
  const { id: repoId } = await client.call('repos.add', { path: repo.dir })
  const settings = { model: claude.model, env: Object.keys(claude.env), allowHosts: [model.host], checks: ['true'] }
  await client.call('settings.set', { repoId, settings })

  const page = await app.open(`/repo/${repoId}/board`)
  const press = (name: string | RegExp) => page.getByRole('button', { name, exact: true }).last().click()
  await page.getByRole('link', { name: 'Draft it with an agent' }).click()
  await page.getByRole('textbox', { name: 'What should be built?' }).fill('One export, please')
  await press('Draft the plan')
  await press('Write the plan…')
  await press('Write 1 task')
  await page.getByRole('row', { name: 'Write orders as CSV' }).waitFor()

  isLoggedIn = false
  await press('Start')
  await page.getByText('Start even though it may cost money').click()
  await page.getByRole('dialog').getByRole('button', { name: 'Start', exact: true }).click()
  await page.getByRole('region', { name: 'Login lost' }).waitFor()
  isLoggedIn = true
  await press(/^I have logged in/)
  await page.getByRole('link', { name: 'Review the work' }).waitFor()

  await page.getByRole('link', { name: 'Tonight' }).click()
  const { usage, repos } = await client.call('overview.get', {})
  expect(repos).toMatchObject([{ verified: 1 }])
  expect(usage.costUsd).toBeGreaterThan(0)
  expect(await page.getByRole('link', { name: 'Reported spend' }).textContent()).toContain(formatUsd(usage.costUsd))

  await page.evaluate('location.hash = "/search?q=zebra"')
  await page
    .getByRole('link', { name: /^Transcript/ })
    .first()
    .click()
  await page.getByRole('list', { name: 'Conversation' }).locator('mark', { hasText: 'zebra' }).first().waitFor()
  expect(model.tunnels).toEqual([])
})
