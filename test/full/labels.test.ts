import { expect, test } from 'vitest'
import { formatClock, HOUR_MS } from '@shared/format'
import { installAgent } from '../agents/install.mjs'
import { serveScripted } from '../support/served-repos'

test('held and optional tasks are labelled alike in the sidebar, on the board and in Start', async () => {
  const app = await serveScripted()
  const plan = '- [ ] 1. Cart\n- [ ] 2. Tax\n- [ ] 3. Refunds\n- [ ]* 4. Fuzz tests\n- [x] 5. Login\n'
  const repo = await app.addRepo('shop', { tasks: null, files: { '.kiro/specs/shop/tasks.md': plan } })
  await app.client.call('tasks.set', { repoId: repo.id, ids: ['2'], held: true })
  const page = await app.open(`/repo/${repo.id}/board`)
  const open = '3 open tasks (1 held) · 1 optional'

  await page.getByText('1 held, 1 optional').waitFor()
  await page.getByTitle(`1 of 4 required tasks done · ${open}`).waitFor()
  await page
    .getByRole('main')
    .getByRole('button', { name: /^Start/ })
    .click()
  await expect.poll(() => page.getByRole('dialog').textContent()).toContain(open)
})

test('a run shows its own deadline, with its day, and Review follows a mark that is taken back', async () => {
  const app = await serveScripted()
  const repo = await app.addRepo('shop', { tasks: 1, steps: [async (agent) => (await agent.meet(), agent.finish())] })
  const deadline = new Date(Date.now() + 23 * HOUR_MS)
  const until = formatClock(deadline.getTime())
  const day = deadline.getDate() === new Date().getDate() ? '' : ' tomorrow'
  await app.client.call('runs.start', { repoId: repo.id, overrides: { until } })
  const page = await app.open(`/repo/${repo.id}/board`)
  await page.getByText(`nothing new after ${until}${day}`).waitFor()
  repo.release()

  const badge = () =>
    page
      .getByRole('link', { name: /^Review/ })
      .first()
      .textContent()
  await expect.poll(badge).toBe('Review1')
  await page.evaluate(`location.hash = '/repo/${repo.id}/history/1'`)
  await page.getByRole('button', { name: /^Accept/ }).click()
  await expect.poll(badge).toBe('Review')
  await page.getByRole('button', { name: 'More about this iteration' }).click()
  await page.getByRole('menuitem', { name: 'Mark as not reviewed' }).click()
  await page.getByRole('img', { name: 'Not reviewed' }).waitFor()
  await page.getByRole('button', { name: /^Accept/ }).waitFor()
  await expect.poll(badge).toBe('Review1')
})

test('Log in, beside the finding of a fallback, opens the login of that agent', async () => {
  const app = await serveScripted({}, [installAgent('codex')])
  await app.addRepo('shop', {}, { sandbox: 'builtin', fallbacks: [{ agent: 'codex', model: null }] })
  const page = await app.open()
  await page.getByRole('button', { name: 'Preflight' }).click()
  const finding = page.getByRole('listitem').filter({ hasText: /Codex.* logged in/ })
  await finding.getByRole('button', { name: 'Log in' }).last().click()
  await page.getByRole('dialog', { name: 'Log in to Codex' }).waitFor()
})
