import { expect, test } from 'vitest'
import { seriousAxeFindings } from '../support/browser'
import { serveScripted } from '../support/served-repos'

const PHONE = { viewport: { width: 390, height: 800 } }
/** Loaded into the engine: at SIGUSR2 its clock jumps ahead, which is all that a process sees of sleep. */
const SLEEP_ON_SIGNAL = `--import=data:text/javascript,${encodeURIComponent(
  'process.on("SIGUSR2", () => { const { now } = Date; Date.now = () => now() + 120_000 })',
)}`

test('on a phone, an answer survives a reload, reaches the agent and resumes the loop', async () => {
  const app = await serveScripted()
  const repo = await app.addRepo('注文', {
    tasks: 1,
    steps: [
      (agent) => agent.say('<promise>DECIDE:Keep <img src=x> in `legacy_email`?</promise>'),
      (agent) => agent.finish(),
    ],
  })
  await repo.start()
  const page = await app.open('/inbox', PHONE)
  const question = page.getByRole('region', { name: 'Needs a decision · 注文 · TASK-1' })
  await question.locator('code', { hasText: 'legacy_email' }).waitFor()
  expect(await question.textContent()).toContain('Keep <img src=x> in')
  const inbox = page.getByRole('link', { name: /^Inbox/ })
  const counts = async () => [await page.title(), await inbox.textContent()]
  await expect.poll(counts).toEqual(['(1) Nightloop', 'Inbox1'])
  expect(await seriousAxeFindings(page)).toEqual([])

  await question.getByRole('textbox', { name: 'Answer' }).fill('Keep it until März')
  await page.reload()
  await question.getByRole('textbox', { name: 'Answer' }).press('Enter')
  await page.getByRole('heading', { name: 'Nothing needs you' }).waitFor()
  await expect.poll(counts).toEqual(['Nightloop', 'Inbox'])

  await page.getByRole('link', { name: 'Tonight' }).click()
  await page.getByText('All tasks verified').waitFor()
  expect(repo.prompts()[1]).toContain('Keep it until März')
  expect(
    await page.evaluate('[...document.querySelectorAll("main, main > div")].every((e) => e.scrollWidth <= 390)'),
  ).toBe(true)
})

test('Start all runs only what is ticked, Tonight draws the night and its sleep, and Stop all ends it', async () => {
  const app = await serveScripted({ NODE_OPTIONS: SLEEP_ON_SIGNAL })
  const api = await app.addRepo('api', {
    steps: [
      (agent) => (agent.write('broken', 'totals are wrong'), agent.finish()),
      (agent) => (agent.remove('broken'), agent.finish()),
      (agent) => (agent.say('Halfway through the export'), agent.meet()),
    ],
  })
  const docs = await app.addRepo('docs')
  const page = await app.open('/', { colorScheme: 'dark' })
  await page.getByRole('button', { name: 'Start all' }).click()
  const dialog = page.getByRole('dialog', { name: 'Start the night' })
  await expect.poll(() => dialog.getByText(/^\d+ (warning|problem)s?$/).count()).toBe(2)
  expect(await dialog.getByText(/^There is no sandbox/).count()).toBe(1)
  await dialog.getByLabel('Budget for the night').fill('$40')
  await dialog.getByText('docs', { exact: true }).click()
  await dialog.getByText('Start without a sandbox').click()
  await dialog.getByRole('button', { name: 'Start', exact: true }).click()
  const pid = await api.reached()

  const lane = page.getByRole('group', { name: 'api' })
  await lane.getByRole('link', { name: /^Iteration 3, Running/ }).waitFor()
  expect(await lane.getByRole('link').evaluateAll((blocks) => blocks.map((block) => block.ariaLabel))).toEqual([
    'Iteration 1, Rejected: TASK-1 · Part 1',
    'Iteration 2, Verified: TASK-1 · Part 1',
    'Iteration 3, Running: TASK-2 · Part 2',
  ])
  expect(await page.getByRole('link', { name: 'Tasks verified' }).textContent()).toContain('1 of 4')
  expect(await page.getByRole('link', { name: /^Rejected/ }).textContent()).toContain('1 of 1 attempt made good')
  expect(await page.getByRole('link', { name: 'Reported spend' }).textContent()).toContain('$0.50 of $40.00')

  const sleep = lane.getByRole('img', { name: /^Machine asleep/ })
  expect(await sleep.count()).toBe(0)
  app.server.child.kill('SIGUSR2')
  await sleep.waitFor()
  expect(await seriousAxeFindings(page)).toEqual([])

  await page.getByRole('rowheader').getByRole('link', { name: 'api' }).click()
  await page.getByRole('link', { name: 'Live', exact: true }).click()
  const output = page.getByRole('group', { name: 'Agent output' })
  await output.getByText('Halfway through the export').waitFor()
  await page.getByLabel('Find in the output').fill('halfway')
  await page.getByRole('status').getByText('1 of 1').waitFor()
  await page.getByRole('textbox', { name: 'Steer the next iteration' }).fill('Use semicolons')
  await page.keyboard.press('Enter')
  await output.getByText('For the next iteration: Use semicolons').waitFor()
  await page.getByRole('radio', { name: 'Raw' }).click()
  await output.getByText('parent_tool_use_id').first().waitFor()

  await page.getByRole('link', { name: 'Tonight' }).click()
  await page.getByRole('button', { name: 'Stop all' }).click()
  await page.getByRole('row', { name: 'api' }).getByText('Stopped', { exact: true }).waitFor()
  expect(() => process.kill(pid, 0)).toThrow('ESRCH')
  expect(docs.prompts()).toEqual([])
})

test('a run that may be billed by use starts only after consent', async () => {
  const app = await serveScripted({ ANTHROPIC_API_KEY: 'dummy' })
  const repo = await app.addRepo('shop', { tasks: 1 }, { env: ['ANTHROPIC_API_KEY'] })
  const page = await app.open(`/repo/${repo.id}/board`)
  await page.getByRole('button', { name: 'Start', exact: true }).click()
  const dialog = page.getByRole('dialog')
  await dialog.getByText(/^\d+ (warning|problem)s?$/).waitFor()
  await dialog.getByText('Start without a sandbox').click()
  expect(await dialog.getByRole('button', { name: 'Start', exact: true }).isDisabled()).toBe(true)

  await dialog.getByText('Start even though it may cost money').click()
  await dialog.getByRole('button', { name: 'Start', exact: true }).click()
  await page.getByRole('link', { name: 'Review the work' }).waitFor()
  expect(repo.ticked()).toEqual(['TASK-1'])
})
