import { execFile } from 'node:child_process'
import { delimiter, dirname, join } from 'node:path'
import { promisify } from 'node:util'
import { describe, expect, it, onTestFinished, type TestContext } from 'vitest'
import { attachEngine } from '@main/api/host/attach-engine'
import { createCli, jsonLines } from '../support/cli'
import { testUser } from '../support/cli-user'
import { needsLinux } from '../support/needs'
import { cargo, cmake, go, maven } from '../support/projects/compiled'
import { husky, playwright, pnpm } from '../support/projects/node'
import { postgresql } from '../support/projects/postgresql'
import type { Machine, Project } from '../support/projects/project'
import { preCommit, uv } from '../support/projects/python'
import { sampleRepo, type Step } from '../support/sample-repo'
import { toolchainOrSkip } from '../support/toolchains'

/** A toolchain may have to be installed first. */
const PATIENT = { timeout: 15 * 60_000 }
const SYSTEM_PATH = [dirname(process.execPath), '/usr/bin', '/bin']

const PROJECTS: Record<string, Project> = {
  'npm with husky and commitlint': husky,
  'a pnpm workspace': pnpm,
  uv,
  'a conda venv with pre-commit': preCommit,
  Go: go,
  Cargo: cargo,
  Maven: maven,
  CMake: cmake,
  Playwright: playwright,
  PostgreSQL: postgresql,
}

const doTheWork: Step = async (agent) => {
  const code = await new Promise((done) => agent.spawn('sh', ['-ex', 'work.sh'], { stdio: 'inherit' }).on('exit', done))
  if (code !== 0) throw new Error(`work.sh ended with ${code}`)
  agent.tick()
  if (agent.read('who-commits') === 'agent') agent.commit('feat: do the task')
}

/** The project as its user has it: under their home, installed, committed. */
async function userWith(project: Project, context: TestContext) {
  const bins: Machine['bins'] = {}
  for (const name of project.toolchains) bins[name] = await toolchainOrSkip(context, name)
  const onPath = project.toolchains.filter((name) => !project.offPath?.includes(name)).map((name) => bins[name]!)
  const cli = createCli({ unprivileged: true })
  onTestFinished(() => cli.dispose())
  const env = { ...cli.env, PATH: [...onPath, dirname(cli.command[0]!), ...SYSTEM_PATH].join(delimiter) }

  const files = {
    ...project.files,
    'who-commits': project.hasHooks ? 'nightloop' : 'agent',
    'work.sh': `${project.work}\n`,
  }
  const repo = sampleRepo(join(cli.home, 'code/sample'), { tasks: 1, files, steps: [doTheWork], commit: false })
  cli.own(cli.home)
  const { ids } = testUser(true, cli.scratch)
  const sh: Machine['sh'] = (script, ...values) =>
    promisify(execFile)('sh', ['-ec', script, 'sh', ...values], { cwd: repo.dir, env, ...ids }).then(
      ({ stdout }) => stdout.trim(),
      (error) => Promise.reject(new Error(`${error.message}\n${error.stdout}`)),
    )
  const flags = (await project.setUp?.({ home: cli.home, bins, sh })) ?? []
  await sh('git add -A && git commit --no-verify -qm "chore: start"')
  const nightloop = (command: string, ...more: string[]) =>
    cli.run([command, repo.dir, '--json', '--agent', 'custom', ...more, '--', ...repo.agentArgs], { env })
  return { cli, repo, sh, flags, nightloop }
}

describe.runIf(needsLinux())('a loop with detected checks in the built-in sandbox', () => {
  for (const place of ['in place', 'in a worktree']) {
    it.for(Object.keys(PROJECTS))(`${place}: %s`, PATIENT, async (name, context) => {
      const project = PROJECTS[name]!
      const { cli, repo, sh, flags, nightloop } = await userWith(project, context)
      await cli.serve()
      const engine = (await attachEngine(cli.dataFolder))!
      onTestFinished(() => engine.close())
      const run = await nightloop('run', '--once', ...flags, ...(place === 'in place' ? [] : ['--worktree']))
      const folder = (await sh('git worktree list --porcelain')).match(/(?<=^worktree ).*/gm)!.at(-1)!
      const log = async () => (await cli.run(['log', folder])).stdout
      const { client } = engine
      const { id: repoId } = (await client.call('repos.find', { path: folder }))!
      const { verdict, checks } = await client.call('history.get', { repoId, iteration: 1 })

      if (verdict !== 'verified') expect.fail([verdict, JSON.stringify(checks), run.stderr, await log()].join('\n'))
      expect(jsonLines(run.stdout).at(-1)).toMatchObject({ outcome: 'complete' })
      expect(checks.map(({ output }) => output).join('\n')).toMatch(project.passed)
      expect(folder === repo.dir).toBe(place === 'in place')
      expect(await sh('git -C "$1" status --porcelain; git -C "$1" log -1 --format=%s', folder)).toBe(
        project.hasHooks ? 'feat: part 1 (TASK-1)' : 'feat: do the task',
      )
      if (project.afterwards && place === 'in place') await sh(project.afterwards)
    })
  }

  it.for([husky, preCommit])('has doctor try the hooks in a copy, %$', PATIENT, async (project, context) => {
    const { nightloop, sh } = await userWith(project, context)
    const { findings } = JSON.parse((await nightloop('doctor', '--check', 'true')).stdout)
    expect(findings.filter(({ topic }) => topic === 'Hooks')).toMatchObject([{ level: 'ok' }])
    expect(await sh('git status --porcelain; git stash list')).toBe('')
  })

  it("has doctor name the database's port first", PATIENT, async (context) => {
    const { flags, nightloop } = await userWith(postgresql, context)
    const { findings } = JSON.parse((await nightloop('doctor')).stdout)
    expect(findings.filter(({ topic }) => topic === 'Checks' || topic === 'Self-test')).toMatchObject([
      { level: 'ok' },
      { level: 'warning', fix: expect.stringContaining(flags.join(' ')) },
    ])
  })
})
