import { listed } from '@shared/format'
import { isClean, type Finding, type Iteration } from '@shared/model/iteration'
import { aboutTask } from '@shared/task-names'
import { touchedByChecks } from '../checkout/check-outputs'
import { changedPaths, planFilesOf } from '../checkout/git-queries'
import { takeSnapshot } from '../checkout/sandboxed'
import { firmViolations } from '../evidence/suspicions'
import type { RunContext } from '../run/context'
import { passHooks } from './commit-hooks'
import type { Inspection } from './inspect'
import { taskToCredit } from './record-verdict'
import { newlyLeftOut } from './uncommittable'

/** Commits what a finished agent left uncommitted, and nothing that is or may be the user's. */
export async function commitWork(context: RunContext, iteration: Iteration, seen: Inspection): Promise<Inspection> {
  const { checkout, workspace } = context
  if (firmViolations(checkout, seen).length + seen.uncommittable.length > 0) return seen
  if (isClean(seen.after)) return { ...seen, flags: [...seen.flags, ...flagLeftOut(seen)] }

  const { taskId, title } = taskToCredit(iteration, seen, seen.ticked)
  const { found, request } = await passHooks(context, iteration, seen, {
    since: seen.base,
    now: seen.after,
    message: `${aboutTask(taskId, title)}\n\nLeft uncommitted by the agent in iteration ${iteration.iteration}; committed by Nightloop.`,
    leave: [...seen.savedByUser, ...seen.unclaimed, ...checkout.facts.value.madeByChecks],
    nobodys: touchedByChecks(checkout),
  })
  const { after } = found
  const flags = [...found.flags, ...flagLeftOut(found)]
  const commit = request && (await workspace.commitChanges(request))
  if (!commit) return { ...found, flags }

  const [now, paths] = await Promise.all([
    takeSnapshot(context, 'committed'),
    changedPaths(checkout, after.head, commit),
  ])
  const isPlanFile = planFilesOf(checkout, [found.planBefore, found.planAfter])
  const files = paths.filter((path) => !isPlanFile(path) && !touchedByChecks(checkout).includes(path))
  const message = `Nightloop committed what was left uncommitted, in ${commit.slice(0, 7)}: ${listed(files)}.`
  if (files.length > 0) checkout.warn(message)
  // An agent that commits its own work may have left these out on purpose, or the user may have written them meanwhile.
  if (files.length > 0 && found.commits.length > 0) {
    flags.push({
      kind: 'leftovers-committed',
      file: files[0] ?? null,
      line: null,
      message: `${message} Check that they belong to the task.`,
    })
  }
  // The files are those that were inspected. Any later change to them is found after the checks.
  return {
    ...found,
    flags,
    after: now.tree === after.tree ? now : { ...after, head: commit },
    commits: [...found.commits, commit],
  }
}

function flagLeftOut({ base, after }: Inspection): Finding[] {
  return newlyLeftOut(base, after).flatMap(({ path, why }): Finding[] => {
    if (why === 'large')
      return [
        {
          kind: 'large-file-left',
          file: path,
          line: null,
          message: `${path} is too large to commit, and was left in place.`,
        },
      ]
    if (why !== 'cache' || base.leftOut?.some((old) => old.path === path)) return []
    return [
      {
        kind: 'cache-left',
        file: path,
        line: null,
        message: `${path} looks like a cache, so it was not committed. Ignore it or delete it.`,
      },
    ]
  })
}
