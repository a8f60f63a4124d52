import { NightloopError } from '@shared/errors'
import type { Plan } from '@shared/model/plan'
import { exportBeads, pushToBeads, readIfPossible, writePlanFiles } from '@main/adapters/plans'
import type { RunContext } from '../run/context'

// Beads keeps its issues in a database, and the plan is only its export. These steps keep the two alike, with `bd` in
// the run's sandbox. Where `bd` fails the run goes on from the export.

async function withBeads({ checkout }: RunContext, work: (plan: Plan) => Promise<void>): Promise<void> {
  if (checkout.plan.shown?.format !== 'beads') return
  await checkout.plan.betweenEdits(async () => {
    const plan = checkout.plan.shown
    try {
      if (plan) await work(plan)
    } catch (error) {
      if (!(error instanceof NightloopError)) throw error
      checkout.warn(`${plan?.file} and the Beads database may now differ. ${error.message}`)
    }
  })
}

/** Sends the user's edits to the database, and then writes its issues to the plan's file. */
export function refreshBeads(context: RunContext): Promise<void> {
  const { checkout, session, signal } = context
  const { unsent } = checkout.plan
  return withBeads(context, async ({ file }) => {
    for (const { before, after } of unsent.value.edits) {
      await pushToBeads(session.exec, [before], [after], signal)
      unsent.update({ edits: unsent.value.edits.slice(1) })
    }
    const text = await exportBeads(session.exec, signal)
    // The database of a fresh clone is empty, and the export is all that there is.
    if (text.trim() === '' || text === readIfPossible(checkout.plan.files(), file)) return
    await writePlanFiles(checkout.path, { [file]: text })
    await checkout.plan.refresh()
  })
}

/** Takes back in the database what a verdict took back in the file. `left` is the plan as the agent left it. */
export function revertBeads(context: RunContext, left: Plan | null): Promise<void> {
  return withBeads(context, async (plan) => {
    // Without the run's signal: a refused tick must be taken back even when the run is being stopped.
    if (left) await pushToBeads(context.session.exec, left.tasks, plan.tasks)
  })
}
