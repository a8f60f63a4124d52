import type { CallInput, CallOutput } from '@shared/contract'
import { messageOf, NightloopError } from '@shared/errors'
import type { Iteration } from '@shared/model/iteration'
import { handOff, pullRequestBody, requireFreshCheckout, userExec, type Checkout, type Engine } from '@main/engine'
import { findRemote, pushCommit, type Remote } from '@main/adapters/git'
import type { Environment } from '@main/adapters/process/command'
import { scrub } from '@main/adapters/process/scrub'
import { HistoryQueries } from '@main/adapters/storage/history-queries'
import { iterationOf } from '../lookup'
import { findOpener } from './pull-request-openers'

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

const underWay = new WeakMap<Checkout, AbortController>()

/** `userEnv` holds the user's credentials. Every failure says whether anything was pushed. */
export async function openPullRequest(
  engine: Engine,
  input: CallInput<'handoff.pullRequest'>,
  userEnv: Environment | Promise<Environment>,
): Promise<CallOutput<'handoff.pullRequest'>> {
  const checkout = engine.checkouts.get(input.repoId)
  if (underWay.has(checkout)) throw new NightloopError('busy', `A pull request of ${checkout.name} is being opened.`)
  const cancel = new AbortController()
  const { signal } = cancel
  underWay.set(checkout, cancel)
  let state = (cause: string): string => `${cause} Nothing was pushed.`
  try {
    const { head, remote } = await unlessAborted(
      handOff(checkout, () => standing(checkout)),
      signal,
    )
    if (remote.shown !== input.remote)
      throw new NightloopError('conflict', `The remote is now ${remote.shown}. Look at it again.`)
    const env = await userEnv
    const opener = await unlessAborted(findOpener(checkout, remote, env), signal)
    if (isDefault(remote, input.remoteBranch) || input.remoteBranch === opener.defaultBranch) {
      throw new NightloopError(
        'usage',
        `${input.remoteBranch} is the default branch. Name a new branch for the pull request.`,
      )
    }
    await requireFreshCheckout(checkout, head, signal)
    // A request that has left is seen through, as nobody could say what became of one that was cut off.
    state = (cause) => cause
    await pushCommit({ location: checkout.location, remote, exec: userExec(env) }, head, input.remoteBranch)
    state = (cause) => `${input.remoteBranch} was pushed, but ${opener.name} opened no pull request: ${cause}`
    signal.throwIfAborted()
    return await opener.open(input)
  } catch (error) {
    throw new NightloopError(error instanceof NightloopError ? error.code : 'internal', state(messageOf(error)))
  } finally {
    underWay.delete(checkout)
  }
}

export function cancelPullRequest(engine: Engine, repoId: string): void {
  underWay.get(engine.checkouts.get(repoId))?.abort(new NightloopError('conflict', 'You cancelled it.'))
}

function unlessAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason as Error)
    if (signal.aborted) abort()
    signal.addEventListener('abort', abort, { once: true })
    work.then(resolve, reject)
  })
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
