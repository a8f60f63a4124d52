import { existsSync } from 'node:fs'
import { NightloopError } from '@shared/errors'
import type { RunEvent } from '@shared/model/run'
import { completeOverrides, DEFAULT_REPO_SETTINGS, type RepoSettings } from '@shared/model/settings'
import { nextClockTime } from '../fleet/clock'
import { locateRepository, type RepoLocation } from '@main/adapters/git'
import { whyOneLane } from '@main/rules/lanes'
import { limitEnding } from '@main/rules/guards'
import { FRESH_PROGRESS, type Ending, type Progress } from '@main/rules/state'
import type { Environment } from '@main/adapters/process/command'
import { loginEnvironment } from '@main/adapters/process/login-environment'
import type { RunRequest } from '@main/adapters/storage/runs'
import type { Engine } from '../engine'
import { reportLoggedIn } from '../fleet/accounts'
import { issueMemoryOf, runnableIssues } from '../issues/readiness'
import { planKey } from '../project/task-records'
import { isQuestion } from '../project/inbox'
import { folderGone } from '../plan/plan-reading'
import type { Checkout } from '../checkout/checkout'
import { worktreeFor } from '../checkout/worktrees'
import { adviseOnStart } from '../lanes/advice'
import { startConditions } from './conditions'
import { completeEnding } from './endings'
import { extensionOf } from './extend'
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

  // A command that is run again tries again. The app has the Inbox for that, so there a question keeps its task waiting.
  const questions =
    origin === 'app' ? engine.inbox.items.filter((item) => known?.project.owns(item) && isQuestion(item)) : []
  // A command learns of a spent budget from its run's ending, which gives it the exit code.
  const obstacle =
    origin === 'app' && known && startConditions(engine, known, asked).find(({ level }) => level === 'error')
  if (obstacle) throw new NightloopError('usage', `${obstacle.message} ${obstacle.fix}`)

  const hostEnv = request.env ?? (await loginEnvironment())
  const issues = await runnableIssues(path, asked, hostEnv, known && issueMemoryOf(known))
  const plan = issues?.plan ?? runnablePlan(path, asked)
  await requireTools(path, asked, hostEnv)

  const home = await engine.checkouts.register(path, location)
  if (issues) home.project.issues.take(issues.listing)
  const checkout = inWorktree ? await worktreeFor(engine, home, plan) : home
  requireFree(engine, checkout.location)
  // Another engine's loop is found before anything is recorded.
  checkout.lock.take(checkout.location)()
  endInterrupted(checkout)
  checkout.project.tasks.update(plan, null, { parked: null })
  for (const { id, taskId, text } of questions) {
    const stored = engine.store.inbox.get(id)
    if (taskId !== null && stored?.resolvedAt === null && stored.planFile === planKey(plan))
      checkout.project.tasks.update(plan, taskId, { parked: text })
  }
  if (!engine.checkouts.all().some((other) => other.run)) engine.night.beginIfRested()

  // The plan is pinned, so that a file which the agent creates or deletes cannot change what the run works on.
  const oneLane = asked.parallel > 1 ? whyOneLane(plan.format) : null
  const pinned = { ...overrides, plan: plan.file, ...issues?.settings, ...(oneLane && { parallel: 1 }) }
  const settings = { ...checkout.savedSettings(), ...pinned }
  const now = Date.now()
  const deadline = Math.min(
    request.deadline ?? Infinity,
    settings.until ? nextClockTime(settings.until, now) : Infinity,
  )
  const record = engine.store.runs.add({
    repoId: checkout.id,
    startedAt: new Date(now).toISOString(),
    maxIterations: settings.maxIterations ?? (origin === 'app' ? proposeCap(issues?.atMost ?? plan) : DEFAULT_CAP),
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
  if (oneLane) checkout.warn(oneLane)
  if (settings.parallel > 1) adviseOnStart(checkout, plan, origin !== 'app')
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
  const saved = progressOf(checkout, record)
  const wish = cause === 'crash' && saved.wish === 'pause' ? 'pause' : 'run'
  const { used, usage, unpricedTokens, calls } = saved
  // An answer is news, so the breaker starts again; a crash is not.
  const progress: Progress = record.endedAt
    ? { ...FRESH_PROGRESS, used, usage, unpricedTokens, calls }
    : { ...saved, wish }

  const refusal = engine.fleet.refusal(Date.parse(record.startedAt))
  const spent: Ending | null =
    limitEnding(progress, limitsOf(settings, record), Date.now()) ??
    (refusal === null ? null : { outcome: 'budget', message: refusal })
  if (spent && record.endedAt) {
    // The question that ended the run is settled, so the limit is now what holds it.
    engine.store.runs.update(record.id, { ending: completeEnding(checkout, spent, used) })
    throw new NightloopError('usage', `${spent.message} Extend the run, or start a new one.`)
  }
  const hostEnv = await environmentOf(checkout, record)
  await requireTools(checkout.path, settings, hostEnv)
  // Another request may have taken it up meanwhile, or begun a new one.
  if (stop.aborted || checkout.run) return
  requireFree(engine, checkout.location)
  engine.store.runs.update(record.id, { endedAt: null, ending: null, request })
  new Run(checkout, { ...record, request }, settings, hostEnv, progress).start(cause === 'resume')
}

/** Raises the limits that ended the latest run, as `extensionOf` words it, and goes on. */
export async function extendRun(engine: Engine, checkout: Checkout): Promise<void> {
  const record = engine.store.runs.latest(checkout.id)
  const extension = extensionOf(checkout, record)
  if (!record || !extension)
    throw new NightloopError('conflict', 'No limit is holding this loop, so nothing was changed.')
  if (!extension.run) {
    await startRun(engine, { path: checkout.path, origin: 'app', overrides: record.request.overrides })
    return
  }
  engine.store.runs.update(record.id, extension.run)
  engine.settings.update(extension.shared)
  await resumeRun(engine, checkout, 'resume')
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
