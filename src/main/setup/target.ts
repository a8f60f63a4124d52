import { randomBytes } from 'node:crypto'
import { existsSync } from 'node:fs'
import { mkdir } from 'node:fs/promises'
import { join, resolve } from 'node:path'
import type { SetupTarget } from '@shared/contract/setup'
import { NightloopError } from '@shared/errors'
import { type RepoSettings, withOverrides } from '@shared/model/settings'
import type { Engine } from '../engine/engine'
import { folderGone } from '../engine/repo/plan-reading'
import { Repo } from '../engine/repo/repo'
import { sandboxSpecOf } from '../engine/repo/sandbox-spec'
import { withRelativeFiles } from '../engine/run/readiness'
import { SerialQueue } from '../engine/serial-queue'
import { initRepository, locateRepository } from '../git'
import type { Environment } from '../process/command'
import { loginEnvironment } from '../process/login-environment'
import { sandboxes } from '../sandbox/registry'
import type { SandboxSession, SandboxSpec } from '../sandbox/sandbox'
import { removeFolder } from '../sandbox/session-folder'

/** The checkout that a preflight or a console is for, with the settings and variables that a run there would have. */
export interface Target {
  repo: Repo
  settings: RepoSettings
  hostEnv: Environment
}

/** Two logins that open together would both run `git init` in one folder, and one would fail. */
const oneAtATime = new SerialQueue()

/** A folder that is not registered stays so, and nothing is kept of it. With no folder, an empty one stands in. */
export async function withTarget<T>(
  engine: Engine,
  asked: SetupTarget,
  job: (target: Target) => Promise<T>,
): Promise<T> {
  const hostEnv = asked.env ?? (await loginEnvironment())
  const known = asked.repoId ? engine.repos.get(asked.repoId) : asked.path ? engine.repos.at(asked.path) : null
  if (known && !existsSync(known.path)) throw new NightloopError('usage', folderGone(known.path))
  const repo = known ?? (await visit(engine, asked.path ?? (await oneAtATime.run(() => emptyRepository(engine)))))
  try {
    const settings = withOverrides(repo.settings(), withRelativeFiles(asked.overrides ?? {}, repo.path))
    return await job({ repo, settings, hostEnv })
  } finally {
    if (!known) {
      repo.close()
      await removeFolder(engine.folders.sandboxState(repo.id))
    }
  }
}

/** What the sandbox has to say goes to `listeners`, since no run is there to hear it. */
export async function withSession<T>(
  { repo, settings, hostEnv }: Target,
  listeners: Pick<SandboxSpec, 'onHostRefused' | 'onWarning'>,
  job: (session: SandboxSession) => Promise<T>,
): Promise<T> {
  const spec = await sandboxSpecOf(repo, settings, hostEnv)
  const session = await sandboxes[settings.sandbox].open({ ...spec, ...listeners })
  try {
    return await job(session)
  } finally {
    await session.close()
  }
}

/** Aborts when the subscriber leaves or the engine closes. */
export function untilClosing({ closing }: Engine, subscription: AbortSignal): AbortSignal {
  const either = new AbortController()
  const abort = (): void => either.abort()
  for (const signal of [closing, subscription]) signal.addEventListener('abort', abort, { signal: either.signal })
  if (closing.aborted || subscription.aborted) abort()
  return either.signal
}

async function visit(engine: Engine, path: string): Promise<Repo> {
  const id = `visit-${randomBytes(6).toString('hex')}`
  const location = await locateRepository(path)
  const record = { id, path: resolve(path), location, parentId: null, settings: {}, demo: false, removed: false }
  return new Repo(record, engine, null)
}

async function emptyRepository({ folders }: Engine): Promise<string> {
  const path = join(folders.home, 'login')
  await mkdir(path, { recursive: true })
  if (!existsSync(join(path, '.git'))) await initRepository(path)
  return path
}
