import { expect, test } from 'vitest'
import { openBoard } from '../support/board'
import { seriousAxeFindings } from '../support/browser'

const story = (title, n) => ({
  id: `US-${n + 1}`,
  title,
  acceptanceCriteria: [`${title} works`],
  priority: n + 1,
  passes: false,
  dependsOn: [],
  mine: n,
})
const prd = (titles) => `${JSON.stringify({ userStories: titles.map(story) }, null, '\t')}\n`
const storiesOf = (repo) => JSON.parse(repo.read('prd.json')).userStories

/** Waits until the file and Up next both hold these titles in this order. */
async function expectUpNext({ repo, column }, titles) {
  const shown = () =>
    column('Up next')
      .locator('[data-task]')
      .evaluateAll((rows) => rows.map((row) => row.ariaLabel))
  await expect.poll(shown).toEqual(titles)
  expect(storiesOf(repo).flatMap(({ title, passes }) => (passes ? [] : title))).toEqual(titles)
}

test('a plan is reordered, ticked, pruned and put back by keyboard alone', async () => {
  const original = prd(['Cart', 'Pay', 'Ship'])
  const board = await openBoard({ tasks: null, files: { 'prd.json': original } })
  const { page, card, repo } = board
  await card('Cart').focus()
  expect(await seriousAxeFindings(page)).toEqual([])
  await page.keyboard.press('Alt+ArrowDown')
  await expectUpNext(board, ['Pay', 'Cart', 'Ship'])
  await page.keyboard.press('h')
  await card('Cart').getByText('Held').waitFor()
  await page.keyboard.press('x')
  await card('Cart', 'Done').getByText('Unverified').waitFor()

  await card('Pay').focus()
  await page.keyboard.press('Space')
  await page.keyboard.press('Shift+ArrowDown')
  await page.getByText('2 selected').waitFor()
  await page.keyboard.press('Delete')
  await page.getByText('Deleted 2 tasks').waitFor()
  await expectUpNext(board, [])

  for (const titles of [
    ['Pay', 'Ship'],
    ['Pay', 'Cart', 'Ship'],
    ['Cart', 'Pay', 'Ship'],
  ]) {
    await page.keyboard.press('ControlOrMeta+z')
    await expectUpNext(board, titles)
  }
  expect(repo.read('prd.json')).toBe(original)
})

test('tasks are pasted, edited, linked, split, dragged and reset', async () => {
  const board = await openBoard({ tasks: null, files: { 'prd.json': prd(['Cart']) } })
  const { page, card, column, button, field, repo } = board
  await field('Add a task').evaluate((input) => {
    const clipboardData = new DataTransfer()
    clipboardData.setData('text', '- <b>Pay</b>\n  - by card\n- Ship')
    input.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true }))
  })
  await button('Add 2 tasks').click()
  await expectUpNext(board, ['Cart', '<b>Pay</b>', 'Ship'])

  await card('Ship').getByText('Nothing checkable').click()
  await button('Add a criterion').click()
  await page.keyboard.type('packed\nposted')
  await page.getByRole('combobox', { name: 'Add a dependency' }).fill('car')
  await page.getByRole('option', { name: /Cart/ }).click()
  await button('Remove dependency US-1').waitFor()
  await page.reload()
  await field('Criteria 2').waitFor()
  expect(await seriousAxeFindings(page)).toEqual([])
  await button('Save').click()
  await card('Ship').getByText('After US-1').waitFor()
  expect(storiesOf(repo)[2]).toEqual({
    ...story('Ship', 2),
    acceptanceCriteria: ['packed', 'posted'],
    dependsOn: ['US-1'],
    mine: undefined,
  })

  await card('Ship').press('p')
  await button('Split into 2 tasks').click()
  await expectUpNext(board, ['Cart', '<b>Pay</b>', 'Ship', 'Ship, part 2'])
  await card('Ship').dragTo(card('Cart'), { targetPosition: { x: 60, y: 6 } })
  await expectUpNext(board, ['Ship', 'Cart', '<b>Pay</b>', 'Ship, part 2'])
  await card('Cart').dragTo(column('Done'))
  await expectUpNext(board, ['Ship', '<b>Pay</b>', 'Ship, part 2'])
  await button('More about the plan').click()
  await page.getByRole('menuitem', { name: 'Reset all progress…' }).click()
  await button('Reopen 1 task').click()
  await card('Cart').waitFor()

  await page.getByRole('radio', { name: 'Graph' }).click()
  await expect.poll(() => page.getByRole('region', { name: 'Dependency graph' }).getByRole('link').count()).toBe(3)
})

test("during a run, an edit and the agent's writes both survive, and a clash is shown", async () => {
  const step = async (agent) => {
    await agent.meet('started')
    const whole = agent.read('.agent/tasks.json')
    agent.write('.agent/tasks.json', whole.slice(0, 60))
    await agent.meet('half')
    agent.write('.agent/tasks.json', whole.replace('Part 2', 'Their title'))
    await agent.meet('renamed')
    agent.finish()
  }
  const { page, card, button, field, repo, start, client, repoId } = await openBoard({ tasks: 2, steps: [step] })
  await start({ maxIterations: 1 })
  await card('Part 1', 'Running').waitFor()
  await repo.reached('started')
  repo.release('started')
  await page
    .getByRole('alert')
    .getByText(/tasks\.json:\d+: not valid JSON/)
    .waitFor()

  await card('Part 2').click()
  await field('Title').fill('My title')
  await field('Description').fill('My description')
  await button('Save').click()
  await page
    .getByRole('dialog')
    .getByText(/not valid JSON/)
    .waitFor()
  repo.release('half')
  await page.getByRole('dialog').getByRole('alert').getByText('Their title').waitFor()
  expect(await button('Save').isDisabled()).toBe(true)
  await button('Keep mine').click()
  await page.getByText('Allow changes to tests').click()
  await button('Save').click()
  await card('My title').waitFor()

  repo.release('renamed')
  await card('Part 1', 'Done').getByText('Verified', { exact: true }).waitFor()
  expect(JSON.parse(repo.read('.agent/tasks/TASK-2.json'))).toMatchObject({
    title: 'My title',
    description: 'My description',
  })
  const { records } = await new Promise((resolve) => client.subscribe('board', { repoId }, resolve))
  expect(records['TASK-2'].allowTestChanges).toBe(true)
})

test('a repository starts a plan, chooses between two, takes its limits and shows old transcripts', async () => {
  const files = {
    '.ralphrc': 'MAX_CALLS_PER_HOUR=40\n',
    '.agent/history/ITERATION-20260102-030405-1.txt': 'from the script',
  }
  const { page, card, button, repo, client, repoId } = await openBoard({ tasks: null, files })
  await button(/^\.agent folder/).click()
  await card('Make the project easy to run and test').waitFor()
  await button('More about the plan').click()
  await page.getByRole('menuitem', { name: 'Transcripts from ralph.sh' }).click()
  await page.getByRole('region', { name: 'Transcript' }).getByText('from the script').waitFor()
  await page.keyboard.press('Escape')

  repo.write({ 'fix_plan.md': '- [ ] From the checklist\n' })
  await button('fix_plan.md').click()
  await card('From the checklist').waitFor()
  await button('Use these limits').click()
  await expect
    .poll(async () => (await client.call('settings.get', { repoId })).settings)
    .toMatchObject({ plan: 'fix_plan.md', maxCallsPerHour: 40 })
})

test('of 2,000 tasks only those in view are drawn, and the last is within reach', async () => {
  const titles = Array.from({ length: 2000 }, (_, n) => `Story ${n + 1}`)
  const { page, card, column, field, repo } = await openBoard({ tasks: null, files: { 'prd.json': prd(titles) } })
  await card('Story 1').press('End')
  await card('Story 2000').press('u')
  await expect.poll(() => storiesOf(repo)[0]).toMatchObject({ title: 'Story 2000', priority: 1 })
  expect(await column('Up next').getByRole('row').count()).toBeLessThan(60)
  await field('Filter tasks').fill('story 1234')
  await page.getByRole('heading', { name: 'Up next 1', exact: true }).waitFor()
})
