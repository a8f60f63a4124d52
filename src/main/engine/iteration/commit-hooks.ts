import { formatDuration, listed } from '@shared/format'
import type { CheckResult, Finding, Iteration } from '@shared/model/iteration'
import { runCommand } from '@main/adapters/checks/run-checks'
import type { CommitRequest } from '@main/adapters/git'
import { findHooks, runHooks } from '@main/adapters/git/hooks'
import { openWorkTree } from '@main/adapters/git/work-tree'
import { touchedByChecks } from '../checkout/check-outputs'
import { changedPaths, pathsOf, planFilesOf } from '../checkout/git-queries'
import { markOf } from '../checkout/ownership'
import { takeSnapshot } from '../checkout/sandboxed'
import { firmViolations } from '../evidence/suspicions'
import type { RunContext } from '../run/context'
import { inspectSnapshot, type Inspection } from './inspect'

export interface Hooked {
  /** Of the files as the hooks left them. */
  found: Inspection
  /** Null where nothing may be committed. */
  request: CommitRequest | null
}

/** Puts a commit of work to the repository's hooks, before it is made. */
export async function passHooks(
  context: RunContext,
  iteration: Iteration,
  found: Inspection,
  request: CommitRequest,
): Promise<Hooked> {
  const { checkout, workspace, session, settings, signal } = context
  const { after } = found
  const { location } = checkout
  const workTree = openWorkTree({ location, exec: session.execQuick, tmpDir: session.tmpDir, mark: markOf(checkout) })
  const hooks = await findHooks(workTree)
  const tree = hooks.length > 0 ? await workspace.treeToCommit(request) : null
  if (tree === null) return { found, request }
  const isPlanFile = planFilesOf(checkout, [found.planBefore, found.planAfter])
  const committed = await changedPaths(checkout, after.head, tree)
  if (committed.every(isPlanFile)) return { found, request }

  context.activity.show('Running the commit hooks')
  const beside = await checkout.reader.changes(tree, after.tree)
  const ofChecks = new Set(touchedByChecks(checkout))
  const proposal = {
    ...after,
    tree,
    message: await workspace.styled(request.message),
    inCopy: beside.some(({ path, status }) => !ofChecks.has(path) && !(status === 'added' && isPlanFile(path))),
    apart: pathsOf(beside).filter((path) => !committed.includes(path)),
  }
  const outcome = await runHooks(workTree, hooks, proposal, (command) =>
    runCommand(command, { exec: session.exec, timeoutMs: settings.checkTimeoutMs, signal }),
  )

  let now = await takeSnapshot(context, 'hooked')
  const reformatted = outcome.tree !== tree && !outcome.refusal
  const change = { from: tree, to: outcome.tree, skip: () => false }
  const conflicts = reformatted ? await workspace.applyChange(now, change) : []
  if (reformatted) now = await takeSnapshot(context, 'hooked')

  // What else changed meanwhile is a hook's litter or, beside a copy, the user's doing.
  const wanted = new Set(await changedPaths(checkout, tree, outcome.tree))
  const others = (await checkout.reader.changes(after.tree, now.tree)).filter(({ path }) => !wanted.has(path))
  const litter = proposal.inCopy ? [] : others.flatMap(({ path, status }) => (status === 'added' ? path : []))
  if (litter.length > 0) checkout.facts.update({ madeByChecks: [...checkout.facts.value.madeByChecks, ...litter] })
  const unclaimed = [...found.unclaimed, ...(proposal.inCopy ? pathsOf(others) : [])]
  const seen =
    now.tree === after.tree && now.head === after.head
      ? found
      : await inspectAgain(context, iteration, { ...found, after: now, unclaimed }, found)

  if (signal.aborted) return { found: seen, request: null }
  const obstacles = outcome.refusal ? [refusalOf(context, outcome.refusal)] : conflictOf(conflicts)
  const uncommittable = [...seen.uncommittable, ...obstacles]
  if (firmViolations(context.checkout, seen).length + uncommittable.length > 0)
    return {
      found: { ...seen, uncommittable, ...(outcome.refusal && { hookRefusal: outcome.refusal }) },
      request: null,
    }
  const leave = [...(request.leave ?? []), ...litter, ...unclaimed]
  return { found: seen, request: { ...request, now, leave, message: outcome.message, verbatim: true } }
}

/** Some flags are raised only once. */
async function inspectAgain(
  context: RunContext,
  iteration: Iteration,
  now: Inspection,
  earlier: Inspection,
): Promise<Inspection> {
  const seen = await inspectSnapshot(context, iteration, now)
  const gone = earlier.flags.filter(
    ({ kind, file }) => !seen.flags.some((flag) => flag.kind === kind && flag.file === file),
  )
  return { ...seen, flags: [...seen.flags, ...gone] }
}

function refusalOf({ checkout }: RunContext, { command, status, durationMs }: CheckResult): Finding {
  checkout.say('Check', `${command} ✗ ${status} ${formatDuration(durationMs)}`, 'bad')
  const how = status === 'timed-out' ? 'timed out on' : 'refused'
  const message = `The ${command} ${how} the commit of this work. Mend what it reports, then commit.`
  return { kind: 'hook-refused', file: null, line: null, message }
}

function conflictOf(files: string[]): Finding[] {
  const message = `The pre-commit hook reformats lines of ${listed(files)} that hold the user's uncommitted changes. Format your own lines as it would.`
  return files.length === 0 ? [] : [{ kind: 'hook-refused', file: files[0] ?? null, line: null, message }]
}
