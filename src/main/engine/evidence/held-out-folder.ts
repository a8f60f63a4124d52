import { NightloopError } from '@shared/errors'
import type { RepoSettings } from '@shared/model/settings'
import type { Environment } from '@main/adapters/process/command'
import { childrenOf, passesThrough, statOf } from '@main/adapters/process/paths'
import { resolveRead } from '@main/adapters/sandboxes/allow-read'
import type { Checkout } from '../checkout/checkout'

export function heldOutFolder(checkout: Checkout, { heldOut }: RepoSettings, hostEnv: Environment): string | null {
  const projectDir = (checkout.parent ?? checkout).path
  return heldOut === null ? null : resolveRead(heldOut, { projectDir, hostEnv, dataFolder: '', repositories: [] })
}

/** Why this folder cannot serve, with the fix. */
export function heldOutProblem(checkout: Checkout, folder: string): string | null {
  if (!statOf(folder)?.isDirectory()) return `There is no folder of held-out tests at ${folder}. Correct held-out.`
  if (passesThrough(folder, [checkout.location.topDir, (checkout.parent ?? checkout).location.topDir]))
    return `The held-out tests in ${folder} are inside the repository, where the agent can read them. Move them out.`
  return childrenOf(folder).length === 0 ? `The folder of held-out tests, ${folder}, is empty. Correct held-out.` : null
}

/** A run does not start without the tests that it was told to meet. */
export function requireHeldOut(checkout: Checkout, settings: RepoSettings, hostEnv: Environment): void {
  const folder = heldOutFolder(checkout, settings, hostEnv)
  const problem = folder && heldOutProblem(checkout, folder)
  if (problem) throw new NightloopError('usage', problem)
  if (folder && settings.sandbox === 'none')
    checkout.warn(`With no sandbox, the agent can read the held-out tests in ${folder}.`)
}
