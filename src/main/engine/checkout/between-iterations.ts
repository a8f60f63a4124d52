import { NightloopError } from '@shared/errors'
import { loginEnvironment } from '@main/adapters/process/login-environment'
import { hasPendingStep, iterationsOf } from '@main/rules/checkout-state'
import { judgeCutOffWork } from '../run/recover'
import type { Checkout } from './checkout'
import { HeldUp } from './held-up'
import { openSandboxed, sandboxSettings, type SandboxedCheckout } from './sandboxed'

/**
 * Runs a job on the checkout once no iteration is under way, and holds the next one back meanwhile. An iteration that
 * was cut off is judged first. The loop takes what the job changed for the user's own work.
 */
export function betweenIterations<T>(
  checkout: Checkout,
  job: (sandboxed: SandboxedCheckout) => Promise<T>,
): Promise<T> {
  return checkout.queue.run(async () => {
    const open = checkout.run?.sandboxed()
    if (open) return job(open)
    if (hasPendingStep(checkout.state.value)) await judgeCutOffWork(checkout)
    const sandboxed = await openSandboxed(
      checkout,
      sandboxSettings(checkout),
      checkout.commandEnv ?? (await loginEnvironment()),
    )
    try {
      return await job(sandboxed)
    } finally {
      await sandboxed.close()
    }
  })
}

/** As `betweenIterations`, for a job that changes files or commits: it is refused while git is in the middle of something. */
export function changeCheckout<T>(checkout: Checkout, job: (sandboxed: SandboxedCheckout) => Promise<T>): Promise<T> {
  return betweenIterations(checkout, async (sandboxed) => {
    const obstacle = await sandboxed.workspace.obstacle()
    if (obstacle) throw new NightloopError('conflict', obstacle)
    if (hasPendingStep(checkout.state.value)) requireAccepted(checkout)
    try {
      return await job(sandboxed)
    } catch (error) {
      throw error instanceof HeldUp ? new NightloopError('conflict', error.message) : error
    } finally {
      await checkout.plan.refresh()
      checkout.project.gitChanged()
    }
  })
}

/** Runs a job that passes the checkout's commits on, unless some of an agent's work there has not been accepted. */
export async function handOff<T>(checkout: Checkout, job: () => Promise<T>): Promise<T> {
  return checkout.queue.run(async () => {
    if (!checkout.run && hasPendingStep(checkout.state.value)) await judgeCutOffWork(checkout)
    requireAccepted(checkout)
    return job()
  })
}

export function requireAccepted({ state, name }: Checkout): void {
  const last = iterationsOf(state.value).at(-1)
  if (last === undefined) return
  const message = hasPendingStep(state.value)
    ? `The work of iteration ${last} in ${name} could not be judged. Start the loop there to see why.`
    : `Iteration ${last} left unfinished work in ${name}. Let the loop finish it, or reject it.`
  throw new NightloopError('conflict', message)
}
