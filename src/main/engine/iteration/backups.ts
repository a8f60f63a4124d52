import { existsSync } from 'node:fs'
import { copyFile, readdir, rm } from 'node:fs/promises'
import { join } from 'node:path'
import type { Snapshot } from '@shared/model/iteration'
import { backUp, restoreBackUp } from '../../git'
import type { Bench } from '../repo/bench'
import { KEEP_CHECKPOINTS_MS, isExpired, refsOf } from '../repo/refs'
import type { Repo } from '../repo/repo'

const ACCEPTED_PACK = 'accepted.pack'

/** The agent can write `.git`, so uncommitted work is copied out. A copy that holds new work of the user's is kept by date. */
export async function backUpAccepted(repo: Repo, snapshot: Snapshot, holdsNewWork: boolean): Promise<void> {
  const dir = repo.services.folders.backups(repo.id)
  const file = join(dir, ACCEPTED_PACK)
  if ((await backUp(repo.record.location, snapshot, file)) && holdsNewWork) {
    await copyFile(file, join(dir, `${Date.now()}-${snapshot.commit}.pack`))
  }
}

/** Brings the accepted state's objects back if they were deleted from `.git`. False when they are lost. */
export async function ensureObjects(repo: Repo, snapshot: Snapshot): Promise<boolean> {
  if (await repo.reader.hasObject(snapshot.tree)) return true
  const file = join(repo.services.folders.backups(repo.id), ACCEPTED_PACK)
  if (existsSync(file)) await restoreBackUp(repo.record.location, file)
  return repo.reader.hasObject(snapshot.tree)
}

/** Nothing is pruned while unaccepted work depends on an old checkpoint. */
export async function pruneCheckpoints({ repo, workspace }: Bench, now = Date.now()): Promise<void> {
  if (repo.ledger.value.pending) return
  const expired = (await repo.reader.listRefs(refsOf(repo.id))).filter((ref) => isExpired(ref, now))
  if (expired.length > 0) await workspace.deleteRefs(expired)
  const dir = repo.services.folders.backups(repo.id)
  const packs = existsSync(dir) ? await readdir(dir) : []
  await Promise.all(
    packs.filter((name) => now - parseInt(name) > KEEP_CHECKPOINTS_MS).map((name) => rm(join(dir, name))),
  )
}
