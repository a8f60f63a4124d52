import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it, onTestFinished } from 'vitest'
import { foldersOf } from '@main/engine/folders'
import { appCommand } from './app'
import { isAlive, newUser } from './user'

// With no tray and no notification daemon, as on a plain GNOME or a window manager alone.
const BARE = { bare: true }

it('keeps a loop through a crash and a closed window, comes back on a second launch, and asks before quitting', async () => {
  const { sample, launch, configure } = await newUser(BARE)
  const repo = sample('web', (agent) => agent.meet())
  const app = await launch()
  await (await configure(repo)).start()
  const agentPid = await repo.reached()
  await expect.poll(app.pageText).toContain('Part 1')

  const rendererPid = () =>
    app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]!.webContents.getOSProcessId())
  const crashed = await rendererPid()
  process.kill(crashed, 'SIGKILL')
  await expect.poll(async () => [0, crashed].includes(await rendererPid())).toBe(false)
  await expect.poll(app.pageText).toContain('Part 1')

  const size = { width: 1010, height: 710 }
  await app.evaluate(({ BrowserWindow }, size) => BrowserWindow.getAllWindows()[0]!.setBounds(size), size)
  const bounds = () => app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]?.getBounds())
  await expect.poll(bounds).toMatchObject(size)
  await app.closeWindow()
  await app.launchAgain(`--open=${sample('docs').dir}`)
  await expect.poll(app.pageText).toMatch(/docs[^]*Up next/)
  expect(await bounds()).toMatchObject(size)

  await app.quit(0)
  await expect.poll(app.dialogs).toMatchObject([{ message: '1 loop is running: web' }])
  expect(isAlive(agentPid)).toBe(true)
  await app.quit(1)
  expect(await app.exited).toEqual([0, null])
  expect(isAlive(agentPid)).toBe(false)
})

it('confines its page, follows the settings, installs the command, and ends its agents when the system ends it', async () => {
  const { cli, sample, launch, configure } = await newUser(BARE)
  const repo = sample('web', (agent) => agent.meet())
  const app = await launch()
  const { client, start } = await configure(repo)
  const page = await app.electron.firstWindow()
  await expect.poll(app.pageText).toContain('web')

  const reach = await page.evaluate(async (file) => {
    const read = await fetch(file).then(
      () => 'read',
      () => 'refused',
    )
    return [typeof require, typeof process, read, window.open(file)]
  }, `file://${repo.dir}/.agent/PROMPT.md`)
  expect(reach).toEqual(['undefined', 'undefined', 'refused', null])

  await client.call('settings.setGlobal', { settings: { theme: 'dark', launchAtLogin: true } })
  await expect.poll(() => app.evaluate(({ nativeTheme }) => nativeTheme.themeSource)).toBe('dark')
  const entry = () => readFileSync(join(cli.home, '.config/autostart/nightloop.desktop'), 'utf8')
  await expect.poll(entry).toMatch(/^Exec=.*"--hidden"$/m)

  await app.clickMenu('app', 'File', 'Install the command')
  await expect.poll(app.dialogs).toMatchObject([{ message: 'The nightloop command is installed' }])
  const status = execFileSync(join(cli.home, '.local/bin/nightloop'), ['status', '--json'], { env: cli.env })
  expect(JSON.parse(String(status)).engine.pid).toBe(app.pid)

  await app.clickMenu('app', 'Help', 'test notification')
  await expect
    .poll(async () => (await app.dialogs()).at(-1)!.detail)
    .toMatch(/^This desktop: .*Start a notification daemon/)

  await app.evaluate(() => {
    setImmediate(() => {
      void Promise.reject(new Error('a stray rejection'))
      throw new Error('a stray error')
    })
  })
  const log = () => readFileSync(join(foldersOf(cli.dataFolder).logs, 'engine.log'), 'utf8')
  await expect.poll(log).toMatch(/a stray error.*An error was not caught/)
  await expect.poll(log).toMatch(/a stray rejection.*A rejection was not handled/)

  await start()
  const agentPid = await repo.reached()
  process.kill(app.pid, 'SIGTERM')
  await app.exited
  expect(isAlive(agentPid)).toBe(false)
})

it('attaches to a headless engine, leaves its loops running on quitting, and takes over when it goes', async () => {
  const { cli, sample, launch, configure, engine } = await newUser(BARE)
  const repo = sample('web', (agent) => agent.meet())
  const serve = await cli.serve()
  await (await configure(repo)).start()
  const agentPid = await repo.reached()

  const first = await launch()
  await expect.poll(first.pageText).toContain('Part 1')
  await first.quit(0)
  await expect.poll(first.dialogs).toMatchObject([{ buttons: ['Cancel', 'Quit and leave them running'] }])
  await first.quit(1)
  await first.exited
  expect(isAlive(agentPid)).toBe(true)

  const second = await launch()
  await expect.poll(second.pageText).toContain('Part 1')
  serve.child.kill()
  await serve.done
  expect((await engine()).process).toEqual({ kind: 'app', pid: second.pid })
  await configure(sample('added-later'))
  await expect.poll(second.pageText).toContain('added-later')
})

it('shows a damaged database in a dialog, and leaves it as it is', async () => {
  const { cli, session } = await newUser(BARE)
  const { database } = foldersOf(cli.dataFolder)
  const damage = 'not a database\n'.repeat(500)
  mkdirSync(cli.dataFolder)
  writeFileSync(database, damage)

  const { executablePath, args } = appCommand()
  const child = spawn(executablePath, args, { env: { ...cli.env, ...session.env } })
  const exited = once(child, 'exit')
  onTestFinished(async () => void (child.kill('SIGKILL') && (await exited)))
  let errors = ''
  child.stderr.on('data', (text) => (errors += text))

  await expect.poll(() => errors).toContain(database)
  await expect.poll(() => session.run('xdotool', 'search', '--onlyvisible', '--name', '^Nightloop$')).toMatch(/\d/)
  await session.screenshot('damaged-database')
  expect(readFileSync(database, 'utf8')).toBe(damage)
})
