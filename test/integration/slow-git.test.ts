import { execFileSync } from 'node:child_process'
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { createCli } from '../support/cli'
import { CHECK, sampleRepo } from '../support/sample-repo'
import { serveEngine } from '../support/served-engine'

test('while git hangs in one repository, another runs to its end and shows a 20,000-line diff', async () => {
  const cli = createCli()
  onTestFinished(() => cli.dispose())
  const [bin, hang, hanging] = ['bin', 'hang', 'hanging'].map((name) => join(cli.scratch, name))
  const git = execFileSync('sh', ['-c', 'command -v git'], { encoding: 'utf8' }).trim()
  const wrapper = `case $PWD in */slow*) while [ -e ${hang} ]; do : > ${hanging}; sleep 0.1; done;; esac; exec ${git} "$@"`
  mkdirSync(bin)
  writeFileSync(join(bin, 'git'), `#!/bin/sh\n${wrapper}\n`, { mode: 0o755 })
  cli.env.PATH = bin + delimiter + cli.env.PATH
  const { client, overview } = await serveEngine(cli)

  async function add(name: string) {
    const steps = [(agent) => (agent.write('big.txt', 'line\n'.repeat(20_000)), agent.finish())]
    const repo = sampleRepo(join(cli.scratch, name), { tasks: 1, steps })
    const { id: repoId } = await client.call('repos.add', { path: repo.dir })
    const overrides = { agent: 'custom' as const, agentArgs: repo.agentArgs, sandbox: 'none' as const, checks: [CHECK] }
    return { repoId, start: () => client.call('runs.startDetached', { path: repo.dir, overrides, env: cli.env }) }
  }
  const [slow, quick] = [await add('slow'), await add('quick')]
  const outcomes = async () => (await overview()).repos.map(({ lastEnding }) => lastEnding?.outcome)

  writeFileSync(hang, '')
  await slow.start()
  await expect.poll(() => existsSync(hanging)).toBe(true)
  await quick.start()
  await expect.poll(outcomes).toEqual([undefined, 'complete'])
  const diff = await client.call('diff.files', { repoId: quick.repoId, target: { kind: 'iteration', iteration: 1 } })
  expect(diff.files).toContainEqual(expect.objectContaining({ path: 'big.txt', linesAdded: 20_000 }))
  rmSync(hang)
  await expect.poll(outcomes).toEqual(['complete', 'complete'])
})
