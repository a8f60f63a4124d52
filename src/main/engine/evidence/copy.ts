import { mkdtemp, realpath } from 'node:fs/promises'
import { join, posix } from 'node:path'
import type { Snapshot } from '@shared/model/iteration'
import { ScratchCheckout } from '@main/adapters/checks'
import { listIgnored } from '@main/adapters/git/list-ignored'
import { isWithin, linksOnTheWay, lstatOf } from '@main/adapters/process/paths'
import { shell } from '@main/adapters/process/shell'
import { removeSessionFolder } from '@main/adapters/sandboxes/session-folder'
import type { CheckRun } from '@main/rules/test-results'
import { runTests, type CheckContext } from '../checkout/checks'

const GIT_LIMIT_MS = 60_000
const MAKE_REPOSITORY = `git init -q --template= --object-format="$1" && printf '%s\\n' "$2" > .git/objects/info/alternates &&
git update-ref HEAD "$3" && git read-tree "$4" && git update-index -q --refresh`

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
    await makeRepository(context, dir, plan)
    await copy.carry([...roots, ...(await submodulesOf(context, plan.tree))], plan.omit ?? [], plan.notAfterMs)
    await plan.edit?.(copy)
    return await runTests(context, plan.commands, plan.doing, dir)
  } finally {
    await removeSessionFolder(dir)
  }
}

/** Checks ask git for versions and lists of files. The copy borrows the checkout's objects. Without this it still serves most. */
async function makeRepository(
  { checkout, session }: CheckContext,
  dir: string,
  { tree, now }: CopyPlan,
): Promise<void> {
  if (process.platform === 'win32') return
  const objects = join(checkout.location.commonGitDir, 'objects')
  const argv = shell(MAKE_REPOSITORY, tree.length > 40 ? 'sha256' : 'sha1', objects, now.head ?? now.commit, tree)
  await session.execQuick({ argv, cwd: dir }, { timeoutMs: GIT_LIMIT_MS })
}

/** A tree only names a submodule's commit, so its files come from the checkout. */
async function submodulesOf({ checkout: { reader, location } }: CheckContext, tree: string): Promise<string[]> {
  if (!lstatOf(join(location.topDir, '.gitmodules'))) return []
  const nested = (await reader.listFolders(tree)).filter((path) => lstatOf(join(location.topDir, path, '.git')))
  return nested.filter(
    (path) => !linksOnTheWay(join(location.topDir, path)).some((link) => isWithin(link.path, location.topDir)),
  )
}
