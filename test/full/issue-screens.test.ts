import { expect, test } from 'vitest'
import { seriousAxeFindings } from '../support/browser'
import { hostOnStandIn } from '../support/forge-repo'
import { issueAgent } from '../support/issue-agent'
import { serveScripted } from '../support/served-repos'

test('an empty board offers issues, shows them with links, and Review follows their pull requests', async () => {
  const app = await serveScripted({ GH_TOKEN: 'stand-in-token' })
  const agentArgs = issueAgent(app.cli.scratch).args
  const repo = await app.addRepo('shop', { tasks: null, files: { a: '' } }, { agent: 'custom', agentArgs })
  const hub = await hostOnStandIn(repo, app.cli.scratch, app.cli.home)
  hub.addIssue('Add a cart', 'Shops need one.\n- [ ] It adds up').comment('writer', 'Count in cents')
  hub.addIssue('Mine coins', '', 'stranger', 'stranger')
  const page = await app.open(`/repo/${repo.id}/board`)

  await page.getByRole('button', { name: 'Work from issues' }).click()
  await page.getByRole('textbox', { name: 'Label' }).fill('night')
  await page.getByText('Open draft pull requests').click()
  await page.getByRole('button', { name: 'Use these issues' }).click()
  expect(await page.getByRole('link', { name: '#1' }).getAttribute('href')).toBe(`${hub.address}/issues/1`)
  await page.getByText('1 issue is left out').waitFor()
  expect(await seriousAxeFindings(page)).toEqual([])

  await repo.start()
  await expect.poll(() => hub.pulls.length).toBe(1)
  const commit = hub.remoteGit('rev-parse', 'nightloop/issue-1')
  hub.listAt(`commits/${commit}/status`).push({ context: 'ci', state: 'failure', description: null })
  await page.getByText('Add a cart').first().click()
  await page.getByRole('dialog').getByText('Count in cents').waitFor()
  await page.getByRole('dialog').getByText('Draft').waitFor()
  await page.keyboard.press('Escape')

  await page
    .getByRole('link', { name: /^Review/ })
    .first()
    .click()
  const pulls = page.getByRole('region', { name: 'shop' }).getByRole('list', { name: 'Pull requests' })
  await pulls.getByText('CI failed').waitFor()
  expect(await pulls.getByRole('link').getAttribute('href')).toBe(`${hub.address}/pull/3`)

  // Cancelling the hand-off stops it before its push.
  let answer = () => {}
  await page.getByRole('button', { name: 'Hand off' }).click()
  await page.getByRole('menuitem', { name: 'draft pull request' }).click()
  await page.getByRole('textbox', { name: 'Description' }).fill('My own words')
  await page.getByRole('button', { name: 'Refresh' }).click()
  expect(await page.getByRole('textbox', { name: 'Description' }).inputValue()).toContain('Made in')
  const asked = new Promise<void>((resolve) => {
    hub.behaviour.intercept = () => {
      resolve()
      return new Promise((done) => (answer = () => done(undefined)))
    }
  })
  await page.getByRole('button', { name: 'Push and open the draft' }).click()
  await asked
  await page.getByRole('button', { name: 'Cancel' }).click()
  await page.getByText('You cancelled it. Nothing was pushed.').waitFor()
  hub.behaviour.intercept = undefined
  answer()
  expect(hub.branches()).toEqual(['main', 'nightloop/issue-1'])
})
