import { execFile } from 'node:child_process'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { delimiter, dirname, join } from 'node:path'
import { promisify } from 'node:util'
import { expect, onTestFinished } from 'vitest'
import { createCli, jsonLines } from './cli'
import { cliSample } from './cli-sample'
import { PROJECT_ROOT } from './cli-user'

const THIS_NODE = dirname(process.execPath)

/** Removed when the test ends. */
export function installFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'nl-install-'))
  onTestFinished(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }))
  return folder
}

/** The npm of the Node in `nodeBin`, without what the npm that runs these tests has put in the environment about itself. */
export async function npm(args: string[], cwd: string, nodeBin = THIS_NODE) {
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(NODE_ENV|npm_(?!config_)|npm_config_.*prefix)/.test(name),
  )
  // Optimising SQLite takes minutes, and changes nothing that is tested.
  const fastCompile = { CFLAGS: '-O0', CXXFLAGS: '-O0', JOBS: 'max' }
  const env = { ...Object.fromEntries(inherited), ...fastCompile, PATH: nodeBin + delimiter + process.env.PATH }
  return (await promisify(execFile)('npm', args, { cwd, env })).stdout.trim()
}

export async function packTarball(folder: string) {
  return join(folder, await npm(['pack', '--silent', '--pack-destination', folder], PROJECT_ROOT))
}

/** Does with an installed command what a new user would: the demo, a run in the sandbox, and the UI. */
export async function expectWorkingInstall(command: string, nodeBin = THIS_NODE) {
  const cli = createCli({ command: [command], env: { PATH: nodeBin + delimiter + process.env.PATH } })
  onTestFinished(() => cli.dispose())

  expect(await cli.run(['demo', '--headless'])).toMatchObject({ code: 0, stdout: expect.stringContaining('Verified') })

  // The check runs no test, so only a grammar can show that one was skipped.
  const files = { 'test_sum.py': 'def test_sum():\n    assert sum([1, 2]) == 3\n' }
  const steps = [
    (agent) => (agent.write('test_sum.py', `@pytest.mark.skip\n${agent.read('test_sum.py')}`), agent.finish()),
    (agent) => agent.finish(),
  ]
  const run = await cli.run(cliSample(cli, { tasks: 1, files, steps }).runArgs('--sandbox', 'builtin', '--json'))
  expect(jsonLines(run.stdout).filter(({ type }) => /^(iteration|run)-ended$/.test(type))).toMatchObject([
    { verdict: 'rejected', violations: [{ kind: 'test-skipped' }] },
    { verdict: 'verified' },
    { outcome: 'complete' },
  ])

  const [, origin] = await cli.start(['serve']).waitFor(/(http:\S+)\/#token=/)
  const script = /src="\.(\S+\.js)"/.exec(await (await fetch(origin!)).text())![1]
  expect((await fetch(origin! + script)).status).toBe(200)
}
