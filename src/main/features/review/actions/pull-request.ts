import { tmpdir } from 'node:os'
import type { CallInput, CallOutput } from '@shared/contract'
import { NightloopError } from '@shared/errors'
import type { Iteration } from '@shared/model/iteration'
import { handOff, type Checkout, type Engine } from '@main/engine'
import { findRemote, forgeProject, pushCommit, type Remote } from '@main/adapters/git'
import { scrub } from '../../notices/scrub'
import type { Environment } from '@main/adapters/process/command'
import { hostExec } from '@main/adapters/process/exec'
import { findProgram } from '@main/adapters/process/find-program'
import { forHost } from '@main/adapters/process/host-path'
import { HistoryQueries } from '@main/adapters/storage/history-queries'
import { iterationOf } from '../lookup'
import { pullRequestBody } from '../report/markdown'

const GH_LIMIT_MS = 120_000
const MAX_ITERATIONS = 500
const MAX_TITLE_CHARS = 200
const USUAL_DEFAULTS = ['main', 'master']

export async function previewPullRequest(engine: Engine, repoId: string): Promise<CallOutput<'handoff.preview'>> {
  const checkout = engine.checkouts.get(repoId)
  const { head, branch, remote } = await standing(checkout)
  const iterations = await iterationsToSend(engine, checkout, remote, head)
  const finished = iterations.filter(({ credited, review }) => credited.length > 0 && review?.decision !== 'rejected')
  const [first] = finished
  const more = finished.length > 1 ? `, and ${finished.length - 1} more` : ''
  return {
    branch,
    remote: remote.shown,
    remoteBranch: isDefault(remote, branch) ? `nightloop/${head.slice(0, 7)}` : branch,
    title: first ? scrub(first.title).slice(0, MAX_TITLE_CHARS) + more : `Work on ${branch}`,
    body: pullRequestBody(iterations),
  }
}

/** `userEnv` holds the user's credentials. Neither git nor gh is run in the repository. */
export async function openPullRequest(
  engine: Engine,
  input: CallInput<'handoff.pullRequest'>,
  userEnv: Environment,
): Promise<{ url: string }> {
  const env = forHost(userEnv)
  const checkout = engine.checkouts.get(input.repoId)
  const gh = await findProgram('gh', env)
  if (!gh)
    throw new NightloopError(
      'usage',
      'The GitHub CLI was not found. Install gh and run "gh auth login". Nothing was pushed.',
    )
  const { head, remote } = await handOff(checkout, () => standing(checkout))
  if (remote.shown !== input.remote)
    throw new NightloopError('conflict', `The remote is now ${remote.shown}. Nothing was pushed: look at it again.`)
  if (isDefault(remote, input.remoteBranch)) {
    throw new NightloopError(
      'usage',
      `${input.remoteBranch} is the default branch. Name a new branch for the pull request.`,
    )
  }

  const exec = hostExec({ cwd: tmpdir(), env: { ...env, GH_PROMPT_DISABLED: '1' }, keepLeftovers: true })
  await pushCommit(checkout.record.location, exec, remote, head, input.remoteBranch)
  const flags = [
    '--draft',
    `--repo=${await forgeProject(remote, exec)}`,
    `--head=${input.remoteBranch}`,
    `--title=${input.title}`,
    '--body-file=-',
  ]
  const { code, stdout, stderr } = await exec(
    { argv: [gh, 'pr', 'create', ...flags] },
    { input: input.body, timeoutMs: GH_LIMIT_MS },
  )
  // For a branch that has a pull request, the push has updated it, and gh's refusal names it.
  const url = /https?:\/\/\S+\/pull\/\d+/.exec(code === 0 ? stdout.toString() : stderr)?.[0]
  if (url) return { url }
  throw new NightloopError(
    'conflict',
    `${input.remoteBranch} was pushed, but gh opened no pull request: ${stderr.trim() || 'it gave no reason'}`,
  )
}

async function standing(checkout: Checkout): Promise<{ head: string; branch: string; remote: Remote }> {
  const { head, branch } = await checkout.reader.head()
  if (head === null || branch === null)
    throw new NightloopError('usage', `${checkout.name} is not on a branch with commits, so there is nothing to push.`)
  return { head, branch, remote: await findRemote(checkout.record.location, branch) }
}

function isDefault({ defaultBranch }: Remote, branch: string): boolean {
  return defaultBranch === null ? USUAL_DEFAULTS.includes(branch) : branch === defaultBranch
}

/** Those with commits that the branch has and the remote's default branch lacks, oldest first. */
async function iterationsToSend(
  engine: Engine,
  checkout: Checkout,
  remote: Remote,
  head: string,
): Promise<Iteration[]> {
  const prefix = `refs/remotes/${remote.name}/`
  const base =
    (await checkout.reader.listRefs(prefix)).find((ref) => isDefault(remote, ref.slice(prefix.length))) ?? null
  const commits = new Set(await checkout.reader.commitsBetween(base, head))
  const family = engine.store.repos
    .all()
    .filter(({ location }) => location.commonGitDir === checkout.record.location.commonGitDir)
  return new HistoryQueries(engine.store)
    .page(
      family.map(({ id }) => id),
      {},
      Infinity,
      MAX_ITERATIONS,
    )
    .filter((row) => row.commits.some((commit) => commits.has(commit)))
    .reverse()
    .map((row) => iterationOf(engine, row))
}
