import { mkdir, rm, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { NightloopError } from '@shared/errors'
import { MINUTE_MS } from '@shared/format'
import type { RepoSettings } from '@shared/model/settings'
import { startRun, stopRuns, type Engine } from '@main/engine'
import type { Environment } from '@main/adapters/process/command'
import { entryPath } from '@main/adapters/process/entries'
import { hostExec } from '@main/adapters/process/exec'
import { findProgram } from '@main/adapters/process/find-program'
import { forHost } from '@main/adapters/process/host-path'
import { launcherScript } from '@main/adapters/process/launcher'
import { loginEnvironment } from '@main/adapters/process/login-environment'
import { quote } from '@main/adapters/process/shell'
import { sandboxes } from '@main/adapters/sandboxes/registry'
import { json, type Sample } from './sample'
import { SAMPLE_PLANS } from './sample-plans'
import { SAMPLES } from './samples'

/** Room for every task, the retries, and the tasks behind the question once it is answered. */
const ITERATION_CAP = 12

const demoFolder = (engine: Engine): string => join(engine.folders.home, 'demo')

const asWord = (path: string): string => (process.platform === 'win32' ? `"${path}"` : quote(path))

/** Makes the sample repositories afresh and starts them. Returns their ids. */
export async function startDemo(engine: Engine): Promise<string[]> {
  await removeDemo(engine)
  const env = await loginEnvironment()
  // The agent is our own script, so the demo can do without a sandbox. The repository's header says so.
  const sandbox = (await sandboxes.builtin.probe(env)).problem === null ? 'builtin' : 'none'
  const repos = await Promise.all(
    SAMPLES.map((sample) => createSample(join(demoFolder(engine), sample.name), sample, env)),
  )
  const ids = []
  for (const { dir, settings } of repos) {
    const checkout = await engine.checkouts.add(dir, true)
    await checkout.update({ settings: { ...settings, sandbox } })
    ids.push(checkout.id)
  }
  await Promise.all(repos.map(({ dir }) => startRun(engine, { path: dir, origin: 'app', overrides: {} })))
  return ids
}

export async function removeDemo(engine: Engine): Promise<void> {
  const samples = engine.checkouts.all().filter(({ record }) => record.demo)
  await stopRuns(samples)
  for (const checkout of samples.reverse()) await engine.checkouts.erase(checkout)
  for (const { id, demo } of engine.store.repos.all()) if (demo) engine.store.repos.erase(id)
  await rm(demoFolder(engine), { recursive: true, force: true, maxRetries: 3 })
}

async function createSample(
  dir: string,
  sample: Sample,
  env: Environment,
): Promise<{ dir: string; settings: Partial<RepoSettings> }> {
  const files = {
    'package.json': json({ name: sample.name, private: true, type: 'module', scripts: { test: 'node --test' } }),
    ...sample.files,
    ...SAMPLE_PLANS[sample.format].write(sample),
  }
  for (const [file, text] of Object.entries(files)) {
    await mkdir(dirname(join(dir, file)), { recursive: true })
    await writeFile(join(dir, file), text)
  }
  const exec = hostExec({ cwd: dir, env: forHost(env), keepLeftovers: true })
  for (const args of [
    ['init', '--quiet', '--initial-branch=main', '--template='],
    ['config', 'user.name', 'Scripted demo agent'],
    ['config', 'user.email', 'demo@example.com'],
    ['config', 'commit.gpgSign', 'false'],
    ['config', 'core.hooksPath', '.git/hooks'],
    ['add', '--all', '--force'],
    ['commit', '--quiet', '--message', 'Start the sample project'],
  ]) {
    const { code, stderr } = await exec({ argv: ['git', ...args] }, { timeoutMs: MINUTE_MS })
    if (code !== 0)
      throw new NightloopError('usage', `The demo needs git 2.28 or newer, which failed: ${stderr.trim()}`)
  }

  const agent = entryPath('demo-agent')
  const node = !agent.includes('.asar') && (await findProgram('node', env)) ? 'node' : await lendOwnRuntime(dir)
  const settings: Partial<RepoSettings> = {
    agent: 'custom',
    agentArgs: [node, agent, sample.name],
    checks: [`${node === 'node' ? node : asWord(node)} --test`],
    onBlock: 'continue',
    maxIterations: ITERATION_CAP,
    // Lanes go first in the queue, or the other samples would leave them one place to share.
    ...(sample.lanes && { parallel: sample.lanes, priority: 1 }),
  }
  return { dir, settings }
}

/** The installed app stands in for Node: the machine may have none, and no other program can read the app's archive. */
async function lendOwnRuntime(dir: string): Promise<string> {
  // The whole path, since in a lane `.git` is a file.
  const file = join(dir, '.git', process.platform === 'win32' ? 'node.cmd' : 'node')
  await writeFile(file, launcherScript([], 'Node, for the demo'), { mode: 0o755 })
  return file
}
