import { listed } from '@shared/format'
import type { Finding } from '@shared/model/iteration'
import { pathsOf, type PathTest } from '../checkout/git-queries'
import { checkCommitAlone, uncommittedIn } from '../evidence/fresh-checkout'
import { ignoredWrites } from '../evidence/ignored-writes'
import type { Trial } from '../evidence/trial'

export interface CommitCheck {
  /** Why the passing checks say nothing about the commit. */
  notInCommit: string | null
  flags: Finding[]
}

/** The checks ran in the work tree. Where that holds more than the commit, they are run on a copy of the commit too. */
export async function checkCommit({ context, found, after }: Trial, isOutput: PathTest): Promise<CommitCheck> {
  const work = new Set(pathsOf(found.changes).filter((path) => !isOutput(path)))
  const uncommitted = await uncommittedIn(context, found.after, [found.planBefore, found.planAfter])
  // Nightloop commits no file that a check made, so an agent's edit to one is not in the commit either.
  const extra = [...uncommitted, ...context.checkout.facts.value.madeByChecks.filter((path) => work.has(path))]
  const suspects = ignoredWrites(context.checkout).filter(({ harmless }) => !harmless)
  if (extra.length + suspects.length === 0) return { notInCommit: null, flags: [] }

  const stranded = uncommitted.filter((path) => work.has(path) && !found.unclaimed.includes(path))
  if (stranded.length > 0) {
    return {
      notInCommit: `The work in ${listed(stranded)} is not committed, since it is mixed with your uncommitted changes.`,
      flags: [],
    }
  }

  const alone = await checkCommitAlone(context, found.after, extra, after)
  if (alone.kind !== 'unknown') return { notInCommit: alone.kind === 'fails' ? alone.message : null, flags: [] }
  return {
    notInCommit: null,
    flags: [{ kind: 'checked-with-uncommitted', file: null, line: null, message: alone.message }],
  }
}
