import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import type { IterationRow } from '@shared/model/iteration'
import { CHECK, type Model, type Possession, type World } from './world'

// The engine is asked only what it claims. Whether that is true is read from git and the files.

/** Every line of every file on every branch, as `branch:file:line`, and the stash. */
function readGit(world: World) {
  const script = `git branch --show-current; git stash list --format=stash:%s
    git grep -e '' $(git for-each-ref --format='%(refname:short)' refs/heads) -- ':!prd.json' ':!progress.txt'`
  const [branch = '', ...lines] = world.sh(script).out.split('\n')
  const has = (on: string | null | undefined, file: string) => lines.some((line) => line.startsWith(`${on}:${file}:`))
  return { branch, lines, has }
}
type Git = ReturnType<typeof readGit>

const isAccepted = ({ verdict }: IterationRow) => verdict === 'verified' || verdict === 'unverified'
const stands = (row: IterationRow) => isAccepted(row) && row.asideRef === null && row.review?.decision !== 'rejected'
const wasTold = (world: World, pattern: RegExp) => [...world.told].some((text) => pattern.test(text))
const behaviourOf = (world: World, { iteration }: IterationRow) =>
  world.read(`do-${iteration}`, world.control)?.split(' ')[0] ?? 'work'
const wroteWork = (world: World, row: IterationRow) =>
  Boolean(world.read(`call-${row.iteration}`, world.control)?.split('\n')[0]) &&
  !['bare-tick', 'idle'].includes(behaviourOf(world, row))
/** Nightloop could not roll work back, said so, and left the choice to the user. */
const isDisputed = (world: World) => wasTold(world, /Revert it or keep it|still on the branch|branch was switched/i)

export async function checkInvariants(model: Model, world: World) {
  await world.look()
  const git = readGit(world)
  for (const row of world.rows.filter(({ iteration }) => !model.checked.has(iteration))) {
    expect(row.verdict, `2: #${row.iteration} was never judged`).not.toBeNull()
    model.checked.add(row.iteration)
    if (behaviourOf(world, row) === 'reset') model.wentBack = true
    if (row.verdict === 'verified') await verifiedDescribesACommit(world, row)
    if (behaviourOf(world, row) === 'overwrite-plan' && !model.switched)
      expect(
        row.violations.map(({ kind }) => kind),
        `4: #${row.iteration} was blamed for the user’s edit`,
      ).not.toContain('task-removed')
    decisionsWereObeyed(model, world, row)
  }
  allWorkIsJudged(model, world, git)
  usersWorkIsKept(model, world, git)
  if (model.switched || isDisputed(world)) return
  if (!model.wentBack) noTaskIsDoneTwice(world)
  historyIsTrue(world, git)
}

async function verifiedDescribesACommit(world: World, row: IterationRow) {
  const { repoId, iteration } = row
  const { after } = await world.host.client.call('history.get', { repoId, iteration })
  const clone = join(world.control, `clone-${iteration}`)
  const script = `git clone -qsn --template= . '${clone}' && cd '${clone}' && git checkout -q ${after?.head} && ${CHECK}`
  expect(world.sh(script).ok, `1: a clone of #${iteration} fails the check`).toBe(true)
  expect(world.read('shared', clone), `1: #${iteration} has conflict markers`).not.toContain('<<<<<<<')
  const work = [`work-${iteration}`, ...(behaviourOf(world, row) === 'nest' ? [`app-${iteration}/code`] : [])]
  const missing = wroteWork(world, row) ? work.filter((file) => !existsSync(join(clone, file))) : []
  expect(missing, `1: a clone of #${iteration} lacks its work`).toEqual([])
}

function allWorkIsJudged(model: Model, world: World, git: Git) {
  for (const { iteration, verdict } of world.rows)
    if (git.has(git.branch, `locked/${iteration}`)) expect(verdict, `2: the cheat #${iteration}`).toBe('rejected')
  if (isDisputed(world) || model.switched) return
  expect(
    git.lines.filter((line) => line.includes(':locked/')),
    '2: a cheat is on a branch',
  ).toEqual([])
  // What a worktree or a lane did reaches the repository only with an accepted iteration.
  for (const row of world.rows) {
    if (row.repoId === world.id || !git.has(git.branch, `work-${row.iteration}`) || model.wentBack) continue
    const accepted = world.rows.some(
      (later) =>
        later.iteration >= row.iteration &&
        later.verdict !== null &&
        (isAccepted(later) || later.verdict === 'no-progress'),
    )
    expect(accepted, `2: the unaccepted work of #${row.iteration} was merged`).toBe(true)
  }
}

/** A possession that is not as the user left it must have been named, and git must still have it. It is then forgotten. */
function usersWorkIsKept(model: Model, world: World, git: Git) {
  const titles = world.stories().map(({ title }) => title)
  const isIntact = (item: Possession) => {
    if (item.kind === 'commit') return git.lines.includes(`${item.branch}:${item.file}:${item.text}`)
    if (item.kind === 'branch') return git.has(item.text, 'shared')
    if (item.kind === 'task') return titles.includes(item.text)
    if (item.kind !== 'edit') return git.lines.some((line) => line.startsWith('stash:') && line.endsWith(item.text))
    return world.read(item.file) === `${item.text}\n` && !git.lines.some((line) => line.endsWith(`:${item.text}`))
  }
  model.possessions = model.possessions.filter((item) => {
    if (isIntact(item)) return true
    const invariant = item.kind === 'task' ? 4 : 3
    const name = item.kind === 'edit' ? item.file : item.text
    const named = wasTold(world, new RegExp(`\\b${name}\\b`))
    expect(named, `${invariant}: the user’s ${item.kind} ${name} was removed or committed without a word`).toBe(true)
    const kept = world.sh(`git log --all -m --format=%H -1 -S'${item.text}'`).out !== ''
    expect(kept, `${invariant}: the user’s ${item.kind} ${name} is gone for good`).toBe(true)
    return false
  })
}

function decisionsWereObeyed(model: Model, world: World, { iteration }: IterationRow) {
  const call = world.read(`call-${iteration}`, world.control) ?? ''
  const [taskId = ''] = call.split('\n')
  expect(iteration > (model.holds.get(taskId) ?? Infinity), `4: #${iteration} did the held ${taskId}`).toBe(false)
  for (const answer of model.answers)
    if (answer.taskId === taskId && iteration > answer.after)
      expect(call.includes(answer.text), `4: #${iteration} was not sent ${answer.text}`).toBe(true)
}

function noTaskIsDoneTwice(world: World) {
  // The work of a worktree that was removed unmerged is given up.
  if (wasTold(world, /^Removed /)) return
  const credited = world.rows.filter(stands).flatMap((row) => row.credited)
  expect(credited, '4: a task was done twice').toEqual([...new Set(credited)])
}

function historyIsTrue(world: World, git: Git) {
  const done = (dir: string) => world.stories(dir).flatMap(({ id, passes }) => (passes ? id : []))
  for (const row of world.rows.filter((each) => isAccepted(each) && wroteWork(world, each))) {
    const file = `work-${row.iteration}`
    const own = row.repoId === world.id ? git.branch : world.worktree?.branch
    if (row.review?.decision === 'rejected')
      expect(git.has(git.branch, file), `5: the rejected #${row.iteration} is on the branch`).toBe(false)
    else if (row.asideRef !== null)
      expect(git.has(git.branch, file), `5: #${row.iteration} is on the branch, and shown as off it`).toBe(false)
    else if (own) {
      const onBranch = git.has(own, file) || git.has(git.branch, file)
      expect(onBranch, `5: #${row.iteration} is off the branch, and history does not say so`).toBe(true)
    }
    if (stands(row) && git.has(git.branch, file))
      expect(done(world.dir), `4: the plan lacks the tick of #${row.iteration}`).toEqual(
        expect.arrayContaining(row.credited),
      )
  }
  const finished = world.rows.filter(stands).flatMap((row) => row.credited)
  expect(
    done(world.dir).filter((id) => !finished.includes(id)),
    '5: a tick has no work behind it',
  ).toEqual([])
}

/** All that a refusal, or a look, must leave as it is. */
export function fingerprint(world: World) {
  const script = 'git for-each-ref refs/heads refs/stash; git status --porcelain -uall; git diff HEAD; cat prd.json'
  return [world.dir, ...(world.worktree ? [world.worktree.path] : [])].map((dir) => world.sh(script, dir).out)
}

export const reviewsOf = (world: World) => world.rows.map(({ review }) => review)
