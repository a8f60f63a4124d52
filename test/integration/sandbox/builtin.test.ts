import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { sandboxes } from '@main/adapters/sandboxes/registry'
import { AGENT, inTerminal, PATIENT, scratchUser } from '../../support/sandbox'
import { behavesAsASandbox } from '../../support/sandbox-suite'
import { needsLinux } from '../../support/needs'

const newUser = () => scratchUser('builtin')

describe.runIf(needsLinux())('the built-in sandbox', () => {
  behavesAsASandbox('builtin', newUser)

  it('says what to install, and never runs on the host instead', async () => {
    const user = newUser()
    const hostEnv = { PATH: user.home }
    const needs = /needs .*bubblewrap, socat, ripgrep\. Run: sudo /
    expect((await sandboxes.builtin.probe(hostEnv)).problem).toMatch(needs)
    await expect(user.open({ hostEnv })).rejects.toMatchObject({ code: 'sandbox-error', message: needs })
  })

  it("commits in a worktree with the user's identity and ignores, and none of the rest of their git settings", async () => {
    const user = newUser()
    user.write({
      '.gitconfig': `[user]\nname = Test "\\"T\\"" User\nemail = test@example.com\n[core]\nexcludesFile = ~/ignores
[filter "lfs"]\nrequired = true\n[http]\nextraHeader = decoy\n[includeIf "gitdir:**/worktrees/night"]\npath = ~/work`,
      work: '[user]\nemail = work@example.com\n',
      ignores: '*.scratch\n',
    })
    const [dir, gitDir] = [join(user.data, 'night'), join(user.repo, '.git/worktrees/night')]
    for (const path of [dir, join(user.home, 'day')]) user.git(user.repo, 'worktree', 'add', '-q', path)
    const { sh } = await user.open({ projectDir: dir, topDir: dir, gitDir, hidden: [user.data, user.repo] })

    expect(await sh('touch b.txt c.scratch && git add -A && git commit -qm Work')).toMatchObject({ code: 0 })
    const commit = user.git(user.repo, 'show', '--name-only', '--format=%an %ae', 'night')
    expect(commit).toBe('Test "T" User work@example.com\n\nb.txt')
    const { out } = await sh('git config --global --list')
    expect(out).toContain('filter.lfs.required=true')
    expect(out).not.toContain('decoy')

    const guarded = ['.git', join(gitDir, 'commondir'), ...['config', 'hooks/x'].map((n) => join(user.repo, '.git', n))]
    const attempt = 'git worktree prune; cat "$1"; shift; for file; do (: >> "$file") && echo "$file"; done'
    expect((await sh(attempt, join(user.repo, 'a.txt'), ...guarded)).out).toBe('')
    expect(user.git(join(user.home, 'day'), 'branch', '--show-current')).toBe('day')
  })

  it('refuses a repository that is gone, holds the home, or whose git folder became a link', async () => {
    const user = newUser()
    await expect(user.open({ topDir: join(user.home, 'gone') })).rejects.toThrow('is gone')
    await expect(user.open({ topDir: user.home })).rejects.toThrow('holds your home folder')
    renameSync(join(user.repo, '.git'), join(user.home, 'private'))
    symlinkSync('../private', join(user.repo, '.git'))
    await expect(user.open()).rejects.toThrow('replaced by a link')
  })

  it('runs toolchains under the home, and shows none of their credentials', async () => {
    const user = newUser()
    const prints = (file: string) => `#!/bin/sh\ncat "${file}"\n`
    const secrets = ['.cargo/credentials.toml', '.nvm/v1/etc/npmrc', '.local/share/keyrings/login', 'code/notes', 'key']
    user.write({
      ...Object.fromEntries(secrets.map((path) => [path, 'decoy'])),
      '.cargo/bin/rustup': prints('$RUSTUP_HOME/toolchains/stable/name'),
      '.rustup/toolchains/stable/name': 'rust ',
      '.rustup/settings.toml': '',
      '.nvm/v1/lib/node_modules/tool/cli': prints('$(dirname "$(readlink -f "$0")")/../dep/name'),
      '.nvm/v1/lib/node_modules/dep/name': 'nvm ',
      '.pyenv/shims/snake': prints('$PYENV_ROOT/versions/3/name'),
      '.pyenv/versions/3/name': 'pyenv ',
      '.local/share/agent/versions/2/agent': prints('$(dirname "$(readlink -f "$0")")/name'),
      '.local/share/agent/versions/2/name': 'local',
      '.cache/ms-playwright/chromium-1/name': 'browser',
      'code/bin/own': '#!/bin/sh\n',
      'code/key': '#!/bin/sh\necho decoy\n',
    })
    const link = (path: string, target: string) => {
      mkdirSync(join(user.home, path, '..'), { recursive: true })
      symlinkSync(target, join(user.home, path))
    }
    link('.nvm/v1/bin/tool', '../lib/node_modules/tool/cli')
    link('.nvm/current', 'v1')
    link('.local/share/agent/latest', 'versions/2')
    link('.local/bin/agent', '../share/agent/latest/agent')
    // An earlier agent's doing, in a folder of the repository that is on PATH.
    link("it's $a [repo]/bin/planted", join(user.home, 'code/key'))
    link('project', user.repo)
    const folders = ['.cargo/bin', '.nvm/current/bin', '.pyenv/shims', '.local/bin', 'code/bin', 'project/bin', '']
    const { sh } = await user.open({
      projectDir: join(user.home, 'project'),
      hostEnv: { PATH: [...folders.map((path) => join(user.home, path)), user.hostEnv.PATH].join(':') },
      readable: [join(user.repo, 'bin/planted')],
    })
    expect(await sh('rustup && tool && snake && agent && own')).toMatchObject({ code: 0, out: 'rust nvm pyenv local' })
    expect((await sh('cat ~/.cache/ms-playwright/chromium-1/name')).out).toBe('browser')
    expect((await sh('cat bin/planted "$@"', ...secrets.map((path) => join(user.home, path)))).out).toBe('')
    expect((await sh('touch "$1"', join(user.home, '.cargo/bin/new'))).code).toBe(1)
  })

  it('keeps the repository writable and the data folder hidden under a readable folder', async () => {
    const user = newUser()
    const work = join(user.root, 'work')
    const repo = user.addRepo('../work/repo')
    user.write({ '../work/script': 'script', '../work/data/token': 'decoy' })
    const { sh } = await user.open({ ...repo, readable: [work], hidden: [user.data, join(work, 'data')] })
    expect((await sh('touch new && ! touch .git/config ../new && cat ../script ../data/token')).out).toBe('script')
  })

  it('shares a login and its refreshes between repositories, and nothing else of the home', async () => {
    const user = newUser()
    user.write({ 'decoy.json': '{"decoy":1}' })
    const agents = [{ ...AGENT, credentialFiles: ['.cli/auth.json'] }]
    const shared = join(user.data, 'logins/custom/.cli/auth.json')
    const login = await user.open({ agents })
    await login.sh(`mkdir ~/.cli; echo '{"token":1}' > ~/.cli/auth.json; echo hook > ~/.cli/settings`)
    await login.close()

    const [first, second] = await Promise.all([user.open({ agents }), user.open({ ...user.addRepo('other'), agents })])
    expect((await second.sh('cat ~/.cli/*')).out).toBe('{"token":1}')
    await second.sh(`cd ~/.cli; echo '{"token":2}' > new; mv new auth.json`)
    await expect.poll(() => readFileSync(join(first.homeDir!, '.cli/auth.json'), 'utf8')).toBe('{"token":2}\n')

    await second.sh('ln -sf "$1" ~/.cli/auth.json', join(user.home, 'decoy.json'))
    await second.close()
    expect(readFileSync(shared, 'utf8')).toBe('{"token":2}\n')
    await first.close()
    await sandboxes.builtin.remove(user.spec())
    expect([existsSync(first.homeDir!), existsSync(shared)]).toEqual([false, true])
    expect(user.warnings).toEqual([])
  })

  it("brings in copies of the user's skills only while asked to, whatever links an agent left", async () => {
    const user = newUser()
    user.write({ '.cli/skills/one.md': 'skill', 'elsewhere/kept': '' })
    const agents = [{ ...AGENT, configPaths: ['.cli/skills', '.cli/absent'] }]
    const sharing = await user.open({ agents, settings: { shareAgentConfig: true } })
    expect((await sharing.sh('cat ~/.cli/skills/one.md; echo changed > ~/.cli/skills/one.md')).out).toBe('skill')
    await user.open({ agents: [{ ...AGENT, configPaths: [] }], settings: { shareAgentConfig: true } })
    expect((await sharing.sh('ls ~/.cli')).out).toBe('skills')
    await sharing.sh('ln -sf "$1" ~/.gitconfig', join(user.home, 'elsewhere/kept'))
    expect((await (await user.open({ agents })).sh('ls ~/.cli; git config user.email')).out).toBe('test@example.com')
    expect(readFileSync(join(user.home, '.cli/skills/one.md'), 'utf8')).toBe('skill')
    expect(readFileSync(join(user.home, 'elsewhere/kept'), 'utf8')).toBe('')
  })

  it("gives a shell resizes and Ctrl-C, and no command another loop's terminal", async () => {
    const user = newUser()
    const session = await user.open()
    const shell = inTerminal(await session.launch({ argv: ['bash', '--norc', '-i'] }))
    shell.write(`sh -c 'trap "stty size" WINCH; echo wait$((1+1)); while :; do sleep 0.1; done'\r`)
    await expect.poll(shell.text).toContain('wait2')
    shell.resize(77, 33)
    await expect.poll(shell.text).toContain('33 77')
    expect((await session.sh('ls -l /proc/[0-9]*/fd')).out).toMatch(/^(?!.*ptmx).*socket/s)
    shell.write('\x03')
    await expect.poll(shell.text).toMatch(/\^C[^]*bash-[\d.]+[$#] $/)
    shell.write('exit 5\r')
    expect((await shell.exited).code).toBe(5)
  })

  it('runs nothing of the repository or the private home on the host', async () => {
    const user = newUser()
    const ran = join(user.root, 'ran')
    const script = `#!/bin/sh\n: > ${ran}\n`
    for (const name of ['bash', 'bwrap', 'git', 'rg']) user.write({ [`it's $a [repo]/bin/${name}`]: script })
    const session = await user.open({ hostEnv: { PATH: `${user.repo}/bin:${user.hostEnv.PATH}` } })
    writeFileSync(join(session.homeDir!, '.bashrc'), script)
    const command = { argv: ['true'], env: { BASH_ENV: join(session.homeDir!, '.bashrc') } }
    expect((await session.exec(command, { ...PATIENT, input: '' })).code).toBe(0)
    expect(readdirSync(user.root)).toEqual(['home'])
  })

  it('starts another runner when its own is killed', async () => {
    const { execQuick } = await newUser().open()
    const failure = execQuick({ argv: ['sh', '-c', 'kill -KILL $PPID'] }, PATIENT)
    await expect(failure).rejects.toMatchObject({ code: 'sandbox-error' })
    expect((await execQuick({ argv: ['git', 'status'] }, PATIENT)).code).toBe(0)
  })
})
