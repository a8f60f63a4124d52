import { execFileSync } from 'node:child_process'
import { expect, test } from 'vitest'
import { benchEngine, DO_TASK, median, record, timed } from './figures'

const NOW = 'date +%s%3N'

/** From the last thing that one agent does to the first thing that the next does, less the time its check ran. */
async function gapMs(sandbox: 'none' | 'builtin', { tasks = 15, files = {} } = {}) {
  const { addRepo, client } = await benchEngine()
  const script = `${NOW} >> .git/starts; ${DO_TASK}; ${NOW} >> .git/ends`
  const repo = await addRepo(script, { sandbox, maxIterations: 15 }, { tasks, files })
  expect(await repo.run()).toMatchObject({ iterations: 15 })
  const [starts, ends] = ['starts', 'ends'].map((name) => repo.read(`.git/${name}`)!.trim().split('\n').map(Number))
  const gaps = starts!.slice(1).map(async (start, index) => {
    const detail = await client.call('history.get', { repoId: repo.id, iteration: index + 1 })
    expect(detail.verdict).toBe('verified')
    return start - ends![index]! - detail.checks[0]!.durationMs
  })
  return median(await Promise.all(gaps))
}

test('between two agents', async () => {
  record('Between two agents, no sandbox', await gapMs('none'), 'ms', 200)
  record('Between two agents, built-in sandbox', await gapMs('builtin'), 'ms', 500)
})

const manyFiles = (folder: string) =>
  Object.fromEntries(Array.from({ length: 50_000 }, (_, n) => [`${folder}/${n % 500}/${n}.js`, `exports.n = ${n}\n`]))

test('between two agents, in a large repository', async () => {
  const files = manyFiles('lib')
  record('Between two agents, 50,000 files, no sandbox', await gapMs('none', { files }), 'ms', 1000)
  record('Between two agents, 50,000 files, built-in sandbox', await gapMs('builtin', { files }), 'ms', 1000)
})

test('between two agents, with a large ignored folder', async () => {
  const files = { '.gitignore': 'node_modules\n', ...manyFiles('node_modules') }
  record('Between two agents, 50,000 ignored files, no sandbox', await gapMs('none', { files }), 'ms', 500)
})

test('a 1 GB untracked file', async () => {
  async function runBeside(bytes: number) {
    const { addRepo, usage } = await benchEngine()
    const repo = await addRepo(DO_TASK.replace('-A', 'work.txt .agent'), {}, { tasks: 1 })
    execFileSync('sh', ['-c', `head -c ${bytes} /dev/zero > data.bin`], { cwd: repo.dir })
    const ms = await timed(async () => expect(await repo.run()).toMatchObject({ outcome: 'complete' }))
    return { ms, peakMb: usage().peakMb }
  }
  const [small, large] = [await runBeside(1000), await runBeside(1024 ** 3)]
  record('A run beside a 1 GB untracked file: added time', large.ms - small.ms, 'ms', 1000)
  record('The same: added peak memory', large.peakMb - small.peakMb, 'MB', 20)
})

test('ten times the tasks', async () => {
  const [few, many] = [await gapMs('none', { tasks: 200 }), await gapMs('none', { tasks: 2000 })]
  record('Between two agents, 2,000 tasks against 200', many / few, 'times', 10)
})

test('from BLOCKED to the notice', async () => {
  const { addRepo, client } = await benchEngine()
  const script = `touch slow; echo "<promise>BLOCKED:$(${NOW})</promise>"`
  const delays: number[] = []
  client.subscribe('notices', {}, ({ body }) => delays.push(Date.now() - Number(body.split(' ').at(-1))))
  for (let round = 0; round < 5; round++) {
    await (await addRepo(script, { sandbox: 'builtin', checks: ['test ! -e slow || sleep 60'] })).run()
  }
  expect(delays).toHaveLength(5)
  record('BLOCKED to the notice, with a 60 s check set', median(delays), 'ms', 1000)
})
