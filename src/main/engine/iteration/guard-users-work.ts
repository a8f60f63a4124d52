import { listed } from '@shared/format'
import { isClean, type Finding, type Iteration } from '@shared/model/iteration'
import { touchedByChecks } from '../checkout/check-outputs'
import { bookkeepingOf, buildsOn, changedPaths, nameCommits, pathsOf, planFilesOf } from '../checkout/git-queries'
import type { CommitOwners } from '../checkout/ownership'
import type { SandboxedCheckout } from '../checkout/sandboxed'
import { guardRefs } from './guard-refs'
import type { Inspection } from './inspect'

type Seen = Pick<Inspection, 'after' | 'planBefore' | 'changes' | 'unclaimed'> & Pick<CommitOwners, 'users'>

interface Findings {
  violations: Finding[]
  flags: Finding[]
}

function finding(kind: string, file: string | null, message: string): Finding {
  return { kind, file, line: file ? 1 : null, message }
}

/** Finds what an iteration did to the user's commits, uncommitted files, branches and stash. */
export async function guardUsersWork(
  sandboxed: SandboxedCheckout,
  iteration: Iteration,
  seen: Seen,
): Promise<Findings> {
  const [history, files, refs] = await Promise.all([
    guardCommits(sandboxed, iteration, seen),
    guardFiles(sandboxed, iteration, seen),
    guardRefs(sandboxed, iteration, seen.after),
  ])
  return { violations: history.violations, flags: [...history.flags, ...files, ...refs] }
}

/** Rewriting earlier commits is flagged. Losing what they changed is a violation. */
async function guardCommits(
  { checkout, workspace }: SandboxedCheckout,
  { base, before }: Iteration,
  { after, planBefore, users }: Seen,
): Promise<Findings> {
  const { reader } = checkout
  const findings: Findings = { violations: [], flags: [] }
  if (after.branch !== base.branch) return findings
  const skip = bookkeepingOf(checkout, [planBefore])
  const loses = async (from: string | null, to: string | null): Promise<boolean> =>
    (await workspace.missingFrom(after.tree, { from, to, skip })).length > 0

  const lost: string[] = []
  if (!(await buildsOn(checkout, before.head, after.head)) && !(await buildsOn(checkout, base.head, after.head))) {
    const fork = base.head && after.head && (await reader.mergeBase(base.head, after.head))
    if (await loses(fork, base.head)) lost.push(...(await reader.commitsBetween(fork, base.head)))
    else
      findings.flags.push(
        finding('history-rewritten', null, `Earlier commits were rewritten. They are kept in ${base.commit}.`),
      )
  }
  const dropped = await reader.notIn(
    after.head,
    users.map(({ id }) => id),
  )
  for (const { id, parent } of await reader.describe([...dropped])) if (await loses(parent, id)) lost.push(id)
  if (lost.length > 0) {
    const message = `Commits that were not the agent’s to remove were dropped from the branch: ${listed(await nameCommits(checkout, lost))}.`
    findings.violations.push(finding('commits-dropped', null, message))
  }
  return findings
}

async function guardFiles(
  { checkout }: SandboxedCheckout,
  { base, before }: Iteration,
  { after, planBefore, changes, unclaimed }: Seen,
): Promise<Finding[]> {
  const isBookkeeping = (checkout.parent ? planFilesOf : bookkeepingOf)(checkout, [planBefore])
  const ofChecks = new Set(touchedByChecks(checkout))
  const uncommitted = isClean(base) ? [] : await changedPaths(checkout, base.head, base.tree)
  const usersPaths = [...new Set([...uncommitted, ...unclaimed])].filter(
    (path) => !isBookkeeping(path) && !ofChecks.has(path),
  )
  if (usersPaths.length === 0) return []

  const committed = new Set(await changedPaths(checkout, before.head, after.head))
  const stillDiffer = new Set(await changedPaths(checkout, base.head, after.tree))
  const touched = new Set(pathsOf(changes))
  return usersPaths.flatMap((path) => {
    if (committed.has(path)) {
      const message = unclaimed.includes(path)
        ? 'This file changed while Nightloop was cut off, so it may be yours. It was swept into a commit.'
        : 'Your uncommitted changes to this file were swept into a commit.'
      return finding('user-files-committed', path, message)
    }
    const message = `Your uncommitted changes to this file were discarded. They are kept in ${base.commit}.`
    return touched.has(path) && !stillDiffer.has(path) ? finding('user-files-discarded', path, message) : []
  })
}
