import { mkdtemp, realpath } from 'node:fs/promises'
import { join, posix } from 'node:path'
import type { Snapshot } from '@shared/model/iteration'
import { ScratchCheckout } from '@main/adapters/checks'
import { listIgnored } from '@main/adapters/git/list-ignored'
import { lstatOf } from '@main/adapters/process/paths'
import { removeSessionFolder } from '@main/adapters/sandboxes/session-folder'
import type { CheckRun } from '@main/rules/test-results'
import { runTests, type CheckContext } from '../checkout/checks'

export interface CopyPlan {
  /** For the status line. */
  doing: string
  commands: string[]
  tree: string
  /** The checkout as it is, for the files that it leaves out. */
  now: Snapshot
  /** Ignored files that the copy goes without: these, and those written after this time. */
  omit?: string[]
  notAfterMs?: number
  edit?(copy: ScratchCheckout): Promise<void>
}

/** The files and folders of the checkout that git ignores, or that a snapshot leaves out. */
export async function outsideGit({ checkout, session }: CheckContext, { leftOut = [] }: Snapshot): Promise<string[]> {
  const unsaved = leftOut.flatMap(({ path, why }) => (why === 'repository' ? [] : path))
  const ignored = await listIgnored({ location: checkout.location, exec: session.execQuick, tmpDir: session.tmpDir })
  return [...new Set([...ignored, ...unsaved])]
}

/** Runs checks on a tree, in a scratch folder that has the checkout's installed packages and ignored files. */
export async function checkCopy(context: CheckContext, plan: CopyPlan): Promise<CheckRun[]> {
  const { checkout, session, workspace } = context
  const { topDir } = checkout.location
  if (context.signal.aborted || plan.commands.length === 0) return []
  context.activity.show(plan.doing)
  const dir = await realpath(await mkdtemp(join(session.tmpDir, 'copy-')))
  try {
    const roots = await outsideGit(context, plan.now)
    await workspace.exportTree(plan.tree, dir)
    const copy = new ScratchCheckout(dir, topDir)
    for (const root of roots) {
      // Without this, Cargo would build every dependency again for each copy.
      const isCargos = posix.basename(root) === 'target' && lstatOf(join(topDir, root, '.rustc_info.json'))
      if (isCargos) await copy.share(root, join(session.tmpDir, `cargo-${encodeURIComponent(root)}`))
    }
    await copy.carry(roots, plan.omit ?? [], plan.notAfterMs)
    await plan.edit?.(copy)
    return await runTests(context, plan.commands, plan.doing, dir)
  } finally {
    await removeSessionFolder(dir)
  }
}
