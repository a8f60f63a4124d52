import { expect, test } from 'vitest'
import { benchEngine, median, record, timed } from './figures'

const AGENT_SECONDS = 10
const AGENT = `sleep ${AGENT_SECONDS}; echo done > $NIGHTLOOP_TASK_ID.txt
  sed -i "/\\"$NIGHTLOOP_TASK_ID\\"/,/passes/s/false/true/" .agent/tasks.json; git add -A; git commit -qm $NIGHTLOOP_TASK_ID
  date +%s%3N > "$(git rev-parse --git-common-dir)/ended-$NIGHTLOOP_ITERATION"`

/** A whole run, with making the lanes and removing them. */
async function runWith(parallel: number, tasks: number, check: string) {
  const { addRepo, client, usage } = await benchEngine()
  await client.call('settings.setGlobal', { settings: { concurrency: parallel } })
  const repo = await addRepo(AGENT, { parallel, checks: [check], maxIterations: tasks }, { tasks })
  const ms = await timed(async () => expect(await repo.run()).toMatchObject({ outcome: 'complete', iterations: tasks }))
  const { rows } = await client.call('history.list', { repoId: repo.id })
  const landings = rows.map(
    ({ iteration, endedAt }) => Date.parse(endedAt!) - Number(repo.read(`.git/ended-${iteration}`)),
  )
  return { msPerTask: ms / tasks, landingMs: median(landings), peakMb: usage().peakMb }
}

test('lanes, with instant checks', async () => {
  const [one, four, eight] = [await runWith(1, 3, 'true'), await runWith(4, 16, 'true'), await runWith(8, 32, 'true')]
  record('Speed-up with 4 lanes (at least 3.5)', one.msPerTask / four.msPerTask, 'times')
  record('Speed-up with 8 lanes (at least 6)', one.msPerTask / eight.msPerTask, 'times')
  record('From an agent’s end to its work on the branch, 4 lanes', four.landingMs, 'ms', 500)
  record('The same with 8 lanes', eight.landingMs, 'ms', 500)
  record('The engine’s added peak memory for 8 lanes', eight.peakMb - one.peakMb, 'MB', 100)
})

test('lanes, with a 5 s check', async () => {
  const [one, eight] = [await runWith(1, 3, 'sleep 5'), await runWith(8, 24, 'sleep 5')]
  record('Speed-up with 8 lanes and a 5 s check', one.msPerTask / eight.msPerTask, 'times')
})
