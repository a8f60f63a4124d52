import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { RepoSettings } from '@shared/model/settings'
import { testRepo } from './engine'
import { githubStandIn } from './github-stand-in'
import { issueAgent } from './issue-agent'
import type { SampleOptions } from './sample-repo'

interface Repo {
  git(...args: string[]): string
}

/** Makes a GitHub stand-in the repository's origin. The user's own git settings lead its pushes to a folder. */
export async function hostOnStandIn(repo: Repo, scratch: string, home: string) {
  const bare = join(scratch, 'remote.git')
  const remoteGit = (...args: string[]) => repo.git('--git-dir', bare, ...args)
  const hub = await githubStandIn((branch) => remoteGit('rev-parse', branch))
  repo.git('init', '-q', '--bare', bare)
  repo.git('push', '-q', bare, 'main')
  repo.git('remote', 'add', 'origin', `${hub.address}.git`)
  writeFileSync(join(home, '.gitconfig'), `[url "${bare}"]\ninsteadOf = ${hub.address}.git\n`, { flag: 'a' })
  const branches = () => remoteGit('for-each-ref', '--format=%(refname:short)').split('\n')
  return { ...hub, bare, remoteGit, branches }
}

/** An engine with a repository that has no plan, and whose runs work on the stand-in's issues labelled "night". */
export async function issueRepo(body?: string, options: SampleOptions = {}) {
  const setup = await testRepo({ tasks: null, files: { 'shared.txt': 'one\n' }, ...options })
  const { repo, scratch, env } = setup
  const hub = await hostOnStandIn(repo, scratch, env.HOME)
  const agent = issueAgent(scratch, body)
  Object.assign(env, { GH_TOKEN: hub.token })
  const run = (overrides: Partial<RepoSettings> = {}) =>
    repo.run({ issues: 'night', agentArgs: agent.args, ...overrides })
  return { ...setup, hub, agent, run }
}
