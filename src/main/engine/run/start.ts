import { existsSync } from 'node:fs'
import { NightloopError } from '@shared/errors'
import type { RunEvent } from '@shared/model/run'
import { completeOverrides, DEFAULT_REPO_SETTINGS, type RepoSettings } from '@shared/model/settings'
import { nextClockTime } from '../../fleet/clock'
import { locateRepository, type RepoLocation } from '../../git'
import { limitEnding } from '../../loop/guards'
import { FRESH_PROGRESS, type Progress } from '../../loop/state'
import type { Environment } from '../../process/command'
import { loginEnvironment } from '../../process/login-environment'
import type { RunRecord, RunRequest } from '../../storage/runs'
import type { Engine } from '../engine'
import { reportLoggedIn } from '../iteration/accounts'
import { folderGone } from '../repo/plan-reading'
import type { Repo } from '../repo/repo'
import { worktreeFor } from '../worktrees'
import { completeEnding, recordEnding } from './endings'
import { DEFAULT_CAP, countersOf, limitsOf, proposeCap, type SavedLoop } from './limits'
import { requireTools, runnablePlan, withRelativeFiles } from './readiness'
import { Run } from './run'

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
export async function startRun(engine: Engine, request: StartRequest): Promise<Repo> {
  const { path, origin } = request
  const known = engine.repos.at(path)
  const stop = known?.nextStop
  if (known && !existsSync(path)) throw new NightloopError('usage', folderGone(path))
  const location = known?.record.location ?? (await locateRepository(path))
  const saved = known?.savedSettings() ?? DEFAULT_REPO_SETTINGS
  const overrides = completeOverrides(saved, withRelativeFiles(request.overrides, path))
  const asked = { ...saved, ...overrides }
  const inWorktree = asked.worktree && !known?.parent
  if (!inWorktree) requireFree(engine, location)

  const plan = runnablePlan(path, asked)
  const hostEnv = request.env ?? (await loginEnvironment())
  await requireTools(path, asked, hostEnv)

  const home = engine.repos.register(path, location)
  const repo = inWorktree ? await worktreeFor(engine, home, plan) : home
  requireFree(engine, repo.record.location)
  endInterrupted(repo)
  if (!engine.repos.all().some((other) => other.run)) engine.night.beginIfRested()

  // The plan is pinned, so that a file which the agent creates or deletes cannot change what the run works on.
  const pinned = { ...overrides, plan: plan.file }
  const settings = { ...repo.savedSettings(), ...pinned }
  const now = Date.now()
  const deadline = Math.min(
    request.deadline ?? Infinity,
    settings.until ? nextClockTime(settings.until, now) : Infinity,
  )
  const record = engine.store.runs.add({
    repoId: repo.id,
    startedAt: new Date(now).toISOString(),
    maxIterations: settings.maxIterations ?? (origin === 'app' ? proposeCap(plan) : DEFAULT_CAP),
    request: {
      origin,
      overrides: pinned,
      path: request.env?.PATH ?? null,
      deadline: deadline < Infinity ? deadline : null,
    },
  })
  repo.commandEnv = request.env ?? null
  // Whoever starts a run may well have logged in first. If not, the first call finds out again.
  reportLoggedIn(engine, settings.agent)
  if (request.onEvent) forward(repo, request.onEvent)
  const run = new Run(repo, record, settings, hostEnv, FRESH_PROGRESS)
  run.start(true)
  if (stop?.aborted) run.ask('stop')
  return repo
}

/** Goes on with the latest run, which a question or a crash ended, with its flags and what is left of its budgets. */
export async function takeUpRun(engine: Engine, repo: Repo, cause: 'answer' | 'crash' | 'resume'): Promise<void> {
  const stop = repo.nextStop
  await repo.run?.endedIfEnding()
  const record = engine.store.runs.latest(repo.id)
  if (repo.run || !record) return
  const settings = settingsOf(repo, record)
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
  const hostEnv = await environmentOf(repo, record)
  await requireTools(repo.path, settings, hostEnv)
  // Another request may have taken it up meanwhile, or begun a new one.
  if (stop.aborted || repo.run) return
  requireFree(engine, repo.record.location)
  engine.store.runs.update(record.id, { endedAt: null, ending: null, request })
  new Run(repo, { ...record, request }, settings, hostEnv, progress).start(cause === 'resume')
}

export function settingsOf(repo: Repo, record: RunRecord): RepoSettings {
  return { ...repo.savedSettings(), ...record.request.overrides }
}

export async function environmentOf(repo: Repo, { request }: RunRecord): Promise<Environment> {
  return repo.commandEnv ?? { ...(await loginEnvironment()), ...(request.path !== null && { PATH: request.path }) }
}

/** An iteration that a crash cut off was used. */
export function progressOf(record: RunRecord): Progress {
  const counters = countersOf(record)
  return { ...counters, used: counters.used + Number((record.progress as SavedLoop | null)?.phase === 'working') }
}

/** The run that a dead engine left, and that nobody has taken up. */
export function interruptedRun(repo: Repo): RunRecord | null {
  const latest = repo.run ? null : repo.services.store.runs.latest(repo.id)
  return latest?.endedAt === null ? latest : null
}

export function endInterrupted(repo: Repo): boolean {
  const record = interruptedRun(repo)
  if (!record) return false
  const ending = { outcome: 'stopped', message: 'Nightloop was cut off during this run.' } as const
  recordEnding(repo, record.id, completeEnding(repo, ending, progressOf(record).used))
  return true
}

function requireFree(engine: Engine, { topDir }: RepoLocation): void {
  if (engine.closing.aborted) throw new NightloopError('busy', 'Nightloop is shutting down. Try again in a moment.')
  const busy = engine.repos.all().find((repo) => repo.run && repo.record.location.topDir === topDir)
  if (busy) {
    throw new NightloopError(
      'busy',
      `A loop is already running in ${busy.path}. Stop it, or use a worktree to run another.`,
    )
  }
}

function forward(repo: Repo, onEvent: (event: RunEvent) => void): void {
  const stopListening = repo.events.listen((event) => {
    if (event.type === 'run-ended') stopListening()
    onEvent(event)
  })
}
