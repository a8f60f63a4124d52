import { execFileSync } from 'node:child_process'
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { describe, expect, it } from 'vitest'
import { ask } from '@main/adapters/sandboxes/guest/client'
import { sandboxName } from '@main/adapters/sandboxes/name'
import { sandboxes } from '@main/adapters/sandboxes/registry'
import { AGENT, inTerminal, scratchUser } from '../../support/sandbox'
import { behavesAsASandbox } from '../../support/sandbox-suite'
import { needsLinux } from '../../support/needs'

const CLAUDE = { ...AGENT, id: 'claude' as const, hosts: ['model.test'] }

function newUser() {
  const user = scratchUser('sbx')
  const state = join(user.home, 'sbx')
  user.write({ 'sbx/sbx': `#!/bin/sh\nexec node '${resolve('test/support/sbx-stand-in.mjs')}' "$@"\n` })
  Object.assign(user.hostEnv, { PATH: `${state}:${user.hostEnv.PATH}`, SBX_STATE: state })
  const vm = (agent: string) => {
    const folder = join(state, 'vms', sandboxName(agent, user.repo))
    const list = (name: string) => readdirSync(join(folder, name)).map(decodeURIComponent)
    const about = JSON.parse(readFileSync(join(folder, 'about'), 'utf8'))
    return { ...about, running: existsSync(join(folder, 'running')), rules: list('rules'), ports: list('ports') }
  }
  const sbx = (...args: string[]) => execFileSync('sbx', ['--no-input', ...args], { env: user.hostEnv })
  return { ...user, state, vm, sbx }
}

describe.runIf(needsLinux())('Docker Sandboxes, against a stand-in', () => {
  behavesAsASandbox('sbx', newUser)

  it('makes a VM for each agent, opens hosts and ports for the session only, and removes them', async () => {
    const user = newUser()
    const name = sandboxName('claude', user.repo)
    const refuse = (...hosts: string[]) =>
      user.write({
        'sbx/log': JSON.stringify({ blocked_hosts: hosts.map((host) => ({ host, vm_name: name, last_seen: 'then' })) }),
      })
    refuse('earlier.test:443')
    const session = await user.open({
      agents: [CLAUDE, { ...AGENT, id: 'gemini' }],
      hostEnv: { KEY: 'dummy-secret', SSH_AUTH_SOCK: join(user.root, 'agent.sock') },
      settings: { allowHosts: ['*.docs.test'], ports: ['8080:3000'], cpus: 1.5, memoryMb: 2048, env: ['KEY'] },
    })
    await session.allowHost('once.test')
    expect(user.vm('claude')).toMatchObject({
      agent: 'claude',
      cpus: '2',
      memory: '2048m',
      workspaces: [
        user.repo,
        expect.stringMatching(/exchange$/),
        `${user.repo}/.git/hooks:ro`,
        `${user.repo}/.git/config:ro`,
      ],
      rules: ['**.docs.test', 'model.test', 'once.test'],
      ports: ['8080:3000'],
    })
    expect((await session.sh('echo "$KEY$SSH_AUTH_SOCK"; git config user.email')).out).toBe(
      'dummy-secret\ntest@example.com',
    )
    expect(readFileSync(join(user.state, 'calls'), 'utf8')).not.toContain('dummy-secret')

    const login = inTerminal(
      await session.launch({ argv: ['sh', '-c', 'read code; echo "$code in $HOME"'] }, { agent: 'gemini' }),
    )
    login.write('1234\r')
    await login.exited
    expect(login.text()).toMatch(/1234 in .*ralph-gemini-/)
    expect(user.vm('gemini')).toMatchObject({ agent: 'shell', rules: expect.arrayContaining(['once.test']) })

    refuse('earlier.test:443', 'new.test:443', 'new.test:80')
    await expect.poll(() => user.refused).toEqual(['new.test'])
    await session.close()
    expect(user.vm('claude')).toMatchObject({ running: false, rules: [], ports: [] })
    expect([user.refused, user.warnings]).toEqual([['new.test'], []])
    await sandboxes.sbx.remove(user.spec())
    expect(readdirSync(join(user.state, 'vms'))).toEqual([])
  })

  it("reuses ralph.sh's VM with an older sbx, and stops it when its last session closes", async () => {
    const user = newUser()
    user.sbx('create', '--name', sandboxName('claude', user.repo), 'claude', user.repo)
    const changes = { agents: [CLAUDE], hostEnv: { SBX_VERSION: '0.52.0' }, settings: { ports: ['3000'] } }
    const [loop, shell] = [await user.open(changes), await user.open(changes)]
    expect(loop.tmpDir).toContain(join(user.repo, '.git'))
    await shell.close()
    expect(user.vm('claude')).toMatchObject({ running: true, rules: ['model.test'], ports: ['3000:3000'] })
    await loop.close()
    expect(user.vm('claude').running).toBe(false)
  })

  it('says which hosts it could not close, and closes them in the next session', async () => {
    const user = newUser()
    const session = await user.open({ agents: [CLAUDE], settings: { allowHosts: ['gone.test', 'once.test'] } })
    user.sbx(
      'policy',
      'rm',
      'network',
      '--force',
      '--sandbox',
      sandboxName('claude', user.repo),
      '--resource',
      'gone.test',
    )
    user.write({ 'sbx/policy-locked': '' })
    await session.close()
    expect(user.warnings).toEqual([expect.stringMatching(/still open to .*once\.test.*store is locked/)])

    rmSync(join(user.state, 'policy-locked'))
    await user.open({ agents: [CLAUDE] })
    expect([user.vm('claude').rules, user.warnings.length]).toEqual([['model.test'], 1])
  })

  it('mounts the repository read-only in a VM of its own', async () => {
    const user = newUser()
    await user.open({ readOnly: true, agents: [CLAUDE] })
    expect(user.vm('claude-ro').workspaces[0]).toBe(`${user.repo}:ro`)
  })

  it('names what is wrong: not installed, too old, a VM without the repository, signed out, stalled', async () => {
    const user = newUser()
    expect((await sandboxes.sbx.probe({ PATH: user.home })).problem).toContain('not installed')
    await expect(user.open({ hostEnv: { SBX_VERSION: '0.40.0' } })).rejects.toThrow('sbx 0.51 or newer')
    user.sbx('create', '--name', sandboxName('custom', user.repo), 'shell', user.data)
    await expect(user.open()).rejects.toThrow(/does not hold .* Run "sbx rm ralph-custom-/)
    user.write({ 'sbx/signed-out': '', stalled: '#!/bin/sh\nexec sleep 600\n' })
    await expect(user.open()).rejects.toThrow(/not authenticated[^]*sbx login/)
    const stalled = { file: join(user.home, 'stalled'), flags: [], env: user.hostEnv }
    await expect(ask(stalled, ['ls'], { timeoutMs: 10 })).rejects.toThrow('gave no answer')
  })
})
