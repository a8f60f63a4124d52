import { mkdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { benchEngine, median, record, timed } from './figures'

const NOW = 'date +%s%3N'

/** A whole run, with making the lanes and removing them. Each run of the check notes when it ends. */
async function runWith(parallel: number, tasks: number, { sleeps = '10', checkSeconds = 0 } = {}) {
  const { addRepo, cli, client, usage } = await benchEngine()
  const notes = join(cli.scratch, 'notes')
  mkdirSync(notes)
  const inLane = `${notes}/\${PWD##*/}`
  const agent = `sleep ${sleeps}; echo done > $NIGHTLOOP_TASK_ID.txt
    sed -i "/\\"$NIGHTLOOP_TASK_ID\\"/,/passes/s/false/true/" .agent/tasks.json; git add -A; git commit -qm $NIGHTLOOP_TASK_ID
    echo $NIGHTLOOP_ITERATION > ${inLane}`
  const check = `${checkSeconds ? `sleep ${checkSeconds}; ` : ''}if read n < ${inLane}; then ${NOW} >> ${notes}/$n; fi`
  await client.call('settings.setGlobal', { settings: { concurrency: parallel } })
  const repo = await addRepo(agent, { parallel, checks: [check], maxIterations: tasks }, { tasks })
  const ms = await timed(async () => expect(await repo.run()).toMatchObject({ outcome: 'complete', iterations: tasks }))

  const { rows } = await client.call('history.list', { repoId: repo.id })
  const checkedAt = (iteration: number) => parseInt(readFileSync(join(notes, `${iteration}`), 'utf8'))
  const landings = rows.map(({ iteration, endedAt }) => Date.parse(endedAt!) - checkedAt(iteration))
  return { msPerTask: ms / tasks, landingMs: median(landings), peakMb: usage().peakMb }
}

test('lanes, with instant checks', async () => {
  const [one, four, eight] = [await runWith(1, 3), await runWith(4, 16), await runWith(8, 32)]
  record('Speed-up with 4 lanes (at least 3.5)', one.msPerTask / four.msPerTask, 'times')
  record('Speed-up with 8 lanes (at least 6)', one.msPerTask / eight.msPerTask, 'times')
  record('Landing, when 4 agents end together', four.landingMs, 'ms', 500)
  record('Landing, when 8 agents end together', eight.landingMs, 'ms', 500)
  // The heap grows over the first iterations, so the run to compare with has as many.
  const asMany = await runWith(1, 32, { sleeps: '0' })
  record('The engine’s added peak memory for 8 lanes', eight.peakMb - asMany.peakMb, 'MB', 100)
})

test('lanes whose agents end a second apart', async () => {
  const sleeps = '$((NIGHTLOOP_ITERATION > 8 ? 10 : 2 + NIGHTLOOP_ITERATION))'
  const { landingMs } = await runWith(8, 24, { sleeps })
  record('Landing: from the lane’s own check, over a moved tip, to the branch', landingMs, 'ms', 500)
})

test('lanes, with a 5 s check', async () => {
  const [one, eight] = [await runWith(1, 3, { checkSeconds: 5 }), await runWith(8, 24, { checkSeconds: 5 })]
  record('Speed-up with 8 lanes and a 5 s check', one.msPerTask / eight.msPerTask, 'times')
})
