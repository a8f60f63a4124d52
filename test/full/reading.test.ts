import { expect, test } from 'vitest'
import { seriousAxeFindings } from '../support/browser'
import { serveScripted } from '../support/served-repos'

const PHONE = { viewport: { width: 390, height: 800 }, hasTouch: true, isMobile: true }

test('a search opens at its match, also in a removed worktree, and a phone shows every screen in one column', async () => {
  const app = await serveScripted()
  const repo = await app.addRepo('shop', {
    files: { '.agent/prd/PRD.md': '# Shop\n\nSells tea.\n' },
    steps: [
      (agent) => {
        agent.say(`${'the build is slow\n'.repeat(60)}Ran the zebra migration on a résumé.\n${'and on\n'.repeat(60)}`)
        agent.finish()
      },
    ],
  })
  const { repoId } = await app.client.call('runs.start', {
    repoId: repo.id,
    overrides: { worktree: true, maxIterations: 1 },
  })
  await expect
    .poll(async () => (await app.client.call('overview.get', {})).repos.find(({ id }) => id === repoId)?.lastEnding)
    .toBeTruthy()
  await app.client.call('worktrees.remove', { repoId })

  const page = await app.open('/', PHONE)
  const go = (route: string) => page.evaluate(`location.hash = ${JSON.stringify(route)}`)
  for (const [search, mark] of [
    ['"the zebra migration"', 'the zebra migration'],
    ['the zebra migr', 'the zebra migration'],
    ['resume', 'résumé'],
  ] as const) {
    await go(`/search?q=${encodeURIComponent(search)}`)
    await page
      .getByRole('link', { name: /^Transcript/ })
      .first()
      .click()
    const marked = page.getByRole('list', { name: 'Conversation' }).locator('mark', { hasText: mark })
    await expect.poll(async () => Math.abs((await marked.boundingBox())!.y - 500)).toBeLessThan(250)
  }

  const at = (rest: string) => `/repo/${repo.id}/${rest}`
  const screens = [
    ['/', page.getByRole('link', { name: 'Add repository' })],
    ['/review', page.getByRole('navigation', { name: 'To review' })],
    [`/review?repo=${repoId}&iteration=1`, page.getByRole('region', { name: 'Verdict' })],
    ['/review?view=trends', page.getByRole('table').first()],
    [at('history'), page.getByRole('navigation', { name: 'Iterations' })],
    [at('history/1'), page.getByRole('region', { name: 'Verdict' })],
    [at('board'), page.getByRole('grid', { name: 'Up next' })],
    [at('documents'), page.getByRole('textbox', { name: 'PRD' })],
    [at('documents?view=draft'), page.getByRole('textbox', { name: 'What should be built?' })],
    [at('live'), page.getByRole('textbox', { name: 'Find in the output' })],
    [at('settings?section=checks'), page.getByRole('textbox', { name: 'Protected paths' })],
  ] as const
  for (const [route, content] of screens) {
    await go(route)
    await expect.poll(async () => (await content.boundingBox())?.width, { message: route }).toBeGreaterThan(300)
    const { x, width } = (await content.boundingBox())!
    expect(x + width, route).toBeLessThanOrEqual(390)
    expect(await page.evaluate('document.documentElement.scrollWidth'), route).toBe(390)
  }
  await go(at('history/1'))
  await page.getByRole('link', { name: 'All iterations' }).click()
  await page.getByRole('navigation', { name: 'Iterations' }).waitFor()
  expect(await seriousAxeFindings(page)).toEqual([])
})
