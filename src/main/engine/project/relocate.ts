import { existsSync } from 'node:fs'
import { rename } from 'node:fs/promises'
import { resolve } from 'node:path'
import { NightloopError } from '@shared/errors'
import { locateRepository, openReader, relinkWorktree, type RepoLocation } from '@main/adapters/git'
import { shiftIterations } from '@main/adapters/storage/shift-iterations'
import type { RepoRecord } from '@main/adapters/storage/repos'
import type { Checkout } from '../checkout/checkout'
import type { Engine } from '../engine'
import { realFolder } from './real-folder'
import { planRefOf } from './task-records'

/** Points a repository at its folder's new place. An unrelated one has none of its commits. */
export async function relocate(
  engine: Engine,
  checkout: Checkout,
  path: string,
  refuseUnrelated = false,
): Promise<void> {
  const location = await locateRepository(path)
  if (refuseUnrelated && !(await isSameRepository(checkout, location))) {
    throw new NightloopError(
      'conflict',
      `${path} has none of the commits that ${checkout.name} had, so it looks like another repository. Check the folder.`,
    )
  }
  checkout.project.checkouts.forEach((each) => engine.checkouts.refuseWhileBusy(each))
  const records = engine.store.repos.all()
  const worktrees = records.filter(({ parentId }) => parentId === checkout.id)
  const twin = records.find(({ id, path: other }) => id !== checkout.id && realFolder(other) === realFolder(path))
  if (twin) await absorb(engine, checkout, twin)

  await checkout.update({ path: resolve(path), location })
  for (const record of worktrees) {
    const moved = await relinkWorktree(record.location, location)
    if (!moved) continue
    if (engine.checkouts.has(record.id)) await engine.checkouts.get(record.id).update({ location: moved })
    else engine.store.repos.update(record.id, { location: moved })
  }
}

async function isSameRepository({ facts, state }: Checkout, location: RepoLocation): Promise<boolean> {
  const known = [state.value.accepted?.snapshot.head, facts.value.headWhenAdded].flatMap((commit) => commit ?? [])
  const reader = openReader(location)
  return known.length === 0 || (await Promise.all(known.map((commit) => reader.hasObject(commit)))).includes(true)
}

/**
 * The moved folder was added a second time. That entry becomes part of this project's history, as a removed worktree
 * is, and what the user has set or decided there since is kept.
 */
async function absorb(engine: Engine, checkout: Checkout, twin: RepoRecord): Promise<void> {
  const { checkouts, store, folders, inbox } = engine
  if (twin.parentId !== null || checkout.parent)
    throw new NightloopError(
      'usage',
      `${twin.path} is known to Nightloop as another checkout. Choose the folder that moved.`,
    )
  const listed = checkouts.has(twin.id) ? checkouts.get(twin.id).project.checkouts : []
  listed.forEach((each) => checkouts.refuseWhileBusy(each))
  if (listed.some(({ state }) => state.value.kind !== 'clean'))
    throw new NightloopError('busy', `${twin.path} holds an unfinished attempt. Let its loop finish that task first.`)

  const family = store.repos.all().filter(({ id, parentId }) => id === twin.id || parentId === twin.id)
  const items = inbox.items.filter(({ repoId }) => family.some(({ id }) => id === repoId))
  const offset = store.iterations.nextNumber(checkout.id) - 1
  if (listed[0]) checkouts.remove(listed[0])
  const shifted = store.transaction(() => {
    const moved = shiftIterations(
      store,
      family.map(({ id }) => id),
      offset,
    )
    for (const { id } of family) store.repos.update(id, { parentId: checkout.id })
    store.repos.update(twin.id, { path: `${twin.path} (added again ${twin.id})` })
    for (const { planFile, taskId, record } of store.tasks.ofProject(twin.id)) {
      const plan = planRefOf(planFile)
      const own = checkout.project.tasks.get(plan, taskId)
      const last = record.last && { ...record.last, iteration: record.last.iteration + offset }
      checkout.project.tasks.update(plan, taskId, {
        ...(last && { ...record, last }),
        held: own.held || record.held,
        notes: [...own.notes, ...record.notes],
      })
    }
    for (const item of items) {
      const iteration = item.iteration && item.iteration + offset
      store.inbox.replace({ ...item, iteration, repoId: item.repoId === twin.id ? checkout.id : item.repoId })
    }
    inbox.reopen(items.map(({ id }) => id))
    return moved
  })
  for (const { repoId, iteration } of offset === 0 ? [] : shifted) {
    const from = folders.transcript(repoId, iteration)
    if (existsSync(from)) await rename(from, folders.transcript(repoId, iteration + offset))
  }
  for (const { text } of listed[0]?.project.steering.notes ?? []) checkout.project.steering.add(text)
  await checkout.update({ settings: { ...checkout.record.settings, ...twin.settings } })
  if (listed[0]?.facts.value.noSandboxUnconfirmed) checkout.facts.update({ noSandboxUnconfirmed: true })
  for (const { path, location } of listed.slice(1)) await checkouts.register(path, location, { parentId: checkout.id })
}
