import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { withTarget } from '@main/features/setup/target'
import type { Client, TopicInput } from '@shared/contract'
import type { PreflightFinding } from '@shared/contract/setup'
import type { Failure } from '@shared/errors'
import { describe, expect, it } from 'vitest'
import { agents } from '@main/adapters/agents/registry'
import { reportRefusal } from '@main/engine/fleet/accounts'
import { agentStatus } from '@main/features/setup/agent-status'
import { testEngine, testRepo } from '../support/engine'
import { sampleRepo } from '../support/sample-repo'
import { countSleepers, uniqueSeconds } from '../support/sandbox'

const SECRET = 'dummy-key-4711'

/** Stands in for Claude Code's version and its paste-a-code login. */
function installLoginProgram(scratch: string) {
  const script = `#!/bin/sh
case $* in
  --version) echo '2.1.7 (Claude Code)' ;;
  'auth login') printf 'Paste the code: '; read -r code; mkdir -p ~/.claude
    echo "{\\"accessToken\\":\\"$code\\"}" > ~/.claude/.credentials.json ;;
  *) exit 1 ;;
esac
`
  rmSync(join(scratch, 'bin/claude'))
  writeFileSync(join(scratch, 'bin/claude'), script, { mode: 0o755 })
}

function preflight(client: Client, input: Partial<TopicInput<'preflight'>>) {
  return new Promise<PreflightFinding[]>((resolve, reject) => {
    const hear = ({ findings, doing }) => doing === null && resolve(findings)
    client.subscribe('preflight', { quick: false, ...input }, hear, reject)
  })
}

const about = (findings: PreflightFinding[], topic: string) => findings.filter((finding) => finding.topic === topic)

function openConsole(client: Client, input: Omit<TopicInput<'console'>, 'cols' | 'rows'>) {
  const seen = {
    consoleId: '',
    text: '',
    code: undefined as number | null | undefined,
    failure: null as Failure | null,
  }
  const leave = client.subscribe(
    'console',
    { cols: 80, rows: 24, ...input },
    (event) => {
      if (event.type === 'opened') seen.consoleId = event.consoleId
      else if (event.type === 'data') seen.text += event.text
      else seen.code = event.code
    },
    (failure) => (seen.failure = failure),
  )
  async function type(line: string) {
    await expect.poll(() => seen.consoleId || seen.failure).toBeTypeOf('string')
    await client.call('console.write', { consoleId: seen.consoleId, text: `${line}\r` })
  }
  return { seen, leave, type }
}

describe('preflight', () => {
  it('covers every topic in a folder that it neither registers nor changes', async () => {
    const { client, scratch, home, env, overview } = await testEngine()
    installLoginProgram(scratch)
    const sample = sampleRepo(join(scratch, 'visited'))
    const refs = sample.git('for-each-ref')
    const overrides = { env: ['CLAUDE_CODE_OAUTH_TOKEN'], checks: ['test ! -e ../data/nightloop.db'] }
    const findings = await preflight(client, {
      path: sample.dir,
      overrides,
      env: { ...env, CLAUDE_CODE_OAUTH_TOKEN: SECRET },
    })

    const topics = 'Agent Login Billing Sandbox Plan Disk Power Notifications Self-test Changes Commits Checks'
    expect(findings.map(({ topic }) => topic).join(' ')).toBe(topics)
    expect(findings.filter(({ topic, level }) => level !== 'ok' && topic !== 'Disk' && topic !== 'Power')).toEqual([])
    expect(findings[0].message).toBe('Claude Code 2.1.7 is installed.')
    expect((await overview()).repos).toEqual([])
    expect(readdirSync(join(home, 'sandboxes'))).toEqual([])
    expect([sample.git('status', '--porcelain', '--ignored'), sample.git('for-each-ref')]).toEqual(['', refs])
  })

  it('says who gets billed, and never shows a key', async () => {
    const { client, scratch, env, repo } = await testRepo({ settings: { agent: 'claude' } })
    installLoginProgram(scratch)
    const billing = async (names: string[], ANTHROPIC_API_KEY: string) => {
      const input = { repoId: repo.id, quick: true, overrides: { env: names }, env: { ...env, ANTHROPIC_API_KEY } }
      const findings = await preflight(client, input)
      expect(JSON.stringify(findings)).not.toContain(SECRET)
      return about(findings, 'Billing')
        .map(({ level, message }) => `${level}: ${message}`)
        .join('\n')
    }
    expect(await billing([], SECRET)).toMatch(/^warning: Your shell holds ANTHROPIC_API_KEY.*does not get it/)
    expect(await billing(['ANTHROPIC_API_KEY'], SECRET)).toMatch(/^warning: Claude Code gets ANTHROPIC_API_KEY/)
    mkdirSync(join(repo.dir, '.claude'))
    writeFileSync(join(repo.dir, '.claude/settings.json'), JSON.stringify({ env: { ANTHROPIC_API_KEY: SECRET } }))
    expect(await billing([], '')).toMatch(/^warning: .claude\/settings.json sets ANTHROPIC_API_KEY/)
  })

  it('gives each problem its fix', async () => {
    const { client, env, repo } = await testRepo()
    writeFileSync(join(repo.dir, 'draft.txt'), 'mine')
    writeFileSync(join(repo.dir, '.agent/tasks.json'), '[{"id": "TASK-1",')
    repo.git('config', 'commit.gpgSign', 'true')
    repo.git('config', 'gpg.program', 'false')
    const overrides = { agentArgs: ['no-such-agent'], env: ['UNSET'], checks: ['echo 2 tests failed; exit 1'] }
    const problems = (await preflight(client, { repoId: repo.id, overrides, env })).filter(
      ({ level }) => level !== 'ok',
    )

    const expected = {
      Agent: ['error', 'no-such-agent was not found'],
      Variables: ['warning', 'UNSET'],
      Sandbox: ['warning', 'no sandbox'],
      Plan: ['error', '.agent/tasks.json'],
      Changes: ['warning', 'draft.txt'],
      Commits: ['error', 'signing'],
      Checks: ['warning', 'already fails.\n2 tests failed'],
    }
    for (const [topic, [level, words]] of Object.entries(expected)) {
      expect(about(problems, topic)).toEqual([
        { topic, level, message: expect.stringContaining(words), fix: expect.any(String) },
      ])
    }
    expect(repo.git('config', 'commit.gpgSign')).toBe('true')
  })

  it('reports a stale git lock and leaves it in place', async () => {
    const { client, env, repo } = await testRepo()
    const lock = join(repo.dir, '.git/index.lock')
    writeFileSync(lock, '')
    utimesSync(lock, 0, 0)
    const findings = await preflight(client, { repoId: repo.id, env, quick: true })
    expect(about(findings, 'Commits').at(-1)).toMatchObject({
      level: 'warning',
      message: expect.stringContaining('index.lock'),
    })
    expect(existsSync(lock)).toBe(true)
  })

  it('does not give another agent the saved agent’s arguments, as a run would not', async () => {
    const { client, env, repo } = await testRepo({ settings: { agent: 'claude', agentArgs: ['true'] } })
    const findings = await preflight(client, { repoId: repo.id, env, quick: true, overrides: { agent: 'custom' } })
    expect(about(findings, 'Agent')).toMatchObject([{ level: 'error', message: 'The custom agent has no command.' }])
  })

  it('ends a running check when its subscriber leaves', async () => {
    const seconds = uniqueSeconds()
    const { client, env, repo } = await testRepo({ settings: { checks: [`sleep ${seconds}`] } })
    const leave = client.subscribe('preflight', { repoId: repo.id, env, quick: false }, () => {})
    await expect.poll(() => countSleepers(seconds)).toBe(1)
    leave()
    await expect.poll(() => countSleepers(seconds)).toBe(0)
  })
})

describe('the console', () => {
  it('logs in once, with no repository, for every repository and for the loops that wait', async () => {
    const { client, engine, scratch, env, addRepo } = await testEngine()
    installLoginProgram(scratch)
    const status = () => agentStatus(agents.claude, env, engine.folders.logins)
    expect(await status()).toMatchObject({ version: '2.1.7', loggedIn: false })
    reportRefusal(engine, 'claude', { kind: 'login', message: 'Not logged in', resetsAt: null }, 1000)

    const login = openConsole(client, { login: 'claude', env })
    await login.type('pasted-code')
    await expect.poll(() => login.seen.code).toBe(0)
    expect((await status()).loggedIn).toBe(true)
    expect([engine.fleet.gate('claude').loginLost, engine.inbox.items]).toEqual([false, []])
    expect(existsSync(join(env.HOME, '.claude'))).toBe(false)

    const repo = await addRepo({ settings: { agent: 'claude', sandbox: 'builtin' } })
    const shell = openConsole(client, { repoId: repo.id, login: null, env })
    await shell.type('cp ~/.claude/.credentials.json seen.json; exit 3')
    await expect.poll(() => shell.seen.code).toBe(3)
    expect(readFileSync(join(repo.dir, 'seen.json'), 'utf8')).toContain('pasted-code')
  })

  it('gives a shell that follows its size and ends with its viewer', async () => {
    const { client, env, repo } = await testRepo({ settings: { sandbox: 'builtin' } })
    const seconds = uniqueSeconds()
    const shell = openConsole(client, { repoId: repo.id, login: null, env })
    await shell.type(`sleep ${seconds} &`)
    await client.call('console.resize', { consoleId: shell.seen.consoleId, cols: 101, rows: 31 })
    await shell.type('stty size')
    await expect.poll(() => shell.seen.text).toContain('31 101')
    await expect.poll(() => countSleepers(seconds)).toBe(1)
    shell.leave()
    await expect.poll(() => countSleepers(seconds)).toBe(0)
    await expect.poll(() => shell.type('true').catch(({ code }) => code)).toBe('not-found')
  })

  it('can be asked for several times at once before there is any repository', async () => {
    const { engine, env } = await testEngine()
    const opened = Array.from({ length: 8 }, () => withTarget(engine, { env }, async ({ checkout }) => checkout.path))
    expect(new Set(await Promise.all(opened)).size).toBe(1)
  })

  it('says why there is nothing to log in to', async () => {
    const { client, env } = await testEngine()
    const custom = openConsole(client, { login: 'custom', env })
    const missing = openConsole(client, { login: 'amp', env: { ...env, PATH: '/nonexistent' } })
    await expect.poll(() => custom.seen.failure?.message).toContain('Open a shell')
    await expect.poll(() => missing.seen.failure?.message).toContain('npm install -g @ampcode/cli')
  })
})

it('says that the built-in sandbox publishes ports only while it is open', async () => {
  const { client, env, repo } = await testRepo({ settings: { sandbox: 'builtin' } })
  await expect(client.call('setup.publishPorts', { repoId: repo.id, env })).rejects.toThrow(
    /only while a run or a shell/,
  )
})
