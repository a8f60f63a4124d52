import { existsSync } from 'node:fs'
import { NightloopError } from '@shared/errors'
import type { Snapshot } from '@shared/model/iteration'
import type { RepoSettings } from '@shared/model/settings'
import { openWorkspace, type Workspace } from '@main/adapters/git'
import { planPaths } from '@main/adapters/plans'
import type { Environment } from '@main/adapters/process/command'
import { loginEnvironment } from '@main/adapters/process/login-environment'
import { sandboxes } from '@main/adapters/sandboxes/registry'
import type { SandboxSession } from '@main/adapters/sandboxes/sandbox'
import { folderGone } from '../plan/plan-reading'
import { checkpointRef } from './refs'
import type { Checkout } from './checkout'
import { sandboxSpecOf } from './sandbox-spec'

/** An open sandbox on a checkout, with git inside it. */
export interface SandboxedCheckout {
  checkout: Checkout
  settings: RepoSettings
  hostEnv: Environment
  session: SandboxSession
  workspace: Workspace
}

export async function openSandboxed(
  checkout: Checkout,
  settings: RepoSettings,
  hostEnv: Environment,
): Promise<SandboxedCheckout> {
  if (!existsSync(checkout.path)) throw new NightloopError('usage', folderGone(checkout.path))
  const session = await sandboxes[settings.sandbox].open(await sandboxSpecOf(checkout, settings, hostEnv))
  const workspace = openWorkspace({
    location: checkout.record.location,
    exec: session.execQuick,
    tmpDir: session.tmpDir,
  })
  return { checkout, settings, hostEnv, session, workspace }
}

/** Outside a run: the saved settings, with the last run's sandbox unless the user has saved one. */
export function sandboxSettings(checkout: Checkout): RepoSettings {
  if (checkout.run) return checkout.run.settings
  const saved = checkout.savedSettings()
  const last = { ...saved, ...checkout.services.store.runs.latest(checkout.id)?.request.overrides }
  return checkout.record.settings.sandbox ? saved : { ...saved, sandbox: last.sandbox, image: last.image }
}

/**
 * Runs a job on the checkout once no iteration is under way, and holds the next one back meanwhile.
 * The loop takes what the job changed for the user's own work.
 */
export function betweenIterations<T>(
  checkout: Checkout,
  job: (sandboxed: SandboxedCheckout) => Promise<T>,
): Promise<T> {
  return checkout.queue.run(async () => {
    checkout.lastLook = null
    const settings = sandboxSettings(checkout)
    const open = checkout.run?.tools()
    if (open) return job({ ...open, checkout, settings })
    const sandboxed = await openSandboxed(checkout, settings, checkout.commandEnv ?? (await loginEnvironment()))
    try {
      return await job(sandboxed)
    } finally {
      await sandboxed.session.close()
    }
  })
}

/** Saves the checkout, plan files included, under a new checkpoint ref or the given one. */
export function takeSnapshot(
  { checkout, workspace }: SandboxedCheckout,
  label: string,
  ref = checkpointRef(checkout.id, label),
): Promise<Snapshot> {
  return workspace.snapshot(ref, pathsOfPlans(checkout))
}

/** As `takeSnapshot`, for when a change since `earlier` is unlikely. With none, it is `earlier` itself. */
export async function retakeSnapshot(
  sandboxed: SandboxedCheckout,
  label: string,
  earlier: Snapshot,
): Promise<Snapshot> {
  const unchanged = await sandboxed.workspace.isUnchangedSince(earlier, pathsOfPlans(sandboxed.checkout))
  return unchanged ? earlier : takeSnapshot(sandboxed, label)
}

function pathsOfPlans(checkout: Checkout): string[] {
  const plans = [checkout.plan.accepted.value.plan, checkout.plan.shown].flatMap((plan) => plan ?? [])
  return [...new Set(plans.flatMap(planPaths))].map((path) => checkout.record.location.prefix + path)
}
