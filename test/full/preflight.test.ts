import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { seriousAxeFindings } from '../support/browser'
import { serveScripted } from '../support/served-repos'

test("a finding's button saves its fix, and the check then passes", async () => {
  const app = await serveScripted()
  const common = join(app.cli.home, 'common')
  mkdirSync(common)
  writeFileSync(join(common, 'prices.csv'), '')
  const { id: repoId } = await app.addRepo('shop', {}, { sandbox: 'builtin', checks: ['cat ../common/prices.csv'] })
  const page = await app.open()
  await page.getByRole('heading', { name: 'Tonight' }).waitFor()
  await page.keyboard.press('Control+k')
  await page.getByRole('combobox', { name: 'Command' }).pressSequentially('Preflight all')
  await page.getByRole('option', { name: 'Preflight all', exact: true }).click()

  const fix = page.getByRole('button', { name: 'Allow reading common' })
  await fix.waitFor()
  expect(await seriousAxeFindings(page)).toEqual([])
  await fix.click()
  await page.getByText(/prices\.csv passes in/).waitFor()
  expect((await app.client.call('settings.get', { repoId })).settings.allowRead).toEqual([common])
})
