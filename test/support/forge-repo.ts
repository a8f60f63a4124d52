import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { githubStandIn } from './github-stand-in'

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
