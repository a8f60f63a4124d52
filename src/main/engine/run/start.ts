import { existsSync } from 'node:fs'
import { NightloopError } from '@shared/errors'
import type { RunEvent } from '@shared/model/run'
import { completeOverrides, DEFAULT_REPO_SETTINGS, type RepoSettings } from '@shared/model/settings'
import { nextClockTime } from '../fleet/clock'
import { locateRepository, type RepoLocation } from '@main/adapters/git'
import { limitEnding } from '@main/rules/guards'
import { FRESH_PROGRESS, type Progress } from '@main/rules/state'
import type { Environment } from '@main/adapters/process/command'
import { loginEnvironment } from '@main/adapters/process/login-environment'
import type { RunRequest } from '@main/adapters/storage/runs'
import type { Engine } from '../engine'
import { reportLoggedIn } from '../fleet/accounts'
import { folderGone } from '../plan/plan-reading'
import type { Checkout } from '../checkout/checkout'
import { worktreeFor } from '../checkout/worktrees'
import { DEFAULT_CAP, limitsOf, proposeCap } from './limits'
import { requireTools, runnablePlan, withRelativeFiles } from './readiness'
import { Run } from './run'
import { endInterrupted, environmentOf, progressOf, settingsOf } from './saved-run'

export interface StartRequest {
  path: string
  origin: RunRequest['origin']
  overrides: Partial<RepoSettings>
  /** The calling command's variables; the app uses the login shell's. */
  env?: Environment
  /** The end of a schedule's window. */
  deadline?: number
  /** Hears the run's events from the first to the last. */
  onEvent?: (event: RunEvent) => void
}

/** Starts a run, and returns the repository or worktree that it is in. A request that is refused changes nothing. */
export async function startRun(engine: Engine, request: StartRequest): Promise<Checkout> {
  const { path, origin } = request
  const known = engine.checkouts.at(path)
  const stop = known?.nextStop
  if (known && !existsSync(path)) throw new NightloopError('usage', folderGone(path))
  const location = known?.location ?? (await locateRepository(path))
  const saved = known?.savedSettings() ?? DEFAULT_REPO_SETTINGS
  const overrides = completeOverrides(saved, withRelativeFiles(request.overrides, path))
  const asked = { ...saved, ...overrides }
  const inWorktree = asked.worktree && !known?.parent
  if (!inWorktree) requireFree(engine, location)

  const plan = runnablePlan(path, asked)
  const hostEnv = request.env ?? (await loginEnvironment())
  await requireTools(path, asked, hostEnv)

  const home = await engine.checkouts.register(path, location)
  const checkout = inWorktree ? await worktreeFor(engine, home, plan) : home
  requireFree(engine, checkout.location)
  // Another engine's loop is found before anything is recorded.
  checkout.lock.take(checkout.location)()
  endInterrupted(checkout)
  checkout.project.tasks.update(plan, null, { parked: null })
  if (!engine.checkouts.all().some((other) => other.run)) engine.night.beginIfRested()

  // The plan is pinned, so that a file which the agent creates or deletes cannot change what the run works on.
  const pinned = { ...overrides, plan: plan.file }
  const settings = { ...checkout.savedSettings(), ...pinned }
  const now = Date.now()
  const deadline = Math.min(
    request.deadline ?? Infinity,
    settings.until ? nextClockTime(settings.until, now) : Infinity,
  )
  const record = engine.store.runs.add({
    repoId: checkout.id,
    startedAt: new Date(now).toISOString(),
    maxIterations: settings.maxIterations ?? (origin === 'app' ? proposeCap(plan) : DEFAULT_CAP),
    request: {
      origin,
      overrides: pinned,
      path: request.env?.PATH ?? null,
      deadline: deadline < Infinity ? deadline : null,
    },
  })
  checkout.commandEnv = request.env ?? null
  // Whoever starts a run may well have logged in first. If not, the first call finds out again.
  reportLoggedIn(engine, settings.agent)
  if (request.onEvent) forward(checkout, request.onEvent)
  const run = new Run(checkout, record, settings, hostEnv, FRESH_PROGRESS)
  run.start(true)
  if (stop?.aborted) run.ask('stop')
  return checkout
}

/** Goes on with the latest run, which a question or a crash ended, with its flags and what is left of its budgets. */
export async function resumeRun(
  engine: Engine,
  checkout: Checkout,
  cause: 'answer' | 'crash' | 'resume',
): Promise<void> {
  const stop = checkout.nextStop
  await checkout.run?.endedIfEnding()
  const record = engine.store.runs.latest(checkout.id)
  if (checkout.run || !record) return
  const settings = settingsOf(checkout, record)
  const request = { ...record.request, origin: record.request.origin === 'app' ? 'app' : 'detached' } as const
  const saved = progressOf(record)
  const wish = cause === 'crash' && saved.wish === 'pause' ? 'pause' : 'run'
  const { used, usage, unpricedTokens, calls } = saved
  // An answer is news, so the breaker starts again; a crash is not.
  const progress: Progress = record.endedAt
    ? { ...FRESH_PROGRESS, used, usage, unpricedTokens, calls }
    : { ...saved, wish }

  const spent =
    limitEnding(progress, limitsOf(settings, record), Date.now())?.message ??
    engine.fleet.refusal(Date.parse(record.startedAt))
  if (spent && record.endedAt) throw new NightloopError('usage', `${spent} Start a new run to go on.`)
  const hostEnv = await environmentOf(checkout, record)
  await requireTools(checkout.path, settings, hostEnv)
  // Another request may have taken it up meanwhile, or begun a new one.
  if (stop.aborted || checkout.run) return
  requireFree(engine, checkout.location)
  engine.store.runs.update(record.id, { endedAt: null, ending: null, request })
  new Run(checkout, { ...record, request }, settings, hostEnv, progress).start(cause === 'resume')
}

function requireFree(engine: Engine, { topDir }: RepoLocation): void {
  if (engine.closing.aborted) throw new NightloopError('busy', 'Nightloop is shutting down. Try again in a moment.')
  const busy = engine.checkouts.all().find((checkout) => checkout.run && checkout.location.topDir === topDir)
  if (busy) {
    throw new NightloopError(
      'busy',
      `A loop is already running in ${busy.path}. Stop it, or use a worktree to run another.`,
    )
  }
}

function forward(checkout: Checkout, onEvent: (event: RunEvent) => void): void {
  const stopListening = checkout.events.listen((event) => {
    if (event.type === 'run-ended') stopListening()
    onEvent(event)
  })
}
