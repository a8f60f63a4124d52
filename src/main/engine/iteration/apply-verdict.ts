import { listed } from '@shared/format'
import { IterationRow, type Iteration, type Snapshot } from '@shared/model/iteration'
import { changedPaths, planFilesOf } from '../checkout/git-queries'
import { asHeldUp } from '../checkout/held-up'
import { reopenTasks } from '../checkout/reopen-tasks'
import { takeSnapshot, type SandboxedCheckout } from '../checkout/sandboxed'
import { keepWork, setAside } from '../checkout/set-aside'

/**
 * Does in git what the recorded verdict calls for. Every part can be repeated after a crash.
 * `checked` is a snapshot taken just after the checks. Returns why the run is held up, if it is.
 */
export async function applyVerdict(
  sandboxed: SandboxedCheckout,
  cutOff: boolean,
  checked: Snapshot | null,
): Promise<string | null> {
  const { checkout } = sandboxed
  const { action, iteration: number } = checkout.state.expect('judged')
  const iteration = checkout.history.require(number)
  let heldUp: string | null = null
  if (action === 'accept') await accept(sandboxed, iteration, cutOff, checked)
  else if (action === 'keep') await keepWork(sandboxed, iteration, null)
  else heldUp = (await setAside(sandboxed, cutOff).catch(asHeldUp))?.message ?? null
  checkout.events.send({ type: 'iteration-ended', ...IterationRow.parse(checkout.history.require(number)) })
  return heldUp
}

async function accept(
  sandboxed: SandboxedCheckout,
  iteration: Iteration,
  cutOff: boolean,
  checked: Snapshot | null,
): Promise<void> {
  const { checkout } = sandboxed
  const { reopen, unclaimed } = checkout.state.expect('judged')
  await reopenTasks(sandboxed, reopen)
  const snapshot = (reopen.length === 0 && checked) || (await takeSnapshot(sandboxed, 'accepted'))
  const uncommitted = unclaimed.length === 0 ? [] : await changedPaths(checkout, snapshot.head, snapshot.tree)
  const isPlanFile = planFilesOf(checkout, [checkout.plan.shown])
  const left = unclaimed.filter((path) => uncommitted.includes(path) && !isPlanFile(path))
  if (left.length > 0) {
    const text = `These files changed while Nightloop was cut off, and may be yours or the agent’s: ${listed(left)}. They were left uncommitted. Commit them or delete them.`
    checkout.report(text, iteration.iteration)
  }
  // After a crash the checkout may have moved on since the checks ran.
  const accepted = { snapshot, checks: iteration.checks, ...(cutOff && !checked && { recheck: true as const }) }
  await checkout.acceptPlanWith({ type: 'accepted', accepted })
}
