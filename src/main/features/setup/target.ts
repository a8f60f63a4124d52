import { randomBytes } from 'node:crypto'
import { existsSync } from 'node:fs'
import { mkdir } from 'node:fs/promises'
import { join, resolve } from 'node:path'
import type { SetupTarget } from '@shared/contract/setup'
import { NightloopError } from '@shared/errors'
import { type RepoSettings, withOverrides } from '@shared/model/settings'
import {
  type Checkout,
  Project,
  folderGone,
  sandboxSpecOf,
  SerialQueue,
  withRelativeFiles,
  type Engine,
} from '@main/engine'
import { initRepository, locateRepository } from '@main/adapters/git'
import type { Environment } from '@main/adapters/process/command'
import { loginEnvironment } from '@main/adapters/process/login-environment'
import { sandboxes } from '@main/adapters/sandboxes/registry'
import type { SandboxSession, SandboxSpec } from '@main/adapters/sandboxes/sandbox'
import { removeFolder } from '@main/adapters/sandboxes/session-folder'

/** The checkout that a preflight or a console is for, with the settings and variables that a run there would have. */
export interface Target {
  checkout: Checkout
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
  const known = asked.repoId ? engine.checkouts.get(asked.repoId) : asked.path ? engine.checkouts.at(asked.path) : null
  if (known && !existsSync(known.path)) throw new NightloopError('usage', folderGone(known.path))
  const checkout = known ?? (await visit(engine, asked.path ?? (await oneAtATime.run(() => emptyRepository(engine)))))
  try {
    const settings = withOverrides(checkout.settings(), withRelativeFiles(asked.overrides ?? {}, checkout.path))
    return await job({ checkout, settings, hostEnv })
  } finally {
    if (!known) {
      checkout.close()
      await removeFolder(engine.folders.sandboxState(checkout.id))
    }
  }
}

/** What the sandbox has to say goes to `listeners`, since no run is there to hear it. */
export async function withSession<T>(
  { checkout, settings, hostEnv }: Target,
  listeners: Pick<SandboxSpec, 'onHostRefused' | 'onWarning'>,
  job: (session: SandboxSession) => Promise<T>,
): Promise<T> {
  const spec = await sandboxSpecOf(checkout, settings, hostEnv)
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

async function visit(engine: Engine, path: string): Promise<Checkout> {
  const id = `visit-${randomBytes(6).toString('hex')}`
  const location = await locateRepository(path)
  const record = { id, path: resolve(path), location, parentId: null, settings: {}, demo: false, removed: false }
  return new Project(record, engine).main
}

async function emptyRepository({ folders }: Engine): Promise<string> {
  const path = join(folders.home, 'login')
  await mkdir(path, { recursive: true })
  if (!existsSync(join(path, '.git'))) await initRepository(path)
  return path
}
