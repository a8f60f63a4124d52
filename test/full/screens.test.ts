import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { openPage, seriousAxeFindings } from '../support/browser'
import { sampleRepo } from '../support/sample-repo'
import { serveScripted } from '../support/served-repos'

test('a folder that is no repository is refused untouched, until git init is asked for', async () => {
  const app = await serveScripted()
  const folder = join(app.cli.home, 'my notes')
  mkdirSync(folder)
  const page = await app.open('/add')
  await page.getByRole('combobox', { name: 'Folder' }).fill(` "${folder}" `)
  await page.keyboard.press('Enter')
  await page.getByRole('alert').getByText('is not in a git repository').waitFor()
  expect(existsSync(join(folder, '.git'))).toBe(false)

  await page.getByRole('button', { name: 'Run git init here' }).click()
  await page.getByRole('heading', { level: 1, name: 'my notes' }).waitFor()
  expect(existsSync(join(folder, '.git'))).toBe(true)
})

test('a page says what it lacks without a token, and follows a restarted engine once it has the new one', async () => {
  const app = await serveScripted()
  await app.addRepo('shop')
  const page = await openPage(app.server.origin)
  await page.getByRole('heading', { name: 'This page needs its token' }).waitFor()
  await page.goto(app.server.url)
  await page.getByRole('heading', { name: 'Tonight' }).waitFor()

  app.server.child.kill()
  await app.server.done
  await page.getByRole('alert').getByText('Reconnecting').waitFor()
  const again = await app.cli.serve(['--port', new URL(app.server.origin).port])
  await page.goto(again.url)
  await page.getByText('Reconnecting').waitFor({ state: 'detached' })
  await app.cli.run(['add', sampleRepo(join(app.cli.home, 'later')).dir])
  await page.getByRole('rowheader', { name: 'later' }).waitFor()
  expect(page.url()).not.toContain(again.token)
})

test('a removed repository can be put back, and a moved one found again', async () => {
  const app = await serveScripted()
  const repo = await app.addRepo('shop')
  const page = await app.open(`/repo/${repo.id}/board`)
  await page.getByRole('button', { name: 'More actions' }).click()
  await page.getByRole('menuitem', { name: 'Remove from Nightloop' }).click()
  await page.getByRole('heading', { name: 'Add a repository' }).waitFor()
  await page.getByRole('button', { name: 'Undo', exact: true }).click()
  await page.getByRole('rowheader', { name: 'shop' }).waitFor()

  renameSync(repo.dir, `${repo.dir}-moved`)
  await page.getByRole('rowheader').getByRole('link', { name: 'shop' }).click()
  await page.getByRole('button', { name: 'Locate the folder' }).click()
  await page.getByRole('combobox', { name: 'Folder' }).fill(`${repo.dir}-moved`)
  await page.keyboard.press('Enter')
  const repos = async () => (await app.client.call('overview.get', {})).repos
  await expect.poll(repos).toMatchObject([{ id: repo.id, path: `${repo.dir}-moved`, problem: null }])
})

test('Pause waits for the iteration, Resume goes on, and a skipped task can be taken up again', async () => {
  const app = await serveScripted()
  const repo = await app.addRepo('shop', {
    steps: [
      async (agent) => (await agent.meet(), agent.finish()),
      (agent) => agent.say('<promise>BLOCKED:No key</promise>'),
    ],
  })
  await repo.start()
  await repo.reached()
  const page = await app.open(`/repo/${repo.id}/board`)
  await page.getByRole('button', { name: 'Pause after this' }).click()
  await page.getByRole('button', { name: 'Cancel the pause' }).waitFor()
  repo.release()
  await page.getByRole('button', { name: 'Resume' }).waitFor()
  expect(repo.prompts()).toHaveLength(1)

  await page.getByRole('button', { name: 'Resume' }).click()
  await page.getByRole('button', { name: 'Skip task' }).waitFor()
  await expect.poll(() => page.title()).toBe('(1) Nightloop')
  await page.getByRole('button', { name: 'Skip task' }).click()
  const isHeld = () =>
    new Promise((resolve) => {
      const stop = app.client.subscribe(
        'board',
        { repoId: repo.id },
        (board) => (stop(), resolve(board.records['TASK-2']?.held)),
      )
    })
  await expect.poll(isHeld).toBe(true)
  await page.getByRole('button', { name: 'Undo', exact: true }).click()
  await expect.poll(isHeld).toBe(false)
})

test('the preflight runs the checks, and its test notice becomes the browser’s own once that is allowed', async () => {
  const app = await serveScripted()
  await app.addRepo('shop', { files: { broken: 'totals are wrong' } })
  const page = await app.open()
  await page.getByRole('button', { name: 'Preflight' }).click()
  const dialog = page.getByRole('dialog', { name: 'Preflight' })
  await dialog.getByText('totals are wrong').waitFor()
  expect(await seriousAxeFindings(page)).toEqual([])
  await dialog.getByRole('button', { name: 'Send a test notification' }).click()
  await dialog.getByText('This browser: It does not let this page notify').waitFor()

  await page.context().grantPermissions(['notifications'])
  await page.evaluate(
    'window.shown = []; Notification = new Proxy(Notification, { construct: (Real, args) => (shown.push(args[0]), new Real(...args)) })',
  )
  await dialog.getByRole('button', { name: 'Send a test notification' }).click()
  await expect.poll(() => page.evaluate('shown')).toContainEqual(expect.stringContaining('Nightloop'))
})

test('a new worktree is listed beside its repository', async () => {
  const app = await serveScripted()
  const repo = await app.addRepo('shop')
  const page = await app.open(`/repo/${repo.id}/live`)
  await page.getByRole('button', { name: 'More actions' }).click()
  await page.getByRole('menuitem', { name: 'New worktree' }).click()
  await page.getByRole('textbox', { name: 'Branch' }).fill('two words')
  await page.keyboard.press('Enter')
  await page.getByRole('dialog').getByRole('alert').getByText('two words').waitFor()
  await page.getByRole('textbox', { name: 'Branch' }).fill('orders')
  await page.keyboard.press('Enter')
  await page.getByRole('heading', { level: 1, name: 'orders' }).waitFor()
  expect(repo.git('worktree', 'list')).toContain('[orders]')
})

test.each(['light', 'dark'] as const)(
  'axe finds nothing serious in any group of settings, in %s',
  async (colorScheme) => {
    const app = await serveScripted()
    const repo = await app.addRepo('shop')
    for (const route of ['/settings', `/repo/${repo.id}/settings`]) {
      const page = await app.open(route, { colorScheme })
      const groups = page.getByRole('navigation', { name: 'Groups of settings' }).getByRole('link')
      await groups.first().waitFor()
      for (const group of await groups.all()) {
        await group.click()
        await group.and(page.locator('[aria-current]')).waitFor()
        await page.getByRole('heading', { level: 2 }).first().waitFor()
        expect(await seriousAxeFindings(page)).toEqual([])
      }
    }
  },
)

test('the sandbox is reset only after a confirmation, and diagnostics are saved as a file', async () => {
  const app = await serveScripted()
  const repo = await app.addRepo('shop', {}, { sandbox: 'builtin' })
  const page = await app.open(`/repo/${repo.id}/settings?section=sandbox`)
  await page.getByRole('button', { name: 'More actions' }).click()
  await page.getByRole('menuitem', { name: 'Open a shell' }).click()
  await page.locator('.xterm-rows').getByText(/[$#]/).first().waitFor()
  await page.keyboard.type('touch ~/left-behind; exit\n')
  await page.getByRole('button', { name: 'Done' }).click()
  const isKept = () =>
    readdirSync(app.cli.dataFolder, { recursive: true }).some((file) => String(file).endsWith('left-behind'))
  await page.getByRole('button', { name: 'Reset…' }).click()
  expect(isKept()).toBe(true)
  await page.getByRole('dialog').getByRole('button', { name: 'Reset' }).click()
  await page.getByText('The sandbox is reset.').waitFor()
  expect(isKept()).toBe(false)

  await page.goto(`${app.server.origin}/#/settings?section=app`)
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('button', { name: 'Save diagnostics' }).click(),
  ])
  expect(JSON.parse(readFileSync(await download.path(), 'utf8')).repos).toMatchObject([{ id: repo.id }])
})
