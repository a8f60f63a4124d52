import { mkdir, readFile } from 'node:fs/promises'
import { dirname } from 'node:path'
import { writeFile } from 'atomically'
import { isClean, type Snapshot } from '@shared/model/iteration'
import { hostGit } from './host-git'
import type { RepoLocation } from './types'

/** Packs what a snapshot holds beyond its head's history into `file`. False, with no file, for a clean checkout. */
export async function backUp(location: RepoLocation, snapshot: Snapshot, file: string): Promise<boolean> {
  if (isClean(snapshot)) return false
  const git = hostGit(location)
  const { head, commit } = snapshot
  const input = head ? `${commit}\n^${head}\n` : `${commit}\n`
  const pack = await git.bytes(['pack-objects', '--revs', '--stdout', '--quiet', '--window=0'], { input })
  await mkdir(dirname(file), { recursive: true })
  await writeFile(file, pack, { mode: 0o600 })
  return true
}

/** Puts the objects back, so that the snapshot's ids are good again. */
export async function restoreBackUp(location: RepoLocation, file: string): Promise<void> {
  await hostGit(location).bytes(['index-pack', '--stdin'], { input: await readFile(file) })
}
