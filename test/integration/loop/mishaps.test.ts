import { execFileSync, spawnSync } from 'node:child_process'
import { mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { foldersOf } from '@main/engine/folders'
import { openStore } from '@main/adapters/storage/store'
import { createCli, isRunning, type CliOptions } from '../../support/cli'
import { CHECK, sampleRepo, type SampleRepo } from '../../support/sample-repo'
import { serveEngine } from '../../support/served-engine'
import { needs } from '../../support/needs'

function scratchCli(options?: CliOptions) {
  const cli = createCli(options)
  onTestFinished(() => cli.dispose())
  return cli
}

async function start({ client }: Awaited<ReturnType<typeof serveEngine>>, repo: SampleRepo, overrides = {}) {
  const { id: repoId } = await client.call('repos.add', { path: repo.dir })
  const scripted = { agent: 'custom' as const, agentArgs: repo.agentArgs, sandbox: 'none' as const, checks: [CHECK] }
  await client.call('runs.start', { repoId, overrides: { ...scripted, ...overrides } })
}

test('uncommitted work in a worktree outlives a kill and a cleared temporary folder', async () => {
  const cli = scratchCli()
  const temp = join(cli.scratch, 'temp')
  mkdirSync(temp)
  Object.assign(cli.env, { TMPDIR: temp })
  const repo = sampleRepo(join(cli.scratch, 'repo'), {
    tasks: 1,
    steps: [(a) => (a.write('half.js', 'half done'), a.meet()), (a) => a.finish()],
  })
  const first = await serveEngine(cli)
  await start(first, repo, { worktree: true })
  const survivor = await repo.reached()
  await first.kill()
  rmSync(temp, { recursive: true })
  mkdirSync(temp)

  const { overview } = await serveEngine(cli)
  await expect.poll(async () => (await overview()).repos[1]!.lastEnding?.outcome).toBe('complete')
  expect(repo.git('show', `${(await overview()).repos[1]!.branch}:half.js`)).toBe('half done')
  expect(isRunning(survivor)).toBe(false)
})

test('stopping a run that a crash cut off takes its rejected work off the branch', async () => {
  const cli = scratchCli()
  const repo = sampleRepo(join(cli.scratch, 'repo'), {
    steps: [(a) => (a.write('broken', ''), a.finish()), (a) => a.meet()],
  })
  const engine = await serveEngine(cli)
  await start(engine, repo)
  await repo.reached()
  await engine.kill()
  expect(await cli.run(['stop', repo.dir])).toMatchObject({ code: 0 })
  expect([repo.subjects(), repo.status()]).toEqual([['Start'], []])
})

test('with a bare PATH, the agent and the check are found through the interactive profile', async () => {
  const cli = scratchCli({ env: { PATH: '/usr/bin:/bin', SHELL: '/bin/bash' } })
  const tools = join(cli.home, 'tools')
  const repo = sampleRepo(join(cli.scratch, 'repo'), { tasks: 1 })
  mkdirSync(tools)
  writeFileSync(join(tools, 'my-agent'), `#!/bin/sh\nexec ${process.execPath} ${repo.agentArgs[1]}\n`, { mode: 0o755 })
  writeFileSync(join(tools, 'my-check'), '#!/bin/sh\n', { mode: 0o755 })
  writeFileSync(join(cli.home, '.bash_profile'), `case $- in *i*) PATH=${tools}:$PATH ;; esac\n`)
  const engine = await serveEngine(cli)
  await start(engine, repo, { agentArgs: ['my-agent'], checks: ['my-check'] })
  await expect.poll(async () => (await engine.overview()).repos[0]!.lastEnding).toBeTruthy()
  expect((await engine.overview()).repos[0]).toMatchObject({ lastEnding: { outcome: 'complete' }, verified: 1 })
})

const OWN_MOUNTS = ['--user', '--map-root-user', '--mount']

test.runIf(
  needs(
    spawnSync('unshare', [...OWN_MOUNTS, 'mount', '-t', 'tmpfs', 'tmpfs', tmpdir()]).status === 0,
    'a mount namespace',
  ),
)('a full disk ends the run with its cause, and once there is room the work is credited', async () => {
  const cli = scratchCli()
  const disk = join(cli.scratch, 'disk')
  const repo = sampleRepo(join(cli.scratch, 'repo'), {
    steps: [
      (a) => {
        a.finish()
        a.spawn('dd', ['if=/dev/zero', 'of=../disk/filler'], { stdio: 'ignore' })
      },
      (a) => a.finish(),
    ],
  })
  mkdirSync(disk)
  // The small disk holds the data folder, and is gone when this script and the engine have ended.
  const script = `mount -t tmpfs -o size=8m tmpfs "$DISK" || exit
      "$@" serve > "$DISK/served" & until grep -qs token "$DISK/served"; do kill -0 $! || exit; sleep 0.1; done
      run() { "$@" run --json --sandbox none --check true -a custom -- ${repo.agentArgs.join(' ')} | tail -n 1; }
      run "$@"; rm "$DISK/filler"; run "$@"; "$@" history --json | tr -d '\\n'
      kill $!; wait`
  const env = { ...cli.env, DISK: disk, NIGHTLOOP_HOME: join(disk, 'data') }
  const args = [...OWN_MOUNTS, 'sh', '-c', script, 'sh', ...cli.command]
  const output = execFileSync('unshare', args, { cwd: repo.dir, env, encoding: 'utf8', stdio: 'pipe' })
  expect(output.split('\n').map((line) => JSON.parse(line))).toMatchObject([
    { outcome: 'internal', message: expect.stringContaining('disk is full') },
    { outcome: 'complete', unverified: 0 },
    [{ verdict: 'verified' }, { verdict: 'verified' }],
  ])
  expect(repo.subjects()).toEqual(['Do TASK-2', 'Do TASK-1', 'Start'])
})

test('what the user commits in the days after a crash is never rolled back with the agent’s work', async () => {
  const cli = scratchCli()
  const repo = sampleRepo(join(cli.scratch, 'repo'), {
    steps: [(a) => (a.write('half.js', ''), a.meet()), (a) => a.write('locked', '')],
  })
  const first = await serveEngine(cli)
  await start(first, repo, { protect: ['locked'], maxIterations: 2 })
  await repo.reached()
  await first.kill()
  const { db } = openStore(foldersOf(cli.dataFolder).database)
  db.exec(`UPDATE iterations SET startedAt = '2020-01-01T00:00:00.000Z'`)
  db.close()
  repo.write({ 'mine.js': '' })
  repo.commit('Mine')

  const { overview } = await serveEngine(cli)
  await expect.poll(async () => (await overview()).repos[0]!.lastEnding?.outcome).toBe('max-iterations')
  expect([repo.subjects(), repo.read('locked')]).toEqual([['Mine', 'Start'], null])
})
