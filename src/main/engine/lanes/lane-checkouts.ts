import { randomBytes } from 'node:crypto'
import { mkdir } from 'node:fs/promises'
import { basename, join } from 'node:path'
import { z } from 'zod'
import { addWorktree, removeWorktree } from '@main/adapters/git'
import type { Environment } from '@main/adapters/process/command'
import { sandboxes } from '@main/adapters/sandboxes/registry'
import { removeFolder } from '@main/adapters/sandboxes/session-folder'
import type { Slot } from '@main/adapters/storage/documents'
import { StoredLocation } from '@main/adapters/storage/repos'
import { Checkout } from '../checkout/checkout'
import { sandboxTargetOf } from '../checkout/sandbox-spec'

// A lane is a worktree that lasts for one run. It is not listed as a repository: its iterations are its home's.

const SavedLane = z.object({
  id: z.string(),
  number: z.number(),
  location: StoredLocation,
  /** Where its work lands. Null for a detached HEAD. */
  branch: z.string().nullable(),
})
type SavedLane = z.infer<typeof SavedLane>

const slotOf = ({ id, services }: Checkout): Slot<SavedLane[]> =>
  services.store.documents.slot(`lanes:${id}`, z.array(SavedLane))

/** Those of the run that is going, or those that a dead engine left. */
export function lanesOf(home: Checkout): Checkout[] {
  for (const saved of slotOf(home).load() ?? []) if (!home.lanes.some(({ id }) => id === saved.id)) open(home, saved)
  return home.lanes
}

export function landingBranchOf(lane: Checkout): string | null {
  return (
    slotOf(lane.home)
      .load()
      ?.find(({ id }) => id === lane.id)?.branch ?? null
  )
}

export function setLandingBranch(lane: Checkout, branch: string | null): void {
  if (landingBranchOf(lane) === branch) return
  const slot = slotOf(lane.home)
  slot.save((slot.load() ?? []).map((saved) => (saved.id === lane.id ? { ...saved, branch } : saved)))
}

/** It is still empty, and has to be set up. */
export async function addLane(home: Checkout, number: number, commit: string): Promise<Checkout> {
  const id = `${home.id}-lane-${number}-${randomBytes(3).toString('hex')}`
  const dir = join(
    home.services.folders.worktrees,
    home.project.id,
    `${basename(home.location.topDir)}${id.slice(home.id.length)}`,
  )
  const location = await addWorktree(home.location, dir, null, commit)
  await mkdir(join(location.topDir, location.prefix), { recursive: true })
  const saved = { id, number, location, branch: null }
  slotOf(home).save([...(slotOf(home).load() ?? []), saved])
  return open(home, saved)
}

/** Deletes all that is kept for it but its private home. With `keepFolder`, the work tree stays on disk. */
export async function removeLane(lane: Checkout, hostEnv: Environment, keepFolder = false): Promise<void> {
  const { home, services } = lane
  lane.close()
  if (!keepFolder) await removeWorktree(lane.location)
  const sandbox = sandboxes[home.settings().sandbox]
  if (sandbox.tiedToFolder) await sandbox.remove(sandboxTargetOf(lane, hostEnv))
  await removeFolder(services.folders.backups(lane.id))
  services.store.transaction(() => {
    services.store.documents.erase(lane.id)
    slotOf(home).save((slotOf(home).load() ?? []).filter(({ id }) => id !== lane.id))
  })
  home.lanes = home.lanes.filter((other) => other !== lane)
}

function open(home: Checkout, { id, number, location }: SavedLane): Checkout {
  const path = join(location.topDir, location.prefix).replace(/(?<=.)[\\/]$/, '')
  const record = { ...home.record, id, path, location, parentId: home.project.id, settings: {} }
  const lane = new Checkout(record, home.project, home.services, { home, number, taskIds: [] })
  home.lanes = [...home.lanes, lane]
  return lane
}
