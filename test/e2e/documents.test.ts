import { expect, test } from 'vitest'
import { openBoard } from '../support/board'
import { seriousAxeFindings } from '../support/browser'
import { ANSWERS } from '../support/drafts'

const PRD = '.agent/prd/PRD.md'
const LOG = '.agent/logs/LOG.md'

test('a PRD is edited during a run: changes merge, a conflict is settled, and nothing is lost', async () => {
  const rewrites = async (agent) => {
    const edit = (from, to) => agent.write('.agent/prd/PRD.md', agent.read('.agent/prd/PRD.md').replace(from, to))
    await agent.meet('first')
    edit('Sells tea.', 'Sells tea and cups.')
    await agent.meet('second')
    edit('Pay by card.', 'Pay by invoice.')
    await agent.meet('third')
    edit(/Pay by card.*\r\n/, '')
    agent.finish()
  }
  const log = '# Log\n\n## 2020-01-01 Cart\n\nTotals are in cents.\n'
  const files = { [LOG]: log, [PRD]: '\uFEFF# Shop\r\n\r\nSells tea.\r\n\r\n## Payment\r\n\r\nPay by card.' }
  const { page, repo, button, field, start } = await openBoard({ files, steps: [rewrites] })
  await start({ maxIterations: 1 })
  await repo.reached('first')
  await page.getByRole('link', { name: 'PRD and prompts' }).click()
  await page.getByRole('navigation', { name: 'Outline' }).getByRole('button', { name: 'Payment' }).click()
  await page.keyboard.press('Control+End')
  await page.keyboard.type(' Or ')
  await button('Bold').click()
  await page.keyboard.type('cash')
  const preview = page.getByRole('region', { name: 'Preview' })
  await preview.locator('strong', { hasText: 'cash' }).waitFor()

  repo.release('first')
  await preview.getByText('Sells tea and cups.').waitFor()
  repo.release('second')
  await button('Choose what to keep').waitFor()
  await page.reload()
  await field('PRD').getByText('cash').waitFor()
  expect(await button('Save').isDisabled()).toBe(true)
  expect(await seriousAxeFindings(page)).toEqual([])
  await button('Choose what to keep').click()
  await page.getByRole('dialog').getByText('Pay by invoice.').waitFor()
  expect(await seriousAxeFindings(page)).toEqual([])
  await button('Merge').click()
  await button('Save').click()
  await page.getByText('Saved', { exact: true }).waitFor()
  const saved =
    '\uFEFF# Shop\r\n\r\nSells tea and cups.\r\n\r\n## Payment\r\n\r\nPay by card. Or **cash**\r\nPay by invoice.'
  expect(repo.read(PRD)).toBe(saved)
  repo.release('third')
  await button('Stop').waitFor({ state: 'detached' })
  expect(repo.read(PRD)).toContain('Pay by card. Or **cash**\r\n')
  await page.getByRole('link', { name: /^Inbox ?1/ }).waitFor()

  await page.getByRole('link', { name: 'Steering' }).click()
  await button('Create it').click()
  await field('Steering').fill('Use the blue logo')
  await page.keyboard.press('Control+s')
  await expect.poll(() => repo.read('.agent/STEERING.md')).toBe('Use the blue logo')
  await page.getByRole('link', { name: 'Next iteration' }).click()
  await page.getByRole('radio', { name: 'Refactor' }).click()
  const sent = () => page.getByRole('region', { name: 'The prompt that is sent' }).textContent()
  await expect.poll(sent).toMatch(/# Refactor[^]*Use the blue logo/)
  expect(await seriousAxeFindings(page)).toEqual([])

  await page.getByRole('link', { name: 'Progress log' }).click()
  const entries = () => page.getByRole('listitem').getByRole('heading', { level: 3 }).allTextContents()
  await expect.poll(entries).toEqual(['Cart'])
  repo.write({ [LOG]: `${log}\n## 2020-01-02 Payment\n\nKept <img src=x> out of \`pay.js\`.\n` })
  await expect.poll(entries).toEqual(['Payment', 'Cart'])
  await page.locator('code', { hasText: 'pay.js' }).waitFor()
  expect(await page.locator('main img').count()).toBe(0)
  expect(await seriousAxeFindings(page)).toEqual([])
  await field('Filter the log').fill('cents')
  await expect.poll(entries).toEqual(['Cart'])
})

test('an idea becomes a plan: questions, a review that outlives a reload, and only then files', async () => {
  const steps = [
    (agent) => agent.meet('cancelled'),
    (agent) => agent.say(agent.read('questions.json')),
    (agent) => agent.say(agent.read('draft.json')),
  ]
  const { page, repo, button, field, card } = await openBoard({ tasks: null, files: ANSWERS, steps })
  await page.getByRole('link', { name: 'Draft it with an agent' }).click()
  await field('What should be built?').fill('Export orders')
  const notes = { name: 'notes.md', mimeType: 'text/markdown', buffer: Buffer.from('For the accountant') }
  await page.locator('input[type=file]').setInputFiles(notes)
  await expect.poll(() => field('What should be built?').inputValue()).toContain('accountant')
  expect(await seriousAxeFindings(page)).toEqual([])
  await button('Draft the plan').click()
  await repo.reached('cancelled')
  await button('Cancel').click()

  await button('Draft the plan').click()
  await button('Every field').click()
  expect(await seriousAxeFindings(page)).toEqual([])
  await button('Draft with these answers').click()
  await button('Remove task 3').click()
  await button('Edit task 2').click()
  await field('Title').fill('Serve orders.csv')
  expect(await seriousAxeFindings(page)).toEqual([])
  expect(repo.prompts()[2]).toMatch(/For the accountant[^]*Every field/)

  await page.reload()
  await page.getByRole('heading', { name: 'Serve orders.csv' }).waitFor()
  await button('Write the plan…').click()
  await button(/Format/).click()
  await page.getByRole('option', { name: /^prd\.json/ }).click()
  await page.getByText('tasks/prd.md').waitFor()
  expect(repo.status()).toEqual([])
  await button('Write 2 tasks').click()
  await card('Serve orders.csv').waitFor()
  const stories = JSON.parse(repo.read('prd.json')!).userStories
  expect(stories.map(({ title }) => title)).toEqual(['Write orders as CSV', 'Serve orders.csv'])
  expect(repo.read('tasks/prd.md')).toContain('# Order export')
})
