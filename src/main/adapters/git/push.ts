import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { NightloopError } from '@shared/errors'
import type { Environment, Exec } from '../process/command'
import { hostGit, hostGitForRefs } from './host-git'
import type { Remote } from './remote'
import type { RepoLocation } from './types'
import { checkBranchName } from './worktrees'

const PUSH_LIMIT_MS = 10 * 60_000
const SHA256_CHARS = 64

/**
 * Pushes from an empty repository that borrows the objects, so that the user's own settings and credentials apply
 * and none of the repository's. `exec` runs on the host with the user's environment.
 */
export async function pushCommit(
  location: RepoLocation,
  exec: Exec,
  remote: Remote,
  commit: string,
  branch: string,
): Promise<void> {
  await checkBranchName(hostGit(location), branch)
  const dir = await mkdtemp(join(tmpdir(), 'nightloop-push-'))
  const run = async (args: string[], env: Environment): Promise<void> => {
    const command = { argv: ['git', ...args], cwd: dir, env: { GIT_DIR: dir, GIT_TERMINAL_PROMPT: '0', ...env } }
    const { code, stderr, timedOut } = await exec(command, { timeoutMs: PUSH_LIMIT_MS })
    const cause = timedOut ? 'it took too long' : stderr.replaceAll(remote.url, remote.shown).trim()
    if (code !== 0) throw new NightloopError('conflict', `The push to ${remote.shown} failed: ${cause}`)
  }
  try {
    await run(
      ['init', '--bare', '--template=', `--object-format=${commit.length === SHA256_CHARS ? 'sha256' : 'sha1'}`],
      {},
    )
    await run(['push', '--quiet', '--no-verify', '--', remote.url, `${commit}:refs/heads/${branch}`], {
      GIT_OBJECT_DIRECTORY: join(location.commonGitDir, 'objects'),
      GIT_SHALLOW_FILE: join(location.commonGitDir, 'shallow'),
    })
  } finally {
    await rm(dir, { recursive: true, force: true })
  }
  // So that the loop knows that these commits can no longer be rolled back.
  await (
    await hostGitForRefs(location)
  ).bytes(['update-ref', '--no-deref', `refs/remotes/${remote.name}/${branch}`, commit])
}
