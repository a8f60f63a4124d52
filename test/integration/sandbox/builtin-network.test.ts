import { execFileSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { describe, expect, it, onTestFinished } from 'vitest'
import { findProgram } from '@main/adapters/process/find-program'
import { freePort, hostServer, inTerminal, pageAt, scratchUser } from '../../support/sandbox'
import { needsLinux } from '../../support/needs'

const newUser = () => scratchUser('builtin')
const NODE_MODULES = realpathSync('node_modules')
const BROWSERS = ['chromium', 'chromium-browser', 'google-chrome']
const DIRECT = 'curl -sf "$1"'
const BY_PROXY = 'curl -sf --noproxy "" "$1"'

describe.runIf(needsLinux())("the built-in sandbox's network", () => {
  it('reaches only allowed hosts, reports a refused one once, and allows it in a running command', async () => {
    const user = newUser()
    const [allowed, other] = [await hostServer(), await hostServer()]
    const session = await user.open({ settings: { allowHosts: [`127.0.0.1:${allowed.port}`] } })
    const both = `${DIRECT}; ${BY_PROXY}; ${BY_PROXY}`
    expect((await session.sh(both, `http://127.0.0.1:${allowed.port}`)).out).toBe('from the host'.repeat(3))
    const url = `http://127.0.0.1:${other.port}`
    expect((await session.sh(both, url)).out).toBe('')
    expect(other.requests).toEqual([])
    expect(user.refused).toEqual([`127.0.0.1:${other.port}`])

    const argv = ['sh', '-c', `until ${BY_PROXY}; do echo refused; sleep 0.1; done`, 'sh', url]
    const waiting = inTerminal(await session.launch({ argv }))
    await expect.poll(waiting.text).toContain('refused')
    await session.allowHost(user.refused[0]!)
    await waiting.exited
    expect(waiting.text()).toContain('from the host')
  })

  it("cannot reach the host's Unix sockets, in a hidden folder or outside one", async () => {
    const user = newUser()
    mkdirSync('test-results', { recursive: true })
    const visible = mkdtempSync(resolve('test-results/s'))
    onTestFinished(() => rmSync(visible, { recursive: true }))
    const paths = [join(user.root, 'a.sock'), join(visible, 'b.sock')]
    const servers = await Promise.all(paths.map((path) => hostServer({ path })))
    const { sh } = await user.open({ readable: [visible] })
    const { out } = await sh(
      'for path; do curl -s --noproxy "*" --unix-socket "$path" http://localhost; echo $?; done',
      ...paths,
    )
    expect(out).toBe('7\n7')
    expect(servers.flatMap((server) => server.requests)).toEqual([])
  })

  it("installs a package from the user's registry without the user's token", async () => {
    const user = newUser()
    user.write({
      'package/package.json': '{"name":"left","version":"1.0.0"}',
      'package/index.js': 'console.log("left")',
    })
    const tarball = execFileSync('tar', ['-cz', 'package'], { cwd: user.home })
    const registry = await hostServer(undefined, (request, response) => {
      const version = { name: 'left', version: '1.0.0', dist: { tarball: `http://${request.headers.host}/left.tgz` } }
      const listing = { name: 'left', 'dist-tags': { latest: '1.0.0' }, versions: { '1.0.0': version } }
      response.end(request.url === '/left.tgz' ? tarball : JSON.stringify(listing))
    })
    const host = `127.0.0.1:${registry.port}`
    user.write({ '.npmrc': `registry=http://${host}/\r\n//${host}/:_authToken=decoy\r\n` })
    const { sh, homeDir } = await user.open()
    const install =
      'echo {} > package.json; npm install left --silent --no-audit --no-update-notifier && node -r left -e 0'
    expect(await sh(install)).toMatchObject({ code: 0, out: 'left' })
    expect(readFileSync(join(homeDir!, '.npmrc'), 'utf8')).not.toContain('decoy')
  })

  it("allows the registry that the user's tool names as its default", async () => {
    const user = newUser()
    const { port } = await hostServer()
    user.write({ 'tools/npm': `#!/bin/sh\n[ "$*" = "config get registry" ] && echo http://127.0.0.1:${port}/\n` })
    const { sh } = await user.open({ hostEnv: { PATH: `${user.home}/tools:${user.hostEnv.PATH}` } })
    expect((await sh(BY_PROXY, `http://127.0.0.1:${port}`)).out).toBe('from the host')
    expect(user.refused).toEqual([])
  })

  it('runs a dev server under tsx, and a browser test of it', async () => {
    const user = newUser()
    const chromium = (await Promise.all(BROWSERS.map((name) => findProgram(name, { PATH: process.env.PATH! })))).find(
      Boolean,
    )
    user.write({
      "it's $a [repo]/check.ts": `
        const { chromium } = require(${JSON.stringify(join(NODE_MODULES, 'playwright-core'))})
        const page: string = '<script>document.title = 6 * 7</script>'
        require('node:http').createServer((_, response) => response.end(page)).listen(3000, async () => {
          const browser = await chromium.launch({ executablePath: process.argv[2] })
          const tab = await browser.newPage()
          await tab.goto('http://localhost:3000')
          console.log(await tab.title())
          await browser.close()
          process.exit()
        })`,
    })
    const { sh } = await user.open({ readable: [NODE_MODULES] })
    const result = await sh('"$1" check.ts "$2"', join(NODE_MODULES, '.bin/tsx'), chromium!)
    expect(result).toEqual({ code: 0, out: '42', stderr: '' })
  })

  it('publishes a port, and warns of one that is taken', async () => {
    const user = newUser()
    const [port, taken] = [await freePort(), await hostServer()]
    const session = await user.open({ settings: { ports: [`${port}:3000`, `${taken.port}`] } })
    const server = `require('http').createServer((_, response) => response.end('dev')).listen(3000, 'localhost')`
    const terminal = inTerminal(await session.launch({ argv: ['node', '-e', server] }))
    await expect.poll(() => pageAt(port)).toBe('dev')
    expect(user.warnings).toEqual([expect.stringContaining(`Port ${taken.port} is not published: it is in use`)])
    await terminal.end(0)
    expect(await pageAt(port)).toBe(null)
    await session.close()
    await hostServer({ host: '127.0.0.1', port })
  })
})
