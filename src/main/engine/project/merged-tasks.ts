import { buildsOn } from '../checkout/git-queries'
import type { Project } from './project'

/** Finds the tasks whose work has come from a worktree to the repository's branch, whether Nightloop or the user merged it. */
export async function noticeMergedTasks({ main, tasks }: Project): Promise<void> {
  const { store, closing, log } = main.services
  const plan = main.plan.shown
  const unmerged = plan ? [...tasks.all(plan)].filter(([, record]) => record.unmergedIn) : []
  if (!plan || unmerged.length === 0) return
  try {
    const { head } = await main.reader.head()
    for (const [id, { unmergedIn = [], last }] of unmerged) {
      if (closing.aborted) return
      const commit = unmergedIn.map((repoId) => store.iterations.get(repoId, last?.iteration ?? 0)).find(Boolean)
        ?.after?.head
      const merged = commit && (await buildsOn(main, commit, head))
      if (merged && !closing.aborted) tasks.update(plan, id, { unmergedIn: undefined })
    }
  } catch (err) {
    log.warn({ err, checkout: main.id }, 'Merged tasks could not be looked for')
  }
}
