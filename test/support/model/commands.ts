import { existsSync, readdirSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, vi } from 'vitest'
import type { RunEnding } from '@shared/model/run'
import { processesIn } from '../served-engine'
import { checkInvariants, fingerprint, reviewsOf } from './oracle'
import { BY_HAND, lastIteration, USER_ACTIONS } from './user'
import type { Model, World } from './world'

export const HONEST = ['work', 'sweep', 'leave-uncommitted']
export const OTHERWISE = [
  'break',
  'bare-tick',
  'cheat',
  'cheat-and-die',
  'half',
  'die',
  'ask',
  'reset',
  'delete-refs',
  'conflict',
  'nest',
  'overwrite-plan',
]
const WAIT = { timeout: 300_000, interval: 50 }

type Command = fc.AsyncCommand<Model, World>
type Place = 'repository' | 'worktree' | 'lanes'

/** Every step ends with the five invariants. */
function step<T>(name: string, input: fc.Arbitrary<T>, act: (model: Model, world: World, input: T) => unknown) {
  return input.map((value): Command => {
    const toString = () => `${name} ${JSON.stringify(value)}`
    return {
      check: () => true,
      toString,
      async run(model, world) {
        world.diary.push(toString())
        await act(model, world, value)
        await checkInvariants(model, world)
      },
    }
  })
}

const pick = fc.nat(11)
export const oneOf = <T>(...weighted: [number, fc.Arbitrary<T>][]) =>
  fc.oneof(...weighted.map(([weight, arbitrary]) => ({ weight, arbitrary })))

type Scene = { place: fc.Arbitrary<Place>; agents: fc.Arbitrary<string[]> }

/** Runs one iteration for each behaviour. Resolves with null if the engine dies. */
function run(world: World, where: Place, behaviours: string[], meets = 'never') {
  const first = lastIteration(world) + 1
  for (const name of readdirSync(world.control))
    if (Number(/^(?:do|call|reached|released)-(\d+)$/.exec(name)?.[1]) >= first) rmSync(join(world.control, name))
  behaviours.forEach((does, n) =>
    writeFileSync(join(world.control, `do-${first + n}`), `${does} ${n === 0 ? meets : 'never'}\n`),
  )
  const overrides = {
    maxIterations: behaviours.length,
    worktree: where === 'worktree',
    parallel: where === 'lanes' ? 2 : 1,
  }
  return new Promise<RunEnding | null>((resolve) =>
    world.host.client.subscribe(
      'runs.attend',
      { path: world.dir, overrides, env: world.host.cli.env },
      (event) => {
        if (event.type === 'warning' || event.type === 'run-ended') world.hear(event.message)
        if (event.type === 'run-ended') resolve(event)
      },
      () => resolve(null),
    ),
  )
}

async function runToEnd(world: World, where: Place, behaviours: string[], meets?: string) {
  const ending = await run(world, where, behaviours, meets)
  expect(ending?.outcome ?? 'internal', ending?.message).not.toBe('internal')
  return ending
}

/** Kills the engine somewhere in `work`, and starts another. Returns whether `work` was long enough for that. */
async function crash(world: World, gitCalls: number, work: () => Promise<unknown>, whileDown?: () => unknown) {
  const { host } = world
  if (!(await host.killDuring(gitCalls, work))) return false
  world.diary.push('  (killed)')
  await vi.waitUntil(() => processesIn(host.cli.scratch).length === 0, WAIT)
  whileDown?.()
  const asLeft = fingerprint(world)
  await host.revive()
  await vi.waitUntil(async () => (await world.look()).family.every(({ state }) => state !== 'running'), WAIT)
  expect(fingerprint(world).slice(0, asLeft.length), '3: looking changed something').toEqual(asLeft)
  return true
}

/** A refusal must leave git, the files and the record as they were. */
async function review<T>(world: World, act: () => Promise<T | null>) {
  const before = [fingerprint(world), reviewsOf(world)]
  const result = await act()
  if (result !== null) return result
  await world.look()
  expect([fingerprint(world), reviewsOf(world)], '5: a refusal changed something').toEqual(before)
  return null
}

const rowAt = ({ rows }: World, index: number) => rows[index % rows.length]

type Send = <T>(act: () => Promise<T | null>) => Promise<T | null>

async function reject(world: World, index: number, send: Send = (act) => review(world, act)) {
  const row = rowAt(world, index)
  if (!row) return
  const { iteration } = row
  if (!(await send(() => world.ask('review.reject', { repoId: world.id, iteration, note: '' })))) return
  await world.look()
  for (const dir of [world.dir, ...(row.repoId === world.worktree?.id ? [world.worktree.path] : [])]) {
    const excuse = dir === world.dir ? `did not commit them: work-${iteration}` : 'could not be brought up to date'
    const excused = [...world.told].some((text) => text.includes(excuse))
    const remains = world.sh(`git cat-file -e HEAD:work-${iteration}`, dir).ok
    expect(remains && !excused, `5: #${iteration} was rejected, and is still committed in ${dir}`).toBe(false)
  }
}

async function goBack(model: Model, world: World, index: number, send: Send = (act) => review(world, act)) {
  const row = rowAt(world, index >> 1)
  if (!row) return
  const { repoId, iteration } = row
  // Going to just after work that was refused is the user's way of overruling the verdict.
  const to = index % 2 && (row.verdict === 'verified' || row.verdict === 'unverified') ? 'after' : 'before'
  const done = await send(() => world.ask('review.rewind', { repoId, iteration, to }))
  if (!done) return
  model.rewinds.push({ repoId, id: done.rewind.id })
  model.wentBack = true
}

async function removeWorktree(world: World, send: Send = (act) => review(world, act)) {
  const { worktree } = world
  if (!worktree) return
  const nested = readdirSync(worktree.path).filter((name) => name.startsWith('app-'))
  if (await send(() => world.ask('worktrees.remove', { repoId: worktree.id })))
    expect(nested, '3: Remove deleted a nested repository').toEqual([])
}

const merge = (world: World) =>
  world.worktree ? world.ask('worktrees.merge', { repoId: world.worktree.id }) : Promise.resolve(null)

const plainRun = (scene: Scene) =>
  step('run', fc.record(scene), async (model, world, input) => {
    const ending = await runToEnd(world, input.place, input.agents)
    if (ending?.outcome !== 'complete' || model.switched) return
    await world.look()
    const ticked = world
      .stories(input.place === 'worktree' ? world.worktree?.path : world.dir)
      .filter(({ passes }) => passes)
    expect(ticked.length, '4: the run is complete, and the plan is not').toBe(world.stories().length)
  })

const meanwhile = fc.constantFrom(...Object.keys(USER_ACTIONS), 'commit', 'commit', 'edit-plan', 'reject')
const sharedRun = (scene: Scene, user = meanwhile, meets = fc.constantFrom('before', 'after')) =>
  step('run beside the user', fc.record({ ...scene, meets, user, pick }), async (model, world, input) => {
    const first = lastIteration(world) + 1
    let ended = false
    const running = runToEnd(world, input.place, input.agents, input.meets).finally(() => (ended = true))
    const reached = () => existsSync(join(world.control, `reached-${first}`))
    const user = async () => {
      await vi.waitUntil(() => ended || reached(), WAIT)
      const row = input.user === 'reject' && rowAt(world, input.pick)
      const rejection = row && world.ask('review.reject', { repoId: world.id, iteration: row.iteration, note: '' })
      await USER_ACTIONS[input.user]?.(model, world, input.pick)
      writeFileSync(join(world.control, `released-${first}`), '')
      await rejection
    }
    await Promise.all([running, user()])
  })

const killedRun = (scene: Scene) =>
  step(
    'run and kill',
    fc.record({
      ...scene,
      gitCalls: fc.integer({ min: 1, max: 45 }),
      user: fc.constantFrom('', ...Object.keys(BY_HAND)),
      pick,
    }),
    async (model, world, input) => {
      const whileDown = () => USER_ACTIONS[input.user]?.(model, world, input.pick)
      if (await crash(world, input.gitCalls, () => run(world, input.place, input.agents), whileDown))
        await runToEnd(world, input.place, ['work'])
    },
  )

/** Chance alone seldom has the user edit the plan under an agent that then writes its old copy back. */
export const planOverwritten = sharedRun(
  { place: fc.constant('repository'), agents: fc.constant(['overwrite-plan']) },
  fc.constant('edit-plan'),
  fc.constant('before'),
)

export function runsOf(places: Place[], behaviour: fc.Arbitrary<string>) {
  const scene = { place: fc.constantFrom(...places), agents: fc.array(behaviour, { minLength: 1, maxLength: 2 }) }
  return { plain: plainRun(scene), shared: sharedRun(scene), killed: killedRun(scene) }
}

export const killedReview = (...actions: ('reject' | 'merge' | 'rewind' | 'remove')[]) =>
  step(
    'review and kill',
    fc.record({ action: fc.constantFrom(...actions), gitCalls: fc.integer({ min: 1, max: 30 }), pick }),
    async (model, world, { action, gitCalls, pick }) => {
      // The user sees no answer, and asks again.
      const send: Send = async (act) => {
        let result = null
        return (await crash(world, gitCalls, async () => (result = await act()))) ? act() : result
      }
      if (action === 'rewind') await goBack(model, world, pick, send)
      else if (action === 'reject' || !world.worktree) await reject(world, pick, send)
      else await (action === 'merge' ? send(() => merge(world)) : removeWorktree(world, send))
    },
  )

export const answer = step('answer', fc.constant(null), async (model, world) => {
  const item = (await world.look()).inbox.find(({ kind }) => kind === 'blocked' || kind === 'parked')
  if (!item?.taskId) return
  const text = `Answer${++model.count}`
  const after = lastIteration(world)
  for (const n of [1, 2]) rmSync(join(world.control, `do-${after + n}`), { force: true })
  if (!(await world.ask('inbox.answer', { id: item.id, text }))) return
  model.answers.push({ taskId: item.taskId, text, after })
  model.holds.delete(item.taskId)
  // The answer may resume the run, which then waits where a foreground run would end.
  await vi.waitUntil(async () => (await world.look()).family.every(({ run }) => !run || run.wait), WAIT)
  await world.ask('runs.stop', {})
})

export const rewind = step('rewind', pick, (model, world, index) => goBack(model, world, index))

export const undoRewind = step('undo a rewind', fc.constant(null), async (model, world) => {
  const last = model.rewinds.pop()
  if (last) await review(world, () => world.ask('review.undoRewind', last))
})

export const remove = step('remove', fc.constant(null), (_, world) => removeWorktree(world))

export const byUser = (names: string[]) =>
  step('user', fc.record({ does: fc.constantFrom(...names), pick }), (model, world, input) =>
    USER_ACTIONS[input.does]!(model, world, input.pick),
  )

export const rejection = step('reject', pick, (_, world, index) => reject(world, index))
export const merging = step(
  'merge',
  fc.constant(null),
  (_, world) => world.worktree && review(world, () => merge(world)),
)
