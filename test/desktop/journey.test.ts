import { expect, it } from 'vitest'
import { newUser } from './user'

it('adds a repository, starts it, and leads from a BLOCKED notification to the reason and the diff', async () => {
  const { session, sample, launch, configure, engine } = await newUser()
  const repo = sample('web', async (agent) => {
    agent.say('Reading the mail settings')
    await agent.meet()
    agent.write('src/mailer.js', 'exports.host = process.env.SMTP_HOST\n')
    agent.commit()
    agent.say('<promise>BLOCKED:No <b>SMTP</b> host & no password</promise>')
  })
  const app = await launch()
  const page = await app.electron.firstWindow()
  expect((await engine()).process).toEqual({ kind: 'app', pid: app.pid })

  await page.getByRole('combobox', { name: 'Folder' }).fill(repo.dir)
  await page.getByRole('button', { name: 'Add', exact: true }).click()
  await page.getByText('Part 1').first().waitFor()
  const { client } = await configure(repo, 'builtin')
  await expect.poll(app.trayLabels).toContain('○  web · 0/2 · Idle')
  expect(await app.trayIcon()).toBe('idle')

  await page.getByRole('button', { name: 'Start', exact: true }).click()
  await page.getByRole('dialog').getByRole('button', { name: 'Start', exact: true }).click()
  await page.locator('.xterm-rows').getByText('Reading the mail settings').waitFor()
  await expect.poll(app.trayLabels).toContain('●  web · 0/2 · TASK-1 Part 1')
  expect(await app.trayIcon()).toBe('running')
  expect(await app.keepsAwake()).toBe(true)
  await session.screenshot('running')

  await app.closeWindow()
  repo.release()
  await expect.poll(session.notificationCount).toBe(1)
  await expect.poll(app.trayLabels).toEqual(expect.arrayContaining(['1 needs you', '◆  web · 0/2 · Blocked']))
  expect(await app.trayIcon()).toBe('needs-you-1')
  await expect.poll(app.keepsAwake).toBe(false)
  await session.screenshot('notification')

  const opening = app.electron.waitForEvent('window')
  await session.clickNotification()
  const history = await opening
  await history.getByText('No <b>SMTP</b> host & no password').first().waitFor()
  await history.getByText('src/mailer.js').first().waitFor()
  await history.getByText('SMTP_HOST').first().waitFor()
  await session.screenshot('history')
  expect(await session.takeNotifications()).toEqual([
    { title: 'web is blocked', body: 'TASK-1: No &lt;b>SMTP&lt;/b> host &amp; no password' },
  ])
  expect((await client.call('overview.get', {})).inbox).toHaveLength(1)
  expect(await app.dialogs()).toEqual([])
})

it('runs a loop from the tray, takes an answer in the notification, and announces the end', async () => {
  const { session, sample, launch, configure } = await newUser()
  const repo = sample(
    'api',
    (agent) => agent.say('<promise>DECIDE:REST or GraphQL?</promise>'),
    (agent) => agent.meet().then(agent.finish),
  )
  const app = await launch('--hidden')
  const { start } = await configure(repo)
  expect(await app.windowCount()).toBe(0)
  await start()
  await expect.poll(app.trayLabels).toContain('◆  api · 0/2 · Needs a decision')
  await expect.poll(session.notificationCount).toBe(1)

  await app.replyToNotification('REST, please')
  await repo.reached()
  expect(repo.prompts()[1]).toContain('REST, please')
  await expect.poll(session.notificationCount).toBe(0)

  await expect.poll(app.trayLabels).toContain('Pause all')
  await app.clickMenu('tray', 'api', 'Pause')
  await expect.poll(app.trayLabels).toContain('Resume all')
  repo.release()
  await expect.poll(app.trayLabels).toContain('‖  api · 1/2 · Paused')
  await app.clickMenu('tray', 'Resume all')
  await expect.poll(app.trayLabels).toContain('○  api · 2/2 · Complete')
  await expect.poll(session.notificationCount).toBe(1)
  expect((await session.takeNotifications())[0]!.title).toMatch(/api.*complete/i)

  await app.clickMenu('tray', 'api', 'Start')
  await (await app.electron.firstWindow()).getByRole('dialog', { name: 'Start api' }).waitFor()
})
