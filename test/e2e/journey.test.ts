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
  await reopened.getByText('exports.transport').first().waitFor()
})
