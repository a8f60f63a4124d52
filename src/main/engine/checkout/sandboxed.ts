import { existsSync } from 'node:fs'
import { NightloopError } from '@shared/errors'
import type { Snapshot } from '@shared/model/iteration'
import type { RepoSettings } from '@shared/model/settings'
import { openWorkspace, type Workspace } from '@main/adapters/git'
import { planPaths } from '@main/adapters/plans'
import type { Environment } from '@main/adapters/process/command'
import { sandboxes } from '@main/adapters/sandboxes/registry'
import type { SandboxSession } from '@main/adapters/sandboxes/sandbox'
import { folderGone } from '../plan/plan-reading'
import { markOf } from './ownership'
import { checkpointRef } from './refs'
import type { Checkout } from './checkout'
import { sandboxSpecOf } from './sandbox-spec'

/** A checkout that is locked against other engines, with an open sandbox and git inside it. */
export interface SandboxedCheckout {
  readonly checkout: Checkout
  readonly settings: RepoSettings
  readonly hostEnv: Environment
  readonly session: SandboxSession
  readonly workspace: Workspace
  close(this: void): Promise<void>
}

export async function openSandboxed(
  checkout: Checkout,
  settings: RepoSettings,
  hostEnv: Environment,
): Promise<SandboxedCheckout> {
  if (!existsSync(checkout.path)) throw new NightloopError('usage', folderGone(checkout.path))
  const { location } = checkout
  const unlock = checkout.lock.take(location)
  try {
    const session = await sandboxes[settings.sandbox].open(await sandboxSpecOf(checkout, settings, hostEnv))
    const workspace = openWorkspace({
      location,
      exec: session.execQuick,
      tmpDir: session.tmpDir,
      mark: markOf(checkout),
    })
    return { checkout, settings, hostEnv, session, workspace, close: () => session.close().finally(unlock) }
  } catch (error) {
    unlock()
    throw error
  }
}

/** Outside a run: the saved settings, with the last run's sandbox unless the user has saved one. */
export function sandboxSettings(checkout: Checkout): RepoSettings {
  if (checkout.run) return checkout.run.settings
  const saved = checkout.savedSettings()
  const last = { ...saved, ...checkout.services.store.runs.latest(checkout.id)?.request.overrides }
  return checkout.record.settings.sandbox ? saved : { ...saved, sandbox: last.sandbox, image: last.image }
}

/** Saves the checkout, plan files included, under a new checkpoint ref or the given one. */
export function takeSnapshot(
  { checkout, workspace }: SandboxedCheckout,
  label: string,
  ref = checkpointRef(checkout.home.id, label),
): Promise<Snapshot> {
  return workspace.snapshot(ref, pathsOfPlans(checkout))
}

/** As `takeSnapshot`, for when a change since `earlier` is unlikely. With none, it is `earlier` itself. */
export async function retakeSnapshot(
  sandboxed: SandboxedCheckout,
  label: string,
  earlier: Snapshot | undefined,
): Promise<Snapshot> {
  const unchanged = earlier && (await sandboxed.workspace.isUnchangedSince(earlier, pathsOfPlans(sandboxed.checkout)))
  return unchanged ? earlier : takeSnapshot(sandboxed, label)
}

function pathsOfPlans(checkout: Checkout): string[] {
  const plans = [checkout.plan.accepted.value.plan, checkout.plan.shown].flatMap((plan) => plan ?? [])
  return [...new Set(plans.flatMap(planPaths))].map((path) => checkout.location.prefix + path)
}
