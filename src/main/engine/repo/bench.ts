import { existsSync } from 'node:fs'
import { NightloopError } from '@shared/errors'
import type { Snapshot } from '@shared/model/iteration'
import type { RepoSettings } from '@shared/model/settings'
import { openWorkspace, type Workspace } from '../../git'
import { planPaths } from '../../plans'
import type { Environment } from '../../process/command'
import { loginEnvironment } from '../../process/login-environment'
import { sandboxes } from '../../sandbox/registry'
import type { SandboxSession } from '../../sandbox/sandbox'
import { folderGone } from './plan-reading'
import { checkpointRef } from './refs'
import type { Repo } from './repo'
import { sandboxSpecOf } from './sandbox-spec'

/** An open sandbox on a checkout, with git inside it. */
export interface Bench {
  repo: Repo
  settings: RepoSettings
  hostEnv: Environment
  session: SandboxSession
  workspace: Workspace
}

export async function openBench(repo: Repo, settings: RepoSettings, hostEnv: Environment): Promise<Bench> {
  if (!existsSync(repo.path)) throw new NightloopError('usage', folderGone(repo.path))
  const session = await sandboxes[settings.sandbox].open(await sandboxSpecOf(repo, settings, hostEnv))
  const workspace = openWorkspace({ location: repo.record.location, exec: session.execQuick, tmpDir: session.tmpDir })
  return { repo, settings, hostEnv, session, workspace }
}

/** Outside a run: the saved settings, with the last run's sandbox unless the user has saved one. */
export function benchSettings(repo: Repo): RepoSettings {
  if (repo.run) return repo.run.settings
  const saved = repo.savedSettings()
  const last = { ...saved, ...repo.services.store.runs.latest(repo.id)?.request.overrides }
  return repo.record.settings.sandbox ? saved : { ...saved, sandbox: last.sandbox, image: last.image }
}

/**
 * Runs a job on the checkout once no iteration is under way, and holds the next one back meanwhile.
 * The loop takes what the job changed for the user's own work.
 */
export function betweenIterations<T>(repo: Repo, job: (bench: Bench) => Promise<T>): Promise<T> {
  return repo.queue.run(async () => {
    repo.lastLook = null
    const settings = benchSettings(repo)
    const open = repo.run?.tools()
    if (open) return job({ ...open, repo, settings })
    const bench = await openBench(repo, settings, repo.commandEnv ?? (await loginEnvironment()))
    try {
      return await job(bench)
    } finally {
      await bench.session.close()
    }
  })
}

/** Saves the checkout, plan files included, under a new checkpoint ref or the given one. */
export function takeSnapshot(
  { repo, workspace }: Bench,
  label: string,
  ref = checkpointRef(repo.id, label),
): Promise<Snapshot> {
  return workspace.snapshot(ref, pathsOfPlans(repo))
}

/** As `takeSnapshot`, for when a change since `earlier` is unlikely. With none, it is `earlier` itself. */
export async function retakeSnapshot(bench: Bench, label: string, earlier: Snapshot): Promise<Snapshot> {
  const unchanged = await bench.workspace.isUnchangedSince(earlier, pathsOfPlans(bench.repo))
  return unchanged ? earlier : takeSnapshot(bench, label)
}

function pathsOfPlans(repo: Repo): string[] {
  const plans = [repo.plan.accepted.value.plan, repo.plan.shown].flatMap((plan) => plan ?? [])
  return [...new Set(plans.flatMap(planPaths))].map((path) => repo.record.location.prefix + path)
}
