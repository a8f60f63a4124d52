import { renameSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import type { Page } from 'playwright-core'
import { expect, test } from 'vitest'
import { formatClock, HOUR_MS } from '@shared/format'
import { seriousAxeFindings } from '../support/browser'
import { sampleRepo } from '../support/sample-repo'
import { serveScripted } from '../support/served-repos'
import { shellAgent } from '../support/shell-agent'

const inShell = (questions?: Record<string, string>) => ({ agent: 'custom' as const, ...shellAgent(questions) })

function controlsOf(page: Page) {
  return {
    press: (name: string | RegExp) => page.getByRole('button', { name, exact: true }).first().click(),
    go: (route: string) => page.evaluate(`location.hash = ${JSON.stringify(route)}`),
    see: (text: string | RegExp) => page.getByText(text).first().waitFor(),
    undo: (said: RegExp) =>
      page.getByRole('alertdialog').filter({ hasText: said }).getByRole('button', { name: 'Undo' }).click(),
  }
}

test('a question survives all but its answer, and the app undoes, locates and says what it did', async () => {
  const app = await serveScripted()
  const repo = await app.addRepo(
    'shop',
    { tasks: 2 },
    { ...inShell({ 'TASK-1': 'DECIDE:Red or blue?' }), maxIterations: 1 },
  )
  const status = async () => (await app.client.call('overview.get', {})).repos[0]!
  await repo.start()
  const page = await app.open('/')
  const { press, go, see, undo } = controlsOf(page)
  const answer = page.getByRole('textbox', { name: 'Answer' })
  await answer.fill('Granted: red')
  await page.getByRole('link', { name: /^Iteration 1, Needs a decision/ }).waitFor()

  await press('Dismiss')
  await undo(/TASK-1 stays open/)
  await press('Skip task')
  await undo(/TASK-1 is on hold/)
  await press('Start all')
  await see('2 open tasks (1 waiting for you)')
  await page.getByLabel('Budget for the night').fill('$5')
  await page.getByLabel('Nothing new after').fill(formatClock(Date.now() - HOUR_MS / 60))
  await see('The budget cannot count shop')
  await page.getByText('Start without a sandbox').click()
  await page.getByLabel('Nothing new after').fill('')
  await page.getByLabel('Budget for the night').fill('')
  await page.getByRole('dialog').getByRole('button', { name: 'Start', exact: true }).click()
  await expect.poll(status).toMatchObject({ run: null, done: 1 })
  expect(await answer.inputValue()).toBe('Granted: red')

  // Remove and Undo, with the folder gone; then Locate.
  await go(`/repo/${repo.id}/board`)
  const moved = `${repo.dir}-2`
  renameSync(repo.dir, moved)
  await press('More actions')
  await page.getByRole('menuitem', { name: 'Remove from Nightloop' }).click()
  await undo(/off the list/)
  await answer.waitFor()
  await go(`/repo/${repo.id}/board`)
  await press(/^Locate/)
  const locate = async (path: string) => {
    await page.getByRole('dialog').locator('input').first().fill(path)
    await page.keyboard.press('Control+Enter')
  }
  await locate(sampleRepo(join(app.cli.scratch, 'stranger'), { tasks: 1 }).dir)
  await see(/looks like another repository/)
  await locate(moved)
  await page.getByRole('dialog').waitFor({ state: 'detached' })

  // The user's own cap stops the resume, and one click extends it.
  await app.client.call('runs.steer', {
    repoId: repo.id,
    text: 'Use tabs in every file that you touch, also in the tests',
  })
  await answer.press('Enter')
  await see('Reached the iteration cap')
  await see('1 steering note waits for the next run')
  await press('Withdraw')
  await page.getByRole('main').getByRole('button', { name: 'Allow 2 more iterations' }).click()
  await expect.poll(status).toMatchObject({ run: null, verified: 2, steering: [] })

  // A sandbox that is switched off here is not yet a consent to scheduled runs.
  const schedule = {
    days: [0, 1, 2, 3, 4, 5, 6],
    from: formatClock(Date.now() + 5 * HOUR_MS),
    to: formatClock(Date.now() + 6 * HOUR_MS),
  }
  await app.client.call('settings.set', { repoId: repo.id, settings: { sandbox: 'builtin', schedule } })
  await go(`/repo/${repo.id}/settings?section=sandbox`)
  await press(/What confines the agent/)
  await page.getByRole('option', { name: /^No sandbox/ }).click()
  await go(`/repo/${repo.id}/board`)
  await see('Its schedule will not start it yet')
  expect(await seriousAxeFindings(page)).toEqual([])
  await press('Allow it without a sandbox')
  await expect.poll(async () => (await status()).unconfirmed).toBeUndefined()

  // The served app takes no POST, so it serves as a webhook that refuses.
  await app.client.call('settings.setGlobal', {
    settings: { webhooks: [{ kind: 'json', url: `${app.server.origin}/hook` }] },
  })
  await go('/settings?section=notifications')
  await press('Send a test notification')
  await page
    .getByRole('status')
    .getByText(/^Not delivered\./)
    .waitFor()
  await page.getByText(/^Not delivered at/).scrollIntoViewIfNeeded()
})

test('the counts on every screen agree with the plan after each step of a random night', async () => {
  const app = await serveScripted()
  const { client } = app
  const total = 6
  const { id: repoId } = await app.addRepo('shop', { tasks: total }, { ...inShell(), maxIterations: 1 })
  const page = await app.open('/')
  const { go } = controlsOf(page)
  const overview = () => client.call('overview.get', {})
  const waiting = async () => (await client.call('review.report', {})).items
  const expected = { verified: 0, rejected: 0, unreviewed: 0 }
  let hasWorktree = false

  async function work(worktree: boolean) {
    await client.call('runs.start', { repoId, overrides: { worktree } })
    await expect.poll(async () => (await overview()).repos.some(({ run }) => run)).toBe(false)
    expected.verified++
    expected.unreviewed++
  }
  const steps = {
    work: () => work(hasWorktree),
    async worktree() {
      if (!hasWorktree) return work((hasWorktree = true))
      const worktree = { repoId: (await overview()).repos[1]!.id }
      await client.call('worktrees.merge', worktree)
      await client.call('worktrees.remove', worktree)
      hasWorktree = false
    },
    async accept() {
      const items = (await waiting()).slice(0, 1)
      await client.call('review.accept', { items })
      expected.unreviewed -= items.length
    },
    async reject() {
      const item = (await waiting()).sort((a, b) => b.iteration - a.iteration)[0]
      if (!item || hasWorktree) return
      await client.call('review.reject', { repoId: item.repoId, iteration: item.iteration, note: 'Not like that' })
      expected.rejected++
      expected.verified--
      expected.unreviewed--
    },
  }
  const night = ['work', 'work', 'worktree', 'worktree', 'accept', 'reject'] as const
  const [shuffled] = fc.sample(fc.shuffledSubarray([...night], { minLength: night.length }), { seed: 15, numRuns: 1 })
  const text = (name: RegExp) => page.getByRole('link', { name }).first().textContent()

  for (const step of ['work', ...shuffled!, 'reject'] as const) {
    await steps[step]()
    const { verified, rejected, unreviewed } = expected
    await go('/')
    await expect.poll(() => text(/^Tasks verified/), { message: step }).toContain(`${verified} of ${total}`)
    await expect.poll(() => text(/^Rejected/), { message: step }).toMatch(new RegExp(`^Rejected${rejected} `))
    await expect.poll(() => text(/^Review/), { message: step }).toBe(`Review${unreviewed || ''}`)
    await go('/review')
    await expect
      .poll(
        () =>
          page
            .getByRole('navigation', { name: 'To review' })
            .getByText(/#\d+ · /)
            .count(),
        { message: step },
      )
      .toBe(unreviewed)
    await expect
      .poll(() => page.locator('dl > div', { hasText: 'Rejected' }).textContent(), { message: step })
      .toBe(`Rejected${rejected}`)
  }
  expect(expected.rejected).toBeGreaterThan(0)
})

test('two saves of the PRD that an agent writes over both come back, and the page and the Inbox say so', async () => {
  const PRD = '.agent/prd/PRD.md'
  const app = await serveScripted()
  const overwrites = async (agent) => {
    const old = agent.read('.agent/prd/PRD.md')
    await agent.meet('read')
    agent.write('.agent/prd/PRD.md', old.replace('Sells tea.', 'Sells tea and cups.'))
    await agent.meet('written')
    agent.finish()
  }
  const repo = await app.addRepo('shop', {
    tasks: 1,
    files: { [PRD]: '# Shop\n\nSells tea.\n\n## Payment\n' },
    steps: [overwrites],
  })
  await repo.start()
  await repo.reached('read')
  const page = await app.open(`/repo/${repo.id}/documents`)
  const { press, see, go } = controlsOf(page)
  await page.getByRole('navigation', { name: 'Outline' }).getByRole('button', { name: 'Payment' }).click()
  for (const line of ['By card.', 'In cash.']) {
    await page.getByRole('textbox', { name: 'PRD', exact: true }).press('Control+End')
    await page.keyboard.type(`\n${line}`)
    await press('Save')
    await page.getByText('Saved', { exact: true }).waitFor()
  }
  repo.release('read')
  await see('The agent has written over your changes')
  repo.release('written')
  await page.getByText(/written over/).waitFor({ state: 'detached' })
  await expect.poll(() => repo.read(PRD)).toMatch(/tea and cups[^]*By card\.\nIn cash\./)
  await go('/inbox')
  await see(/They have been put back/)
})
