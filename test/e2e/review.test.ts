import { readFileSync } from 'node:fs'
import type { Page } from 'playwright-core'
import { expect, onTestFinished, test } from 'vitest'
import { openPage, seriousAxeFindings } from '../support/browser'
import { createCli } from '../support/cli'
import { playNight } from '../support/night'
import { serveScripted } from '../support/served-repos'
import { needsLinux } from '../support/needs'

async function tabTo(page: Page, name: string) {
  const focused = page.getByRole('button', { name, exact: true }).and(page.locator(':focus'))
  for (let presses = 0; presses < 80 && (await focused.count()) === 0; presses++) await page.keyboard.press('Tab')
  expect(await focused.count(), `Tab reaches ${name}`).toBe(1)
}

test.runIf(needsLinux())(
  'a night of six repositories is reviewed by keyboard alone',
  { timeout: 400_000 },
  async () => {
    const cli = createCli()
    onTestFinished(() => cli.dispose())
    const { url, client, repos } = await playNight(cli)
    const report = () => client.call('review.report', {})
    const { items } = await report()
    const page = await openPage(url)
    const shown = (index: number) =>
      page
        .getByRole('heading', { name: new RegExp(`^${items[index]!.repoName} #${items[index]!.iteration} `) })
        .waitFor()

    await page.getByRole('heading', { name: 'Tonight' }).waitFor()
    await page.keyboard.type('gr')
    const card = (name: string) => page.getByRole('region', { name, exact: true })
    expect(await card('api').textContent()).toContain('Drop the column now, or after the release?')
    expect(await card('billing').textContent()).toContain('1 rejected')
    expect(await card('tools').textContent()).toContain(`${repos.tools!.subjects().length - 1} commits`)
    expect(await seriousAxeFindings(page)).toEqual([])

    await page.keyboard.press('j')
    await shown(0)
    await page.keyboard.press('a')
    await shown(1)
    await page.keyboard.press('u')
    await shown(0)
    await expect.poll(async () => (await report()).items.length).toBe(items.length)
    await page.keyboard.press('j')
    await shown(1)
    await expect
      .poll(async () => (await report()).place)
      .toEqual({ repoId: items[1]!.repoId, iteration: items[1]!.iteration })

    await page.keyboard.type('gt')
    await page.getByRole('heading', { name: 'Tonight' }).waitFor()
    await page.reload()
    await page.getByRole('heading', { name: 'Tonight' }).waitFor()
    await page.keyboard.type('gr')
    await page.getByRole('button', { name: `Resume at ${items[1]!.repoName} #${items[1]!.iteration}` }).waitFor()
    await page.keyboard.press('j')
    for (const index of [...items.keys()].slice(1).concat(0)) {
      await shown(index)
      await page.keyboard.press('a')
    }
    await page.getByText('Everything is reviewed').waitFor()
    await expect.poll(async () => (await report()).items).toEqual([])
  },
)

test('a rejection with a note and a line comment reverts the work, and the task is redone with both', async () => {
  const app = await serveScripted()
  const repo = await app.addRepo('shop', { tasks: 1 })
  await repo.start()
  await expect.poll(repo.ticked).toEqual(['TASK-1'])
  const page = await app.open('/review')
  await page.getByRole('region', { name: 'shop' }).getByText('Complete', { exact: true }).waitFor()
  await page.keyboard.press('j')
  await page.getByText('exports.done = 1').waitFor()
  await tabTo(page, 'Comment on line 1')
  await page.keyboard.press('Enter')
  expect(await page.evaluate('document.activeElement.tagName')).toBe('TEXTAREA')
  await page.keyboard.type('Export a function')
  await page.keyboard.press('Escape')
  expect(await seriousAxeFindings(page)).toEqual([])

  const kept = repo.read('src/TASK-1.js')!
  repo.write({ 'src/TASK-1.js': 'exports.done = "mine"\n' })
  const mine = repo.commit('Tweak the export')
  await page.keyboard.press('x')
  const dialog = page.getByRole('dialog', { name: 'Reject #1' })
  await dialog.getByText('Tweak the export').waitFor()
  await dialog.locator('textarea:focus').waitFor()
  await page.keyboard.type('Use März, not 3')
  await page.keyboard.press('Control+Enter')
  expect(await dialog.getByRole('alert').textContent()).toContain('src/TASK-1.js')
  expect(repo.git('rev-parse', 'HEAD')).toBe(mine)
  expect(await seriousAxeFindings(page)).toEqual([])

  repo.write({ 'src/TASK-1.js': kept })
  repo.commit('Take the tweak back')
  await page.keyboard.press('Control+Enter')
  await page.getByText('Everything is reviewed').waitFor()
  expect(repo.read('src/TASK-1.js')).toBeNull()
  expect(repo.ticked()).toEqual([])
  await expect.poll(() => page.locator('main [data-tone=verified]').count()).toBe(0)
  await page.getByRole('navigation', { name: 'Main' }).getByRole('link', { name: 'shop Idle' }).waitFor()

  await repo.start()
  await page.getByRole('navigation', { name: 'To review' }).getByText('shop #2 · Verified').waitFor()
  expect(repo.prompts()[1]).toContain('Use März, not 3')
  expect(repo.prompts()[1]).toMatch(/src\/TASK-1\.js.*Export a function/s)

  const saved = async (save: Promise<void>) => {
    const [download] = await Promise.all([page.waitForEvent('download'), save])
    return readFileSync(await download.path(), 'utf8')
  }
  await page.getByRole('button', { name: 'Share the report' }).click()
  expect(await saved(page.getByRole('menuitem', { name: 'Save as Markdown' }).click())).toContain('shop')
  await page.getByRole('radio', { name: 'Trends' }).click()
  await page.getByRole('img', { name: 'Cost per iteration: median $0.25' }).waitFor()
  expect(await seriousAxeFindings(page)).toEqual([])
  const metrics = await saved(page.getByRole('button', { name: 'Export as JSON Lines' }).click())
  expect(
    metrics
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line).review),
  ).toEqual(['rejected', null])
})
