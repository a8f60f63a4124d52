import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'vitest'
import { appCommand } from '../desktop/app'
import { startSession } from '../desktop/session'
import { PROJECT_ROOT } from '../support/cli-user'
import { benchEngine, median, record, timed } from './figures'

/** Says when its window holds this text, then runs the given main script. Both apps are timed by the same means. */
const watcher = (text: string, main: string) => `
  require('electron').app.on('web-contents-created', (_, contents) => contents.on('dom-ready', async () => {
    await contents.executeJavaScript(\`new Promise(function look(seen) {
      document.body.innerText.includes(${JSON.stringify(text)}) ? seen() : setTimeout(look, 5, seen)
    })\`)
    console.log('usable')
  }))
  ${main}`

const EMPTY_WINDOW = `const { app, BrowserWindow } = require('electron')
  app.whenReady().then(() => new BrowserWindow({ width: 1400, height: 860 }).loadURL('data:text/html,empty'))`

const NIGHTLOOP = `require('electron').app.setAppPath(${JSON.stringify(PROJECT_ROOT)})
  require(${JSON.stringify(join(PROJECT_ROOT, 'out/main/desktop.js'))})`

test('from launch to a usable window, with 50 repositories', async () => {
  const session = await startSession()
  const { addRepo, cli, child, done } = await benchEngine()
  for (let count = 0; count < 50; count++) await addRepo('true', {}, { tasks: 10 })
  child.kill()
  await done

  async function launch(name: string, main: string) {
    const dir = join(cli.scratch, name)
    mkdirSync(dir, { recursive: true })
    writeFileSync(join(dir, 'package.json'), JSON.stringify({ name, version: '0.0.0', main: 'main.js' }))
    writeFileSync(join(dir, 'main.js'), main)
    const { executablePath, args } = appCommand()
    const app = spawn(executablePath, [dir, ...args.slice(1)], {
      env: { ...cli.env, ...session.env },
      stdio: ['ignore', 'pipe', 'ignore'],
    })
    const ms = await timed(
      () => new Promise((resolve) => app.stdout.on('data', (text) => text.includes('usable') && resolve(null))),
    )
    app.kill()
    await once(app, 'exit')
    return ms
  }

  const [empty, usual]: [number[], number[]] = [[], []]
  for (let round = 0; round < 11; round++) {
    empty.push(await launch('empty', watcher('empty', EMPTY_WINDOW)))
    usual.push(await launch('nightloop', watcher('repo-50', NIGHTLOOP)))
  }
  record('Launch of an empty Electron window', median(empty), 'ms')
  record('Launch to a usable window with 50 repositories, beyond that', median(usual) - median(empty), 'ms', 700)
})
