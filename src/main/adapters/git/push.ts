import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { NightloopError } from '@shared/errors'
import { MINUTE_MS } from '@shared/format'
import type { Environment, Exec } from '../process/command'
import { hasObject } from './commits'
import { hostGit, hostGitForRefs } from './host-git'
import type { Remote } from './remote'
import type { RepoLocation } from './types'
import { checkBranchName } from './worktrees'

const TRANSFER_LIMIT_MS = 10 * MINUTE_MS
/** Housekeeping in a repository with no refs would delete the objects that it borrows. */
const NO_HOUSEKEEPING = ['gc.auto=0', 'maintenance.auto=false', 'fetch.writeCommitGraph=false']
const KNOWN_TIPS = 50

/** `exec` runs on the host with the user's environment. */
export interface Transport {
  location: RepoLocation
  remote: Remote
  exec: Exec
  signal?: AbortSignal
}

/** Never by force. */
export async function pushCommit(transport: Transport, commit: string, branch: string): Promise<void> {
  await checkBranchName(hostGit(transport.location), branch)
  await inEmptyRepository(transport, 'push to', (git) =>
    git(['push', '--quiet', '--no-verify', '--', transport.remote.url, `${commit}:refs/heads/${branch}`]),
  )
  // So that the loop knows that these commits can no longer be rolled back.
  await track(transport, new Map([[branch, commit]]))
}

/** The tips of those of the branches that the remote has. Its remote-tracking branches follow, as after `git fetch`. */
export async function fetchBranches(transport: Transport, branches: string[]): Promise<Map<string, string>> {
  const { location, remote } = transport
  const local = hostGit(location)
  const tips = new Map<string, string>()
  await inEmptyRepository(transport, 'fetch from', async (git) => {
    const missing: string[] = []
    for (const line of (await git(['ls-remote', '--heads', '--', remote.url])).split('\n')) {
      const [commit = '', branch = ''] = line.split('\trefs/heads/')
      if (!branches.includes(branch)) continue
      tips.set(branch, commit)
      if (!(await hasObject(local, commit))) missing.push(branch)
    }
    if (missing.length === 0) return
    // Without refs of its own, git would ask for the whole history.
    const newest = ['--sort=-committerdate', `--count=${KNOWN_TIPS}`, 'refs/heads', 'refs/remotes']
    const known = await local.lines(['for-each-ref', '--format=%(objectname)', ...newest])
    await git(['update-ref', '--stdin'], known.map((commit, at) => `create refs/known/${at} ${commit}\n`).join(''))
    const wanted = missing.map((branch) => `refs/heads/${branch}:refs/fetched/${branch}`)
    await git(['fetch', '--quiet', '--no-tags', '--no-recurse-submodules', '--', remote.url, ...wanted])
    for (const branch of missing) tips.set(branch, (await git(['rev-parse', `refs/fetched/${branch}`])).trim())
  })
  await track(transport, tips)
  return tips
}

async function track({ location, remote }: Transport, tips: Map<string, string>): Promise<void> {
  const input = [...tips].map(([branch, tip]) => `update refs/remotes/${remote.name}/${branch} ${tip}\n`).join('')
  if (tips.size > 0) await (await hostGitForRefs(location)).bytes(['update-ref', '--no-deref', '--stdin'], { input })
}

/** It borrows the objects, so that the user's own settings and credentials apply and none of the repository's. */
async function inEmptyRepository(
  { location, remote, exec, signal }: Transport,
  action: string,
  work: (git: (args: string[], input?: string) => Promise<string>) => Promise<unknown>,
): Promise<void> {
  const format = await hostGit(location).text(['rev-parse', '--show-object-format'])
  const dir = await mkdtemp(join(tmpdir(), 'nightloop-push-'))
  const run = async (args: string[], env: Environment, input?: string): Promise<string> => {
    const argv = ['git', ...NO_HOUSEKEEPING.flatMap((setting) => ['-c', setting]), ...args]
    const command = { argv, cwd: dir, env: { GIT_DIR: dir, GIT_TERMINAL_PROMPT: '0', ...env } }
    const { code, stdout, stderr, timedOut } = await exec(command, { timeoutMs: TRANSFER_LIMIT_MS, input, signal })
    if (code === 0) return stdout.toString()
    signal?.throwIfAborted()
    const cause = timedOut ? 'it took too long' : stderr.replaceAll(remote.url, remote.shown).trim()
    throw new NightloopError('conflict', `The ${action} ${remote.shown} failed: ${cause}`)
  }
  const borrowed = {
    GIT_OBJECT_DIRECTORY: join(location.commonGitDir, 'objects'),
    GIT_SHALLOW_FILE: join(location.commonGitDir, 'shallow'),
  }
  try {
    await run(['init', '--bare', '--template=', `--object-format=${format}`], {})
    await work((args, input) => run(args, borrowed, input))
  } finally {
    await rm(dir, { recursive: true, force: true })
  }
}
