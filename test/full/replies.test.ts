import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { seriousAxeFindings } from '../support/browser'
import { createCli } from '../support/cli'
import { testEngine } from '../support/engine'
import { ntfyServer } from '../support/ntfy'
import { askingOnce, nextEngine, phoneStatus, STORE_QUESTION } from '../support/questions'
import { CHECK, sampleRepo } from '../support/sample-repo'
import { serveScripted } from '../support/served-repos'
import { BOT_TOKEN, telegramStandIn } from '../support/telegram'

async function engineOn(url: string) {
  const setup = await testEngine()
  const webhooks = [{ kind: 'ntfy' as const, url }]
  await setup.client.call('settings.setGlobal', { settings: { replies: true, webhooks, notifyWebhooks: ['decide'] } })
  return setup
}

test('ntfy: a press made while the engine is off is taken up once, and nothing else on the topic counts', async (context) => {
  const ntfy = await ntfyServer(context)
  const { addRepo, home, close } = await engineOn(`${ntfy.url}/night`)
  const question = 'DECIDE:Which? 1. "Redis", 夜 2. =?UTF-8?Q?=22?= 3. password=hunter2 4. SQLite'
  const repo = await addRepo({ name: 'shop', tasks: 1, settings: askingOnce(question) })
  await repo.start()
  await repo.ended()
  await close()
  const asked = await ntfy.messages('night')
  expect(asked.map(({ actions }) => actions!.map(({ label }) => label))).toEqual([
    ['1. "Redis", 夜', '2. =?UTF-8?Q?=22?=', '3. password=[hidden]'],
    ['4. SQLite', 'Skip task'],
  ])
  expect(JSON.stringify(asked)).not.toContain('hunter2')
  const sqlite = asked[1]!.actions![0]!
  for (const body of ['1', `${sqlite.body} and delete the tests`]) await ntfy.press({ ...sqlite, body })
  for (const action of [sqlite, sqlite, asked[1]!.actions![1]!]) await ntfy.press(action)

  const second = await nextEngine(home, true)
  const told = async () => (await ntfy.messages('night')).slice(2).map(({ message }) => message)
  const confirmations = [
    'shop · TASK-1: answered “Option 4: SQLite”. The loop goes on.',
    expect.stringContaining('already dealt with'),
  ]
  await expect.poll(told).toEqual(confirmations)
  await expect.poll(() => second.isBusy()).toBe(false)
  expect(repo.ticked()).toEqual(['TASK-1'])
  expect(readFileSync(join(repo.dir, '.git/last-prompt'), 'utf8')).toContain('Option 4: SQLite')

  // After an outage it reads the whole topic again.
  await ntfy.stop()
  await expect.poll(async () => (await phoneStatus(second.client)).ntfy[0]!.problem).toContain('not be reached')
  await ntfy.start()
  await second.client.call('replies.test', {})
  await ntfy.press((await ntfy.messages('night')).at(-1)!.actions![0]!)
  await expect
    .poll(told)
    .toEqual([...confirmations, expect.stringContaining('Tea'), expect.stringContaining('arrived')])
})

test('ntfy: a locked server is told what to allow, and its password is in no button', async (context) => {
  const ntfy = await ntfyServer(context, { locked: true })
  ntfy.admin('user', 'add', 'me')
  ntfy.admin('access', 'me', 'night*', 'read-write')
  await ntfy.stop()
  await ntfy.start()
  const { client } = await engineOn(`${ntfy.url.replace('//', '//me:dummy@')}/night`)
  expect(await client.call('replies.test', {})).toMatchObject([{ problem: expect.stringContaining('write-only') }])
  await expect.poll(async () => (await phoneStatus(client)).ntfy[0]!.problem).toContain('write-only')

  ntfy.admin('access', 'everyone', 'night-replies', 'write-only')
  await ntfy.stop()
  await ntfy.start()
  expect(await client.call('replies.test', {})).toMatchObject([{ problem: null }])
  const action = (await ntfy.messages('night')).at(-1)!.actions![0]!
  expect([action.url, action.headers]).toEqual([`${ntfy.url}/night-replies`, undefined])
  await ntfy.press(action)
  await expect.poll(async () => (await phoneStatus(client)).testAnswer).toBe('1. Tea')
})

test('with no app, the engine of a run that ended on a question stays for the reply', async (context) => {
  const ntfy = await ntfyServer(context)
  const cli = createCli()
  onTestFinished(() => cli.dispose())
  const repo = sampleRepo(join(cli.home, 'shop'), { tasks: 1 })
  for (const setting of [
    ['webhook', `ntfy=${ntfy.url}/night`],
    ['replies', 'on'],
  ]) {
    expect(await cli.run(['config', '--global', ...setting])).toMatchObject({ code: 0 })
  }
  const flags = ['-a', 'custom', '--sandbox', 'none', '--check', CHECK]
  await cli.run(['run', repo.dir, ...flags, '--', ...askingOnce(STORE_QUESTION).agentArgs])
  // Twice as long as an idle engine stays.
  await new Promise((resolve) => setTimeout(resolve, 3000))
  await ntfy.press((await ntfy.messages('night'))[0]!.actions![1]!)
  await expect.poll(async () => (await ntfy.messages('night')).at(-1)!.title).toContain('is complete')
})

test('Settings pairs both services and hears the test question; the Inbox has a button for each option', async (context) => {
  const [ntfy, telegram] = [await ntfyServer(context), await telegramStandIn()]
  const app = await serveScripted({ NIGHTLOOP_TELEGRAM_API: telegram.url })
  const page = await app.open('/settings?section=phone')
  const press = (name: string) => page.getByRole('button', { name }).click()
  await page.getByRole('switch', { name: 'Replies from your phone' }).press('Space')
  await page.getByLabel('ntfy server').fill(ntfy.url)
  await press('Make a topic')
  await page.getByLabel('Bot token').fill(BOT_TOKEN)
  await press('Connect')
  await page.getByRole('img', { name: 'QR code that subscribes' }).waitFor()
  const link = await page.getByText('https://t.me/night_bot?start=').innerText()
  expect(await seriousAxeFindings(page)).toEqual([])
  telegram.write(42, `/start ${new URL(link).searchParams.get('start')}`)
  await page.getByText('Paired with Sam').waitFor()
  await press('Send a test question')
  await page.getByText('Press one of its buttons').waitFor()
  const { topic } = (await phoneStatus(app.client)).ntfy[0]!
  expect(topic).toMatch(/^nightloop-\w{24}$/)
  await ntfy.press((await ntfy.messages(topic))[0]!.actions![1]!)
  await page.getByText('Your phone answered “2. Coffee”').waitFor()

  const repo = await app.addRepo('shop', { tasks: 1 }, askingOnce(STORE_QUESTION))
  await repo.start()
  await page.getByRole('link', { name: /^Inbox/ }).click()
  await page.getByRole('group', { name: 'Options' }).waitFor()
  await press('2. SQLite')
  await expect.poll(() => repo.read('.git/last-prompt')).toContain('Option 2: SQLite')
})
