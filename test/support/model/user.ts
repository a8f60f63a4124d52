import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { NOTE_FILES, type Model, type World } from './world'

type Action = (model: Model, world: World, pick: number) => unknown

const pickFrom = <T>(list: T[], pick: number): T | undefined => list[pick % list.length]
export const lastIteration = (world: World) => world.rows.at(-1)?.iteration ?? 0

/** What the user does with git and an editor, whether or not an engine is running. */
export const BY_HAND = {
  commit(model, world) {
    const [file, text] = [`mine-${++model.count}`, `Mine${model.count}`]
    const { ok, out } = world.sh(
      `echo ${text} > ${file} && git add ${file} && git commit -qm ${text} -- ${file} > /dev/null && git branch --show-current || { git rm -qf --cached ${file}; rm ${file}; false; }`,
    )
    if (ok) model.possessions.push({ kind: 'commit', file, text, branch: out })
  },
  edit(model, world, pick) {
    const file = pickFrom([...NOTE_FILES, `draft-${model.count}`], pick)!
    const text = `Edit${++model.count}`
    writeFileSync(join(world.dir, file), `${text}\n`)
    model.possessions = model.possessions.filter((item) => item.kind !== 'edit' || item.file !== file)
    model.possessions.push({ kind: 'edit', file, text })
  },
  stash(model, world) {
    const text = `Stash${++model.count}`
    const script = `echo ${text} > stashed && git stash push -qm ${text} -- stashed || { git checkout -q HEAD -- stashed; false; }`
    if (world.sh(script).ok) model.possessions.push({ kind: 'stash', text })
  },
  switch(model, world) {
    if (
      !world.sh(
        'if [ "$(git branch --show-current)" = main ]; then git switch -q side || git switch -qc side; else git switch -q main; fi',
      ).ok
    )
      return
    model.switched = true
    const titles = world.stories().map(({ title }) => title)
    model.possessions = model.possessions.filter(({ kind, text }) => kind !== 'task' || titles.includes(text))
  },
} satisfies Record<string, Action>

/** What the user does in the app, and that takes effect at once. */
export const IN_THE_APP = {
  async 'edit-plan'(model, world) {
    const text = `Task${++model.count}`
    const edit = { type: 'add' as const, tasks: [{ title: text }], before: null }
    if (await world.ask('plan.edit', { repoId: world.id, edit })) model.possessions.push({ kind: 'task', text })
  },
  async hold(model, world, pick) {
    const task = pickFrom(
      world
        .stories()
        .filter(({ id, passes }) => !passes && id.length === 4)
        .slice(0, 2),
      pick,
    )
    if (!task) return
    await world.host.client.call('tasks.set', { repoId: world.id, ids: [task.id], held: true })
    await world.look()
    // Another lane may have picked its task and not yet begun.
    model.holds.set(task.id, lastIteration(world) + Number(world.rows.some(({ verdict }) => verdict === null)))
  },
} satisfies Record<string, Action>

export const USER_ACTIONS: Record<string, Action> = { ...BY_HAND, ...IN_THE_APP }
