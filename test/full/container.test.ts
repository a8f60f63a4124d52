import { execFileSync, spawnSync } from 'node:child_process'
import {
  copyFileSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, it } from 'vitest'
import { sandboxes } from '@main/adapters/sandboxes/registry'
import {
  AGENT,
  countSleepers,
  freePort,
  hostServer,
  inTerminal,
  pageAt,
  scratchUser,
  uniqueSeconds,
} from '../support/sandbox'
import { startDriver } from '../support/sandbox-process'
import { behavesAsASandbox, confinesFiles } from '../support/sandbox-suite'

const IMAGE = 'localhost/nightloop-test'
const BUSYBOX = '/bin/busybox'
const store = mkdtempSync(join(tmpdir(), 'nl-podman-'))
const hostEnv = {
  // Podman alone, so that a Docker on this machine is left in peace.
  PATH: [join(store, 'bin'), '/usr/sbin'].join(':'),
  CONTAINERS_CONF: join(store, 'containers.conf'),
  CONTAINERS_STORAGE_CONF: join(store, 'storage.conf'),
}
const podman = (args: string[], input?: Buffer) =>
  execFileSync('podman', args, {
    env: { ...hostEnv, HOME: store },
    input,
    encoding: 'utf8',
    stdio: 'pipe',
    timeout: 150_000,
  })
const newUser = () => scratchUser('container', { hostEnv, settings: { image: IMAGE } })

beforeAll(() => {
  if (['podman', 'runc', BUSYBOX].some((program) => spawnSync(program, ['--help']).error)) {
    throw new Error('These tests need Podman. Run: sudo apt-get install podman runc busybox-static slirp4netns uidmap')
  }
  for (const folder of ['bin', 'image/bin']) mkdirSync(join(store, folder), { recursive: true })
  mkdirSync(join(store, 'image/tmp'))
  execFileSync('chmod', ['1777', join(store, 'image/tmp')])
  for (const name of ['podman', 'git', 'slirp4netns', 'newuidmap', 'newgidmap']) {
    symlinkSync(`/usr/bin/${name}`, join(store, 'bin', name))
  }
  writeFileSync(
    hostEnv.CONTAINERS_CONF,
    `[containers]\nnetns = "slirp4netns"\ndefault_ulimits = ["nofile=1024:1024", "nproc=1024:1024"]
[engine]\nruntime = "runc"\ncgroup_manager = "cgroupfs"\nevents_logger = "file"\nlock_type = "file"\ntmp_dir = "${store}/tmp"\n`,
  )
  writeFileSync(
    hostEnv.CONTAINERS_STORAGE_CONF,
    `[storage]\ndriver = "vfs"\ngraphroot = "${store}/graph"\nrootless_storage_path = "${store}/graph"\nrunroot = "${store}/run"\n`,
  )
  copyFileSync(BUSYBOX, join(store, 'image', BUSYBOX))
  for (const name of execFileSync(BUSYBOX, ['--list'], { encoding: 'utf8' }).trim().split('\n')) {
    if (name !== 'busybox') symlinkSync('busybox', join(store, 'image/bin', name))
  }
  podman(['import', '-', IMAGE], execFileSync('tar', ['-C', join(store, 'image'), '-c', '.'], { maxBuffer: Infinity }))
})

afterAll(() => {
  const left = podman(['ps', '-aq'])
  podman(['rmi', '-af'])
  rmSync(store, { recursive: true, force: true })
  expect(left).toBe('')
})

describe('a Podman container', () => {
  behavesAsASandbox('container', newUser)
  confinesFiles(newUser)

  it("has the user's limits, identity and login, makes files as the user, and has no network unless needed", async () => {
    const user = newUser()
    const server = await hostServer()
    user.write({ 'data/logins/custom/.cli/auth.json': '{"token":1}' })
    const agents = [{ ...AGENT, credentialFiles: ['.cli/auth.json'] }]
    const { sh, close } = await user.open({ agents, settings: { cpus: 0.5, memoryMb: 128 } })
    const limits = podman([
      'inspect',
      '--format',
      '{{.HostConfig.Memory}} {{.HostConfig.NanoCpus}}',
      podman(['ps', '-q']).trim(),
    ])
    expect(limits.trim()).toBe(`${128 * 2 ** 20} 500000000`)
    const { out } = await sh(`touch made; cat ~/.cli/auth.json ~/.gitconfig; echo '{"token":2}' > ~/.cli/auth.json`)
    expect(out).toMatch(/"token":1[^]*test@example.com/)
    expect(statSync(join(user.repo, 'made')).uid).toBe(process.getuid!())
    expect((await sh('ls /sys/class/net; wget -q "$1"', `http://127.0.0.1:${server.port}`)).out).toBe('lo')
    expect(server.requests).toEqual([])
    await close()
    expect(readFileSync(join(user.data, 'logins/custom/.cli/auth.json'), 'utf8')).toBe('{"token":2}\n')
  })

  it('publishes a port', async () => {
    const user = newUser()
    const port = await freePort()
    const session = await user.open({ settings: { ports: [`${port}:3000`] } })
    inTerminal(await session.launch({ argv: ['httpd', '-f', '-p', '3000'] }))
    await expect.poll(() => pageAt(port, '/a.txt')).toBe('a\n')
  })

  it('goes when its engine is killed', async () => {
    const user = newUser()
    const seconds = uniqueSeconds()
    const driver = await startDriver(user, `trap '' TERM; setsid sleep ${seconds} & wait`)
    await expect.poll(() => countSleepers(seconds)).toBe(2)
    driver.child.kill('SIGKILL')
    await expect.poll(() => [countSleepers(seconds), podman(['ps', '-aq'])]).toEqual([0, ''])
    await sandboxes.container.endSurvivors(user.spec())
  })

  it('asks for an image', async () => {
    await expect(newUser().open({ settings: { image: null } })).rejects.toThrow('needs an image')
    await expect(newUser().open({ settings: { image: '--privileged' } })).rejects.toThrow('not the name of an image')
  })
})
