import { listed, sentences } from '@shared/format'
import type { Finding, Iteration, Snapshot } from '@shared/model/iteration'
import { currentBranch, type UserRef } from '@main/adapters/git'
import { buildsOn } from '../checkout/git-queries'
import { asideRef } from '../checkout/refs'
import type { SandboxedCheckout } from '../checkout/sandboxed'
import { landingBranchOf } from '../lanes/lane-checkouts'

const keyOf = ({ kind, name, id }: UserRef): string => (kind === 'stash' ? id : name)

function nameOf({ kind, name }: UserRef): string {
  return kind === 'stash'
    ? `the stash “${name}”`
    : name.replace('refs/heads/', 'the branch ').replace('refs/tags/', 'the tag ')
}

/** Finds what happened to the user's other branches, tags and stash entries. Git does not record who did it. */
export async function guardRefs(
  sandboxed: SandboxedCheckout,
  iteration: Iteration,
  after: Snapshot,
): Promise<Finding[]> {
  const { checkout } = sandboxed
  const present = new Map((await checkout.reader.userRefs()).map((ref) => [keyOf(ref), ref.id]))
  // The loops move their own branches. Lanes share the stash, and what is stashed on no branch is another lane's.
  const branches = [
    iteration.before.branch,
    ...checkout.home.lanes.map(landingBranchOf),
    ...checkout.project.checkouts.map(({ location }) => currentBranch(location)),
  ]
  const isWorkedOn = ({ name }: UserRef): boolean => branches.some((branch) => name === `refs/heads/${branch}`)
  const isLanes = ({ kind, name }: UserRef): boolean =>
    checkout.lane !== null && kind === 'stash' && name.includes('(no branch)')

  const { refs } = checkout.state.expect('running')
  const deleted = refs.filter((ref) => !present.has(keyOf(ref)) && !isLanes(ref))
  const moved = refs.flatMap((ref) => {
    const to = present.get(keyOf(ref))
    return to === undefined || to === ref.id || isWorkedOn(ref) ? [] : { ref, to }
  })
  const messages = {
    'refs-deleted': await restore(sandboxed, iteration, deleted),
    'refs-moved': await describeMoves(sandboxed, iteration, after, moved),
  }
  return Object.entries(messages).flatMap(([kind, message]) => {
    if (message) checkout.report(message, iteration.iteration)
    return message ? { kind, message, file: null, line: null } : []
  })
}

/** One ref too many does no harm, so all are put back. */
async function restore(
  { checkout, workspace }: SandboxedCheckout,
  { iteration }: Iteration,
  deleted: UserRef[],
): Promise<string> {
  if (deleted.length === 0) return ''
  // Lanes and worktrees share the refs, so several may find the same ones missing.
  const lost = await checkout.project.restoringRefs.run(async () => {
    const present = new Set((await checkout.reader.userRefs()).map(keyOf))
    return workspace.restoreRefs(deleted.filter((ref) => !present.has(keyOf(ref))))
  })
  const restored = deleted.filter((ref) => !lost.includes(ref))
  return sentences(
    restored.length > 0 &&
      `Deleted during iteration ${iteration}, and put back: ${listed(restored.map(nameOf))}. If you deleted them, delete them again.`,
    lost.length > 0 &&
      `Deleted during iteration ${iteration} with their commits, and beyond recovery here: ${listed(lost.map(nameOf))}.`,
  )
}

/** Names those that have lost commits, or have gained the agent's. Where each stood before is kept. */
async function describeMoves(
  { checkout, workspace }: SandboxedCheckout,
  { iteration, base }: Iteration,
  after: Snapshot,
  moved: { ref: UserRef; to: string }[],
): Promise<string> {
  const { reader } = checkout
  const lines: string[] = []
  for (const { ref, to } of moved) {
    const lostCommits = !(await buildsOn(checkout, ref.id, to))
    const [oldest] = await reader.commitsBetween(base.head, after.head)
    if (!lostCommits && !(oldest && (await buildsOn(checkout, oldest, to)))) continue
    if (await reader.hasObject(ref.id)) await workspace.saveRef(asideRef(checkout.home.id, iteration), ref.id)
    const what = lostCommits ? 'lost commits' : 'was given work that had not been judged'
    lines.push(
      `During iteration ${iteration}, ${nameOf(ref)} ${what}. Unless you did that, put it back: git update-ref ${ref.name} ${ref.id}`,
    )
  }
  return lines.join('\n')
}
