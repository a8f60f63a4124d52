import { join } from 'node:path'
import type { Page } from 'playwright-core'
import { expect, test } from 'vitest'
import { openStore } from '@main/adapters/storage/store'
import { foldersOf } from '@main/engine'
import { formatClock, HOUR_MS } from '@shared/format'
import { openPage, seriousAxeFindings } from '../support/browser'
import { ANSWERS } from '../support/drafts'
import { serveScripted } from '../support/served-repos'

const stories = (...titles: string[]) => ({
  tasks: null,
  files: {
    'prd.json': JSON.stringify({
      userStories: titles.map((title, n) => ({
        id: `US-${n + 1}`,
        title,
        description: title,
        priority: n + 1,
        passes: false,
      })),
    }),
  },
})

function controlsOf(page: Page) {
  return {
    field: (name: string) => page.getByRole('textbox', { name, exact: true }),
    button: (name: string | RegExp) => page.getByRole('button', { name, exact: true }),
    flip: (name: string) => page.getByRole('switch', { name, exact: true }).press('Space'),
    go: (route: string) => page.evaluate(`location.hash = ${JSON.stringify(route)}`),
  }
}

test('what a settings form shows as saved is in effect, and nothing else is', async () => {
  const app = await serveScripted()
  const repo = await app.addRepo('shop', { files: { 'config/app.json': '{}' }, steps: [(agent) => agent.meet()] })
  const stored = async () => (await app.client.call('settings.get', { repoId: repo.id })).settings
  const shared = async () => (await app.client.call('overview.get', {})).settings
  const section = (id: string) => `/repo/${repo.id}/settings?section=${id}`
  const page = await app.open(section('agent'))
  const { field, button, flip, go } = controlsOf(page)
  const enter = async (name: string, text: string) => {
    await field(name).fill(text)
    await field(name).press('Control+Enter')
  }

  // Each agent has its own model and arguments.
  await enter('Model', 'm'.repeat(201))
  await page.getByText('Use at most 200 characters.').waitFor()
  await enter('Model', 'opus')
  await enter('Extra arguments', '--max-turns\n5')
  const claude = { agent: 'claude', model: 'opus', agentArgs: ['--max-turns', '5'] }
  await expect.poll(stored).toMatchObject(claude)
  for (const [from, to, settings] of [
    [/Claude Code/, /^Custom/, { agent: 'custom', model: null, agentArgs: [] }],
    [/Custom/, /^Claude Code/, claude],
  ] as const) {
    await button(from).click()
    await page.getByRole('option', { name: to }).click()
    await expect.poll(stored).toMatchObject(settings)
  }

  // Values that could not work are refused at the field, and by the command.
  const before = await stored()
  for (const [id, name, text, cause] of [
    ['sandbox', 'Ports to publish', '99999', 'is not a port'],
    ['sandbox', 'Allowed hosts', 'not a host!', 'is not a host'],
    ['checks', 'Protected paths', join(repo.dir, 'config'), 'is an absolute path'],
    ['checks', 'Protected paths', '../outside', 'is outside the repository'],
  ] as const) {
    await go(section(id))
    await enter(name, text)
    await page.locator('[slot=errorMessage]', { hasText: cause }).waitFor()
  }
  expect(await app.cli.run(['config', repo.dir, 'ports', '0'])).toMatchObject({
    stderr: expect.stringContaining('is not a port'),
  })
  expect(await app.cli.run(['run', repo.dir, '--protect', '[[['])).toMatchObject({
    stderr: expect.stringContaining('never closed'),
  })
  expect(await stored()).toEqual(before)
  await enter('Protected paths', 'config/\nnothing/**')
  await page.getByText('protects 1 file: config/app.json').waitFor()
  await page.getByText('matches no committed file yet').waitFor()
  expect(await seriousAxeFindings(page)).toEqual([])

  // The user's own checks come back.
  await flip('Detect the checks')
  await expect.poll(stored).toMatchObject({ checks: null })
  await page.reload()
  await flip('Detect the checks')
  await expect.poll(stored).toMatchObject({ checks: before.checks })

  // Back leaves a field without blurring it.
  await go(section('limits'))
  await field('Iteration cap').fill('7')
  await page.goBack()
  await field('Protected paths').waitFor()
  await page.goForward()
  await field('Iteration cap').waitFor()
  await expect
    .poll(async () => (await stored()).maxIterations === 7 || page.getByText('Not saved').isVisible())
    .toBe(true)

  // Undo takes back only its own change.
  await go('/settings?section=notifications')
  const hooks = async () => (await shared()).webhooks.map(({ url }) => new URL(url).pathname)
  const addHook = async (path: string) => {
    await field('Address of the webhook').fill(`${app.server.origin}${path}`)
    await button('Add').click()
  }
  await addHook('/a')
  await button('Remove webhook 1').waitFor()
  await expect.poll(() => field('Address of the webhook').inputValue()).toBe('')
  await addHook('/a')
  await page.getByText('is listed twice').waitFor()
  await button('Remove webhook 1').click()
  await addHook('/b')
  await expect.poll(hooks).toEqual(['/b'])
  await button('Undo').click()
  await expect.poll(hooks).toEqual(['/a', '/b'])
  await app.client.call('settings.setGlobal', { settings: { webhooks: [] } })

  // A schedule passes through a window that is open now, and nothing is stored until it is applied with consent.
  await go('/settings?section=night')
  await flip('Schedule')
  for (const day of ['Sat', 'Sun']) await button(day).click()
  const inHours = (hours: number) => formatClock(Date.now() + hours * HOUR_MS)
  await field('To').fill(inHours(5))
  await field('From').fill(inHours(-2))
  await button('Apply and start now').waitFor()
  const from = inHours(3)
  await field('From').fill(from)
  await page.getByText(/^Next start/).waitFor()
  await page.getByText('Not applied yet.', { exact: true }).waitFor()
  expect(await button('Apply').isDisabled()).toBe(true)
  expect(await seriousAxeFindings(page)).toEqual([])
  expect((await shared()).schedule).toBeNull()
  await page.getByText('Start without a sandbox').click()
  await button('Apply').click()
  await expect.poll(shared).toMatchObject({ schedule: { days: [0, 1, 2, 3, 4, 5, 6], from } })
  expect(repo.prompts()).toEqual([])
})

test('every editor survives a second tab, a reload, an outage and a restart on another port', async () => {
  const app = await serveScripted()
  const repo = await app.addRepo('shop', {
    files: { ...ANSWERS, '.agent/prd/PRD.md': '# Shop\n' },
    steps: [(agent) => agent.say('<promise>DECIDE:Drop src/__init__.py, *.tmp and *.bak, or 2*3*4?</promise>')],
  })
  await repo.start()
  const at = (rest: string) => `/repo/${repo.id}/${rest}`
  const editors = [
    ['/inbox', 'Answer'],
    [at('documents?file=.agent/prd/PRD.md'), 'PRD'],
    [at('documents?view=draft'), 'What should be built?'],
    [at('board?task=TASK-2'), 'Title'],
    [at('board'), 'Add a task'],
    [at('live'), 'Steer the next iteration'],
  ] as const
  const expectKept = async (page: Page) => {
    const { field, go } = controlsOf(page)
    for (const [route, name] of editors) {
      await go(route)
      const text = () => field(name).evaluate((box) => (box as HTMLInputElement).value ?? box.textContent)
      await expect.poll(text).toBe(`Typed in ${name}`)
    }
  }
  const tabs = [await app.open('/inbox'), await app.open()] as const
  await tabs[0].getByText('Drop src/__init__.py, *.tmp and *.bak, or 2*3*4?').waitFor()
  for (const [index, [route, name]] of editors.entries()) {
    const { field, go } = controlsOf(tabs[index % 2]!)
    await go(route)
    await field(name).fill(`Typed in ${name}`)
  }
  await tabs[1].reload()
  for (const tab of tabs) await expectKept(tab)

  const [page] = tabs
  app.server.child.kill()
  await app.server.done
  await page.getByRole('alert').getByText('Reconnecting').waitFor()
  await page.locator('[data-stale]').waitFor()
  await controlsOf(page).field('Steer the next iteration').fill('Typed in the outage')

  // Values that the last release let through.
  const store = openStore(foldersOf(app.cli.dataFolder).database)
  const { settings } = store.repos.all()[0]!
  store.repos.update(repo.id, { settings: { ...settings, ports: ['99999'], protect: ['[[['] } })
  store.db.close()

  const elsewhere = await app.cli.serve()
  const fresh = await openPage(elsewhere.url)
  await fresh.getByRole('heading', { name: 'Tonight' }).waitFor()
  await expectKept(fresh)
  await controlsOf(fresh).go(at('settings?section=sandbox'))
  await fresh.getByText('"99999" is not a port').waitFor()
  await controlsOf(fresh).go(at('settings?section=checks'))
  await fresh.getByText('is never closed').waitFor()

  const again = await app.cli.serve(['--port', new URL(app.server.origin).port])
  await page.getByRole('alert').getByText('this link no longer works').waitFor()
  await page.goto(again.url)
  await page.locator('[data-stale]').waitFor({ state: 'detached' })
  await controlsOf(fresh).go(at('live'))
  await expect.poll(() => controlsOf(fresh).field('Steer the next iteration').inputValue()).toBe('Typed in the outage')
})

test('unsaved text reaches only the task, and the state of it, that it was typed for', async () => {
  const app = await serveScripted()
  const repo = await app.addRepo('shop', stories('Cart', 'Pay'))
  const saved = () => JSON.parse(repo.read('prd.json')!).userStories
  const page = await app.open(`/repo/${repo.id}/board`)
  const { field, button } = controlsOf(page)
  const card = (name: string) => page.getByRole('row', { name, exact: true })
  const close = async () => {
    await page.keyboard.press('Escape')
    await page.getByRole('dialog').waitFor({ state: 'detached' })
  }

  for (const addsItself of [true, false]) {
    await card('Pay').press('Enter')
    await field('Description').fill('For the old task')
    await close()
    const edit = (edit) => app.client.call('plan.edit', { repoId: repo.id, edit })
    await edit({ type: 'delete', ids: ['US-2'] })
    await card('Pay').waitFor({ state: 'detached' })
    const title = addsItself ? 'Pay' : 'Ship'
    if (addsItself) {
      await field('Add a task').fill(title)
      await page.keyboard.press('Enter')
      await page.getByText('Added a task').waitFor()
    } else await edit({ type: 'add', tasks: [{ title }], before: null })
    await card(title).press('Enter')
    expect(await field('Description').inputValue()).toBe('')
    await close()
  }

  await card('Cart').press('p')
  await field('Tasks').fill('Old one\nOld two')
  await close()
  await card('Cart').press('Enter')
  await field('Title').fill('Basket')
  await field('Priority').fill('7')
  await page.keyboard.press('Control+Enter')
  await expect.poll(saved).toContainEqual(expect.objectContaining({ title: 'Basket', priority: 7 }))
  await page.getByRole('dialog').waitFor({ state: 'detached' })
  await card('Basket').press('p')
  await button('Bring it back').waitFor()
  await field('Tasks').press('Control+Enter')
  await card('Basket, part 2').waitFor()

  // What version 0.1.0 left in the browser moves to the data folder.
  const older = JSON.stringify({ state: { [`quick-add ${repo.id}`]: 'From before' } })
  await page.evaluate(`localStorage.setItem('nightloop.drafts', ${JSON.stringify(older)})`)
  await page.reload()
  const other = controlsOf(await app.open(`/repo/${repo.id}/board`))
  await expect.poll(() => other.field('Add a task').inputValue()).toBe('From before')
})
