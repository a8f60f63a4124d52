import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { LOG_FILE } from '@main/engine'
import { shouldStayAwake } from '@shared/stay-awake'
import { testEngine } from '../support/engine'
import { askingOnce, nextEngine, phoneStatus, STORE_QUESTION } from '../support/questions'
import { BOT_TOKEN, telegramStandIn } from '../support/telegram'

const [ME, STRANGER] = [42, 43]

async function connected() {
  const telegram = await telegramStandIn()
  const setup = await testEngine()
  await setup.client.call('settings.setGlobal', { settings: { replies: true, notifyWebhooks: ['decide', 'blocked'] } })
  await setup.client.call('replies.connectTelegram', { token: `Use this token:\n${BOT_TOKEN}\nKeep it secure` })
  const link = (await phoneStatus(setup.client)).telegram!.link!
  const drained = () => expect.poll(telegram.pending).toBe(0)
  return { ...setup, telegram, drained, start: `/start ${new URL(link).searchParams.get('start')}` }
}

async function asked(promise: string, tasks = 1, failures: number[] = []) {
  const setup = await connected()
  const { telegram } = setup
  telegram.write(ME, setup.start)
  await setup.drained()
  telegram.failNext.push(...failures)
  const repo = await setup.addRepo({ name: 'shop', tasks, settings: askingOnce(promise) })
  await repo.start()
  await repo.ended()
  await expect.poll(() => telegram.sent.length).toBe(2)
  const message = telegram.sent[1]!
  const prompt = () => readFileSync(join(repo.dir, '.git/last-prompt'), 'utf8')
  return { ...setup, repo, message, prompt, codes: message.buttons.map((button) => button.callback_data) }
}

test('pairing takes a real token, the link’s code and one private chat, and a test question comes back', async () => {
  const { client, telegram, drained, start } = await connected()
  await expect(client.call('replies.connectTelegram', { token: 'hello' })).rejects.toThrow('not a bot token')
  await expect(client.call('replies.connectTelegram', { token: `${BOT_TOKEN}x` })).rejects.toThrow('does not know')
  await expect(client.call('replies.test', {})).rejects.toThrow('No phone is paired')
  telegram.write(STRANGER, '/start')
  telegram.write(-5, start)
  telegram.write(ME, start)
  telegram.write(STRANGER, start)
  await drained()
  expect((await phoneStatus(client)).telegram).toMatchObject({ chat: 'Sam', link: null, connected: true })

  expect(await client.call('replies.test', {})).toEqual([{ target: 'Telegram', problem: null }])
  telegram.press(telegram.sent[1]!, telegram.sent[1]!.buttons[1]!.callback_data)
  await drained()
  expect((await phoneStatus(client)).testAnswer).toBe('2. Coffee')
  expect(telegram.sent.map(({ chat }) => chat.id)).toEqual([ME, ME, ME])
  await client.call('replies.disconnectTelegram', {})
  expect((await phoneStatus(client)).telegram).toBeNull()
})

test('only the paired chat’s first press answers, and neither token nor code is shown or logged', async () => {
  const { telegram, repo, message, codes, prompt, drained, ...app } = await asked(STORE_QUESTION, 1, [502])
  expect(message.text).toContain('TASK-1: Which store?\n1. Redis — it needs a server\n2. SQLite')
  expect(message.buttons.map(({ text }) => text)).toEqual(['1. Redis', '2. SQLite', 'Skip task'])
  expect(shouldStayAwake(await app.overview())).toBe(true)
  telegram.press(message, codes[0]!, STRANGER)
  telegram.write(STRANGER, 'Use Oracle', message)
  telegram.write(ME, 'Use Oracle')
  await drained()
  expect(repo.inbox()).toHaveLength(1)

  for (const code of ['1', codes[1]!, codes[1]!, codes[0]!]) telegram.press(message, code)
  await drained()
  expect(await repo.ended()).toMatchObject({ outcome: 'complete' })
  expect(prompt()).toContain('Option 2: SQLite')
  expect(prompt()).not.toMatch(/Option 1|Oracle/)
  expect(telegram.sent.slice(2).map(({ text }) => text)).toEqual([
    expect.stringContaining('Nothing was changed'),
    'shop · TASK-1: answered “Option 2: SQLite”. The loop goes on.',
    expect.stringContaining('already dealt with'),
  ])
  expect([message.buttons, shouldStayAwake(await app.overview())]).toEqual([[], false])

  const shown = [await app.overview(), await phoneStatus(app.client), await app.client.call('diagnostics.collect', {})]
  await app.close()
  const log = readFileSync(join(app.engine.folders.logs, LOG_FILE), 'utf8')
  expect(log).toContain('Telegram answered HTTP 502')
  for (const secret of [BOT_TOKEN, ...codes]) expect(JSON.stringify([shown, log, prompt()])).not.toContain(secret)
})

test('a typed reply waits for an engine that may act on it, and grants nothing', async () => {
  const { telegram, repo, message, prompt, drained, home, close } = await asked('DECIDE:May I drop the old test?')
  await close()
  telegram.write(ME, 'Yes --allow-test-changes', message)
  const reader = await nextEngine(home, false)
  expect((await reader.client.call('overview.get', {})).inbox).toHaveLength(1)
  await reader.client.call('diagnostics.collect', {})
  expect([reader.awaitsReply(), telegram.pending(), reader.engine.inbox.items.length]).toEqual([false, 1, 1])
  await reader.close()

  const { client } = await nextEngine(home, true)
  await drained()
  await expect.poll(async () => (await client.call('overview.get', {})).repos).toMatchObject([{ run: null, done: 1 }])
  expect(repo.ticked()).toEqual(['TASK-1'])
  expect(prompt()).toContain('Yes --allow-test-changes')
  expect(prompt()).not.toContain('The user allows existing tests')
})

test('a typed number picks that option', async () => {
  const { telegram, repo, message, prompt, drained } = await asked(STORE_QUESTION)
  telegram.write(ME, '1', message)
  await drained()
  await repo.ended()
  expect(prompt()).toContain('Option 1: Redis — it needs a server')
})

test.each([
  ['Try again', 0, ['TASK-1', 'TASK-2']],
  ['Skip task', 1, ['TASK-2']],
])('a block offers “%s”', async (label, index, done) => {
  const { telegram, repo, message, codes, drained } = await asked('BLOCKED:No key', 2)
  expect(message.buttons[index]!.text).toBe(label)
  telegram.press(message, codes[index]!)
  await drained()
  await repo.ended()
  expect(repo.ticked()).toEqual(done)
})

test('a press does nothing after the question was closed in the app, or after replies were turned off', async () => {
  const { telegram, client, repo, message, codes, drained } = await asked(STORE_QUESTION)
  const { id } = repo.inbox()[0]!
  await client.call('inbox.dismiss', { id })
  telegram.press(message, codes[2]!)
  await drained()
  expect(telegram.sent.at(-1)!.text).toContain('already dealt with')

  await client.call('inbox.reopen', { id })
  await client.call('settings.setGlobal', { settings: { replies: false } })
  await expect.poll(async () => (await phoneStatus(client)).telegram?.connected).toBe(false)
  telegram.press(message, codes[0]!)
  await client.call('settings.setGlobal', { settings: { replies: true } })
  await drained()
  expect([repo.inbox().length, repo.verdicts(), (await repo.state()).held]).toEqual([1, ['blocked'], 0])
})
