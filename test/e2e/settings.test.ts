import { expect, test } from 'vitest'
import { seriousAxeFindings } from '../support/browser'
import { serveScripted } from '../support/served-repos'

test('settings are saved as they are typed, and text that is wrong stays with its reason', async () => {
  const app = await serveScripted()
  const { id: repoId } = await app.addRepo('shop')
  const saved = async () => (await app.client.call('settings.get', { repoId })).settings
  const page = await app.open(`/repo/${repoId}/settings?section=limits`)
  const field = (name: string) => page.getByRole('textbox', { name, exact: true })
  const group = (name: string) => page.getByRole('navigation', { name: 'Groups' }).getByRole('link', { name })

  await field('Token budget').fill('1.5M')
  await field('Nothing new after').fill('6:30 am')
  await field('Attempts at a task').fill('0')
  await group('Schedule').click()
  await page.getByRole('switch', { name: 'A schedule of its own' }).press('Space')
  await page.getByRole('button', { name: 'Sat' }).click()
  await page.getByText('Start without a sandbox').click()
  // Nothing is left to start, whatever the hour at which this runs.
  await app.client.call('plan.edit', { repoId, edit: { type: 'delete', ids: ['TASK-1', 'TASK-2'] } })
  await page.getByRole('button', { name: /^Apply/ }).click()
  const schedule = { days: [1, 2, 3, 4, 5, 6], from: '23:00', to: '06:30' }
  await expect.poll(saved).toMatchObject({ maxTokens: 1_500_000, until: '06:30', maxAttempts: 3, schedule })

  await group('Limits').click()
  await page.getByText('Use at least 1.').waitFor()
  expect(await field('Attempts at a task').inputValue()).toBe('0')
  expect(await seriousAxeFindings(page)).toEqual([])

  await page.getByRole('navigation', { name: 'Main' }).getByRole('link', { name: 'Settings' }).click()
  await group('Notifications').click()
  await page.getByRole('checkbox', { name: 'Desktop: A plan is complete' }).press('Space')
  await expect.poll(async () => (await app.client.call('overview.get', {})).settings.notify).not.toContain('complete')
  expect(await seriousAxeFindings(page)).toEqual([])
})

test('the keyboard reaches repositories, commands and a shell', async () => {
  const app = await serveScripted()
  await app.addRepo('api')
  await app.addRepo('shop', { files: { 'note.txt': 'written in the shop\n' } })
  const page = await app.open()
  const command = async (text: string, option: string) => {
    await page.keyboard.press('Control+k')
    await page.getByRole('combobox', { name: 'Command' }).pressSequentially(text)
    await page.locator('[role=option][data-focused]', { hasText: option }).waitFor()
    await page.keyboard.press('Enter')
  }
  await page.getByRole('heading', { name: 'Tonight' }).waitFor()
  await page.keyboard.type('gi')
  await page.getByRole('heading', { name: 'Inbox' }).waitFor()

  await command('dark', 'Use the dark theme')
  await page.locator('html[data-theme=dark]').waitFor()
  await command('shop live', 'Live shop')
  await page.getByRole('heading', { level: 1, name: 'shop' }).waitFor()
  await page.keyboard.press('Control+k')
  await page.getByRole('listbox', { name: 'Commands' }).waitFor()
  expect(await seriousAxeFindings(page)).toEqual([])
  await page.keyboard.press('Escape')

  await command('shell', 'Open a shell shop')
  const shell = page.getByRole('dialog', { name: 'Shell in shop' })
  await shell.locator('.xterm-rows').getByText(/[$#]/).first().waitFor()
  await page.keyboard.type('cat note.txt; exit\n')
  await shell.getByText('written in the shop').waitFor()
  await shell.getByRole('button', { name: 'Done' }).click()
  await page.keyboard.press('[')
  await page.getByRole('heading', { level: 1, name: 'api' }).waitFor()
})
