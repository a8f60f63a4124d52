import { existsSync } from 'node:fs'
import { copyFile, readdir, rm } from 'node:fs/promises'
import { join } from 'node:path'
import type { Snapshot } from '@shared/model/iteration'
import { backUp, restoreBackUp } from '@main/adapters/git'
import type { SandboxedCheckout } from './sandboxed'
import { KEEP_CHECKPOINTS_MS, isExpired, refsOf } from './refs'
import type { Checkout } from './checkout'

const ACCEPTED_PACK = 'accepted.pack'

/** The agent can write `.git`, so uncommitted work is copied out. A copy that holds new work of the user's is kept by date. */
export async function backUpAccepted(checkout: Checkout, snapshot: Snapshot, holdsNewWork: boolean): Promise<void> {
  const dir = checkout.services.folders.backups(checkout.id)
  const file = join(dir, ACCEPTED_PACK)
  if ((await backUp(checkout.location, snapshot, file)) && holdsNewWork) {
    await copyFile(file, join(dir, `${Date.now()}-${snapshot.commit}.pack`))
  }
}

/** Brings the accepted state's objects back if they were deleted from `.git`. False when they are lost. */
export async function ensureObjects(checkout: Checkout, snapshot: Snapshot): Promise<boolean> {
  if (await checkout.reader.hasObject(snapshot.tree)) return true
  const file = join(checkout.services.folders.backups(checkout.id), ACCEPTED_PACK)
  if (existsSync(file)) await restoreBackUp(checkout.location, file)
  return checkout.reader.hasObject(snapshot.tree)
}

/** Nothing is pruned while unaccepted work depends on an old checkpoint. */
export async function pruneCheckpoints({ checkout, workspace }: SandboxedCheckout, now = Date.now()): Promise<void> {
  if (checkout.state.value.kind !== 'clean') return
  const expired = (await checkout.reader.listRefs(refsOf(checkout.id))).filter((ref) => isExpired(ref, now))
  if (expired.length > 0) await workspace.deleteRefs(expired)
  const dir = checkout.services.folders.backups(checkout.id)
  const packs = existsSync(dir) ? await readdir(dir) : []
  await Promise.all(
    packs.filter((name) => now - parseInt(name) > KEEP_CHECKPOINTS_MS).map((name) => rm(join(dir, name))),
  )
}
