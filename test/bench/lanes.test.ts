import { mkdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { benchEngine, median, record, timed } from './figures'

const AGENT_SECONDS = 10
const NOW = 'date +%s%3N'

/** A whole run, with making the lanes and removing them. The agent and the check each note when they end. */
async function runWith(parallel: number, tasks: number, checkSeconds = 0) {
  const { addRepo, cli, client, usage } = await benchEngine()
  const notes = join(cli.scratch, 'notes')
  mkdirSync(notes)
  const inLane = `${notes}/\${PWD##*/}`
  const agent = `sleep ${AGENT_SECONDS}; echo done > $NIGHTLOOP_TASK_ID.txt
    sed -i "/\\"$NIGHTLOOP_TASK_ID\\"/,/passes/s/false/true/" .agent/tasks.json; git add -A; git commit -qm $NIGHTLOOP_TASK_ID
    echo $NIGHTLOOP_ITERATION > ${inLane}; ${NOW} > ${notes}/$NIGHTLOOP_ITERATION`
  const check = `${checkSeconds ? `sleep ${checkSeconds}; ` : ''}if read n < ${inLane}; then ${NOW} >> ${notes}/$n; fi`
  await client.call('settings.setGlobal', { settings: { concurrency: parallel } })
  const repo = await addRepo(agent, { parallel, checks: [check], maxIterations: tasks }, { tasks })
  const ms = await timed(async () => expect(await repo.run()).toMatchObject({ outcome: 'complete', iterations: tasks }))

  const { rows } = await client.call('history.list', { repoId: repo.id })
  const untilLanded = (note: number) =>
    median(
      rows.map(
        ({ iteration, endedAt }) =>
          Date.parse(endedAt!) - Number(readFileSync(join(notes, `${iteration}`), 'utf8').split('\n')[note]),
      ),
    )
  return { msPerTask: ms / tasks, fromAgentMs: untilLanded(0), fromCheckMs: untilLanded(1), peakMb: usage().peakMb }
}

test('lanes, with instant checks', async () => {
  const [one, four, eight] = [await runWith(1, 3), await runWith(4, 16), await runWith(8, 32)]
  record('Speed-up with 4 lanes (at least 3.5)', one.msPerTask / four.msPerTask, 'times')
  record('Speed-up with 8 lanes (at least 6)', one.msPerTask / eight.msPerTask, 'times')
  record('Landing: from the lane’s own check to the branch, 4 lanes', four.fromCheckMs, 'ms', 500)
  record('The same with 8 lanes', eight.fromCheckMs, 'ms', 500)
  record('From an agent’s end to its work on the branch, 4 lanes', four.fromAgentMs, 'ms')
  record('The same with 8 lanes', eight.fromAgentMs, 'ms')
  record('The engine’s added peak memory for 8 lanes', eight.peakMb - one.peakMb, 'MB', 100)
})

test('lanes, with a 5 s check', async () => {
  const [one, eight] = [await runWith(1, 3, 5), await runWith(8, 24, 5)]
  record('Speed-up with 8 lanes and a 5 s check', one.msPerTask / eight.msPerTask, 'times')
})
