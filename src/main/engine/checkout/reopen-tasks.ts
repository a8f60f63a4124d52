import { NightloopError } from '@shared/errors'
import { takeSnapshot, type SandboxedCheckout } from './sandboxed'

/** Takes back ticks that nothing supports, and commits that where the tick was committed. */
export async function reopenTasks(sandboxed: SandboxedCheckout, ticked: string[]): Promise<void> {
  const { checkout, workspace } = sandboxed
  if (ticked.length === 0) return
  await checkout.plan.betweenEdits(async () => {
    const { plan } = await checkout.plan.refresh()
    const ids = plan?.tasks.filter(({ id, done }) => done && ticked.includes(id)).map(({ id }) => id) ?? []
    if (!plan || ids.length === 0) return
    const since = await takeSnapshot(sandboxed, 'ticked')
    await checkout.plan.reopen(plan, ids)
    if (workspace.isMidOperation() || since.index === null) return
    try {
      const now = await takeSnapshot(sandboxed, 'reopened')
      await workspace.commitChanges({ since, now, message: `Reopen ${ids.join(', ')}` })
    } catch (error) {
      if (!(error instanceof NightloopError)) throw error
      checkout.warn(`${ids.join(', ')} is open again, but that could not be committed: ${error.message}`)
    }
  })
}
