import { join } from 'node:path'
import { expect, onTestFinished } from 'vitest'
import { attachEngine } from '@main/api/host/attach-engine'
import { createCli } from '../support/cli'
import { CHECK, sampleRepo, type SampleRepo, type Step } from '../support/sample-repo'
import { launchApp } from './app'
import { startSession } from './session'

/** A user with a desktop, a home and a data folder, all of which go when the test ends. */
export async function newUser(options?: Parameters<typeof startSession>[0]) {
  const session = await startSession(options)
  const cli = createCli()
  onTestFinished(() => cli.dispose())

  /** The engine as a command would reach it, for setting things up and for looking behind the window. */
  async function engine() {
    await expect.poll(async () => (await attachEngine(cli.dataFolder))?.close().then(() => true)).toBe(true)
    const attached = (await attachEngine(cli.dataFolder))!
    onTestFinished(() => attached.close())
    return attached
  }

  return {
    session,
    cli,
    engine,
    sample: (name: string, ...steps: Step[]) => sampleRepo(join(cli.scratch, name), { steps }),
    launch: (...args: string[]) => launchApp(session, cli, ...args),

    /** Registers the repository, if it is new, and sets it to its scripted agent. */
    async configure(repo: SampleRepo, sandbox: 'none' | 'builtin' = 'none') {
      const { client } = await engine()
      const { id: repoId } = await client.call('repos.add', { path: repo.dir })
      const settings = { agent: 'custom' as const, agentArgs: repo.agentArgs, sandbox, checks: [CHECK] }
      await client.call('settings.set', { repoId, settings })
      return { client, repoId, start: () => client.call('runs.start', { repoId, overrides: {} }) }
    },
  }
}

export function isAlive(pid: number) {
  try {
    return process.kill(pid, 0)
  } catch {
    return false
  }
}
