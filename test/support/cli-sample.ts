import { mkdtempSync } from 'node:fs'
import { join } from 'node:path'
import type { TestCli } from './cli'
import { CHECK, type SampleOptions, sampleRepo } from './sample-repo'

/** A sample repository in the command's scratch folder. `runArgs` makes the arguments that run its scripted agent. */
export function cliSample(cli: TestCli, options?: SampleOptions) {
  const repo = sampleRepo(mkdtempSync(join(cli.scratch, 'my repo ')), options)
  const defaults = ['--agent', 'custom', '--sandbox', 'none', '--check', CHECK]
  return { ...repo, runArgs: (...flags: string[]) => ['run', repo.dir, ...defaults, ...flags, '--', ...repo.agentArgs] }
}
