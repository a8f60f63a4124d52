import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { NightloopError } from '@shared/errors'
import type { Environment, Exec } from '../process/command'
import { hostGit, hostGitForRefs } from './host-git'
import type { RepoLocation } from './types'
import { checkBranchName } from './worktrees'

const PUSH_LIMIT_MS = 10 * 60_000
const SHA256_CHARS = 64
/** A folder is refused: pushing to one runs its hooks, and the agent can name a folder of its own making. */
const HOSTED =
  /^(?:(?:https?|ssh):\/\/(?:[^/\s]+@)?(\w[\w.-]*)(?::\d+)?\/|(?:\w[\w.-]*@)?(\w[\w.-]+):\/?)(\w[\w./-]*?)(?:\.git)?\/?$/

export interface Remote {
  name: string
  url: string
  /** The address without any user name or password. */
  shown: string
  /** HOST/OWNER/NAME. */
  project: string
  defaultBranch: string | null
}

/** The branch's own remote, or else origin, or else the first. */
export async function findRemote(location: RepoLocation, branch: string): Promise<Remote> {
  const git = hostGit(location)
  const pairs = (await git.fields(['config', '--local', '--list', '-z'])).map(
    (entry) => entry.split('\n', 2) as [string, string],
  )
  const settings = new Map(pairs)
  const names = pairs.flatMap(([key]) => /^remote\.(.+)\.url$/.exec(key)?.[1] ?? [])
  const preferred = [
    settings.get(`branch.${branch}.pushremote`),
    settings.get('remote.pushdefault'),
    settings.get(`branch.${branch}.remote`),
    'origin',
  ]
  const name = preferred.find((candidate) => candidate && names.includes(candidate)) ?? names[0]
  if (!name)
    throw new NightloopError('usage', 'This repository has no remote. Add one with "git remote add origin ADDRESS".')
  const url = settings.get(`remote.${name}.pushurl`) ?? settings.get(`remote.${name}.url`) ?? ''
  const hosted = HOSTED.exec(url)
  if (!hosted)
    throw new NightloopError(
      'usage',
      `The remote ${name} is not an https or ssh address, so it has no pull requests. Push with git.`,
    )
  const head = await git.attempt(['symbolic-ref', '--quiet', `refs/remotes/${name}/HEAD`])
  return {
    name,
    url,
    shown: url.replace(/\/\/[^/]+@/, '//'),
    project: `${hosted[1] ?? hosted[2]}/${hosted[3]}`,
    defaultBranch: head.code === 0 ? head.stdout.toString().trim().slice(`refs/remotes/${name}/`.length) : null,
  }
}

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
