import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { createServer, type AddressInfo } from 'node:net'
import { join } from 'node:path'
import { expect, it, onTestFinished } from 'vitest'
import { newUser } from '../desktop/user'
import { createCli, type TestCli } from '../support/cli'
import { CHECK, sampleRepo } from '../support/sample-repo'

const SSHD = '/usr/sbin/sshd'

function writeScript(file: string, body: string) {
  writeFileSync(file, `#!/bin/sh\n${body}\n`, { mode: 0o755 })
}

/** OpenSSH on loopback, as the host "box" whose `nightloop` is `remote`. Returns a folder with an `ssh` that knows it. */
async function startSshServer(remote: TestCli) {
  const dir = join(remote.scratch, 'ssh')
  const file = (name: string) => join(dir, name)
  for (const folder of ['client', 'server']) mkdirSync(file(folder), { recursive: true })
  for (const key of ['host', 'user']) execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', file(key)])
  // Started by root, sshd needs the empty folder that its service would have made.
  if (process.getuid?.() === 0) mkdirSync('/run/sshd', { recursive: true })

  const variables = Object.entries({ ...remote.env, PATH: `${file('server')}:${remote.env.PATH}` })
  const environment = variables.map(([name, value]) => `${name}='${value}'`).join(' ')
  writeScript(file('server/nightloop'), `exec ${remote.command.map((word) => `'${word}'`).join(' ')} "$@"`)
  writeScript(file('login'), `echo 'Welcome to box'\n${environment} exec /bin/sh -c "$SSH_ORIGINAL_COMMAND"`)
  const settings = [
    `HostKey ${file('host')}`,
    `AuthorizedKeysFile ${file('user.pub')}`,
    `ForceCommand ${file('login')}`,
  ]
  writeFileSync(file('sshd_config'), [...settings, 'StrictModes no', 'PasswordAuthentication no', ''].join('\n'))

  // One sshd for each connection, as under inetd, so that the test can cut a link by its socket.
  const cuts = new Set<() => void>()
  let reachable = true
  const server = createServer((socket) => {
    if (!reachable) return void socket.destroy()
    const sshd = spawn(SSHD, ['-i', '-e', '-f', file('sshd_config')], { stdio: ['pipe', 'pipe', 'ignore'] })
    const cut = () => [socket, sshd.stdin, sshd.stdout].forEach((stream) => stream.destroy())
    socket.on('error', cut).pipe(sshd.stdin).on('error', cut)
    sshd.stdout.pipe(socket)
    cuts.add(cut)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const setReachable = (value: boolean) => {
    reachable = value
    if (!reachable) cuts.forEach((cut) => cut())
  }
  onTestFinished(() => {
    setReachable(false)
    server.close()
  })

  writeFileSync(file('known_hosts'), `box ${readFileSync(file('host.pub'), 'utf8')}`)
  const client = [
    ...['HostName 127.0.0.1', `Port ${(server.address() as AddressInfo).port}`, 'HostKeyAlias box'],
    ...[`UserKnownHostsFile ${file('known_hosts')}`, 'IdentitiesOnly yes', 'IdentityAgent none'],
    ...['Host box', `IdentityFile ${file('user')}`, 'Host stranger', `IdentityFile ${file('host')}`],
  ]
  writeFileSync(file('ssh_config'), client.join('\n'))
  writeScript(file('client/ssh'), `exec /usr/bin/ssh -F '${file('ssh_config')}' "$@"`)
  return { binDir: file('client'), setReachable }
}

it("shows another machine's loop in the window, the tray and notifications, across a dropped link", async () => {
  const remote = createCli()
  onTestFinished(() => remote.dispose())
  const ssh = await startSshServer(remote)
  const repo = sampleRepo(join(remote.scratch, 'api'), {
    steps: [
      async (agent) => {
        agent.say('Thinking on the box')
        await agent.meet()
        agent.say('<promise>DECIDE:REST or GraphQL?</promise>')
      },
      (agent) => agent.finish(),
    ],
  })

  const { cli, session, sample, launch, configure } = await newUser()
  Object.assign(cli.env, { PATH: `${ssh.binDir}:${cli.env.PATH}`, TERM: 'xterm' })
  const app = await launch()
  const page = await app.electron.firstWindow()
  const { client } = await configure(sample('web'))
  await client.call('settings.setGlobal', { settings: { machines: ['box', 'stranger'] } })
  await app.clickMenu('app', 'File', 'Settings')
  await page.getByRole('link', { name: 'Machines' }).click()
  await page.getByText(/Permission denied.*Check that "ssh stranger" works/).waitFor()
  await page
    .getByText(/nightloop serve/)
    .filter({ hasText: /no .*engine/i })
    .waitFor()
  await client.call('settings.setGlobal', { settings: { machines: ['box'] } })

  await remote.serve()
  const flags = ['--detach', '--sandbox', 'none', '--check', CHECK, '--agent', 'custom', '--', ...repo.agentArgs]
  expect(await remote.run(['run', repo.dir, ...flags])).toMatchObject({ code: 0 })
  const running = '●  api on box · 0/2 · TASK-1 Part 1'
  await expect.poll(app.trayLabels).toEqual(expect.arrayContaining([running, '○  web · 0/2 · Idle']))
  expect(await app.keepsAwake()).toBe(false)
  await app.clickMenu('tray', 'api on box', 'Watch live')
  await page.locator('.xterm-rows').getByText('Thinking on the box').waitFor()
  await session.screenshot('machines')

  ssh.setReachable(false)
  await expect.poll(app.trayLabels).toContain('box is not connected')
  ssh.setReachable(true)
  await expect.poll(app.trayLabels).toContain(running)

  repo.release()
  await page.locator('.xterm-rows').getByText('REST or GraphQL?').first().waitFor()
  await expect.poll(session.notificationCount).toBe(1)
  await session.clickNotification()
  await expect.poll(() => page.url()).toMatch(/#\/repo\/ssh%3Abox%3A.*\/history\/1$/)
  expect(await session.takeNotifications()).toEqual([
    { title: 'api needs a decision (on box)', body: 'TASK-1: REST or GraphQL?' },
  ])

  await app.replyToNotification('REST')
  await expect.poll(app.trayLabels).toContain('○  api on box · 2/2 · Complete')
  expect(repo.ticked()).toEqual(['TASK-1', 'TASK-2'])
})
