import { existsSync, mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { openPage, seriousAxeFindings } from '../support/browser'
import { sampleRepo } from '../support/sample-repo'
import { serveScripted } from '../support/served-repos'

test('a loop started in the browser outlives its page, and its block is shown with the diff', async () => {
  const app = await serveScripted()
  const repo = sampleRepo(join(app.cli.home, 'shop'), {
    steps: [
      async (agent) => {
        agent.say('Wiring up the mailer')
        agent.write('src/mailer.js', 'exports.transport = "smtp"\n')
        await agent.meet()
        agent.say('<promise>BLOCKED:There are no SMTP credentials</promise>')
      },
    ],
  })
  const page = await openPage(app.server.url)
  await page.getByRole('heading', { name: 'Agents: you need one' }).waitFor()
  expect(page.url()).not.toContain(app.server.token)
  expect(await seriousAxeFindings(page)).toEqual([])

  await page.getByRole('combobox', { name: 'Folder' }).fill('~/sh')
  await page.getByRole('option', { name: repo.dir }).click()
  await page.getByRole('button', { name: 'Add', exact: true }).click()
  await page.getByRole('link', { name: 'Built-in sandbox' }).click()
  await page.getByRole('button', { name: 'What confines the agent' }).click()
  await page.getByRole('option', { name: 'No sandbox' }).click()
  await page.getByRole('link', { name: 'No sandbox' }).waitFor()
  await page.getByRole('link', { name: 'Board' }).click()

  await page.getByRole('button', { name: 'Start', exact: true }).click()
  const dialog = page.getByRole('dialog', { name: 'Start shop' })
  const start = dialog.getByRole('button', { name: 'Start', exact: true })
  await dialog.getByText(/^\d+ (warning|problem)s?$/).waitFor()
  expect(await dialog.getByLabel('Iteration cap').inputValue()).toBe('3')
  expect(await start.isDisabled()).toBe(true)
  expect(await seriousAxeFindings(page)).toEqual([])
  await dialog.getByText('Start without a sandbox').click()
  await start.click()
  await page.getByRole('group', { name: 'Agent output' }).getByText('Wiring up the mailer').waitFor()

  await page.close()
  repo.release()
  await expect.poll(async () => (await app.client.call('overview.get', {})).inbox).toHaveLength(1)

  const reopened = await app.open()
  const block = reopened.getByRole('region', { name: 'Blocked · shop · TASK-1' })
  await block.getByText('There are no SMTP credentials').waitFor()
  await block.getByRole('link', { name: 'See what it did' }).click()
  await reopened.getByText('exports.transport').waitFor()
})

test('a folder that is no repository is refused untouched, until git init is asked for', async () => {
  const app = await serveScripted()
  const folder = join(app.cli.home, 'my notes')
  mkdirSync(folder)
  const page = await app.open('/add')
  await page.getByRole('combobox', { name: 'Folder' }).fill(` "${folder}" `)
  await page.keyboard.press('Enter')
  await page.getByRole('alert').getByText('is not in a git repository').waitFor()
  expect(existsSync(join(folder, '.git'))).toBe(false)

  await page.getByRole('button', { name: 'Run git init here' }).click()
  await page.getByRole('heading', { level: 1, name: 'my notes' }).waitFor()
  expect(existsSync(join(folder, '.git'))).toBe(true)
})

test('a page says what it lacks without a token, and follows a restarted engine once it has the new one', async () => {
  const app = await serveScripted()
  await app.addRepo('shop')
  const page = await openPage(app.server.origin)
  await page.getByRole('heading', { name: 'This page needs its token' }).waitFor()
  await page.goto(app.server.url)
  await page.getByRole('heading', { name: 'Tonight' }).waitFor()

  app.server.child.kill()
  await app.server.done
  await page.getByRole('alert').getByText('Reconnecting').waitFor()
  const again = await app.cli.serve(['--port', new URL(app.server.origin).port])
  await page.goto(again.url)
  await page.getByText('Reconnecting').waitFor({ state: 'detached' })
  await app.cli.run(['add', sampleRepo(join(app.cli.home, 'later')).dir])
  await page.getByRole('rowheader', { name: 'later' }).waitFor()
  expect(page.url()).not.toContain(again.token)
})
