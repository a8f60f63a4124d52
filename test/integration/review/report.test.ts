import { expect, test } from 'vitest'
import { calls } from '@shared/contract'
import { testRepo } from '../../support/engine'
import { addPastRun } from '../../support/past-iterations'

const MINUTE_MS = 60_000

test("the report's counts match git, and accepting empties it", async () => {
  const { client, repo } = await testRepo({
    tasks: 3,
    settings: { protect: ['locked'] },
    steps: [
      (agent) => agent.finish(),
      (agent) => (agent.write('locked', 'x'), agent.finish()),
      (agent) => (agent.write('src/b.js', 'one\ntwo\n'), agent.tick()),
      (agent) => agent.say('<promise>DECIDE:Which <b>database</b>?</promise>'),
    ],
  })
  const start = repo.git('rev-parse', 'HEAD')
  await repo.run()
  const report = calls['review.report'].output.parse(await client.call('review.report', {}))
  expect(report.repos).toMatchObject([
    {
      ...{ path: repo.dir, verified: 2, unverified: 0, rejected: 1, other: 1, costUsd: null },
      questions: ['Which <b>database</b>?'],
      ending: { outcome: 'decide' },
      commits: Number(repo.git('rev-list', '--count', `${start}..`)),
      linesAdded: Number(/(\d+) insertion/.exec(repo.git('diff', '--shortstat', start, '--', 'src'))![1]),
    },
  ])
  const markdown = await client.call('review.markdown', {})
  expect(markdown).toContain('2 verified, 0 unverified, 1 rejected, 1 other')
  expect(markdown).toContain('Which \\<b\\>database\\</b\\>?')

  const key = { repoId: repo.id, iteration: 1 }
  const left = async () => (await client.call('review.report', {})).items.length
  await client.call('review.accept', { items: [key] })
  await client.call('review.setPlace', { ...key, iteration: 2 })
  expect([await left(), (await client.call('review.report', {})).place]).toEqual([3, { ...key, iteration: 2 }])
  await client.call('review.accept', { items: [key], undo: true })
  expect(await left()).toBe(4)
  await client.call('review.acceptAll', {})
  expect(await left()).toBe(0)
})

test('the riskiest work of all repositories comes first, with why, and no secret is reported', async () => {
  const { engine, client, repo, addRepo } = await testRepo()
  const other = await addRepo({ name: 'other' })
  const secret = { kind: 'secret', message: 'This looks like a key.', file: 'a', line: 1 }
  const reason = 'It failed with token=abc123secret.'
  await addPastRun(engine, repo.id, [
    { costUsd: 1 },
    { verdict: 'unverified', reason },
    { verdict: 'rejected', asideRef: 'refs/x' },
  ])
  await addPastRun(engine, other.id, [{ flags: [secret], costUsd: 0.5 }, { linesAdded: 900 }])
  const { items, costUsd } = await client.call('review.report', {})
  expect(items.map(({ repoName, iteration, risk, why }) => [repoName === 'other', iteration, risk, why[0]])).toEqual([
    [true, 1, 'high', secret.message],
    [false, 2, 'medium', reason],
    [true, 2, 'medium', 'A large change, of 900 lines.'],
    [false, 3, 'low', 'The check passes.'],
    [false, 1, 'low', 'The check passes.'],
  ])
  expect(costUsd).toBe(1.5)
  expect(await client.call('review.markdown', {})).not.toContain('abc123secret')
})

test('idle hours are put down to their causes, each counted once', async () => {
  const { engine, client, repo } = await testRepo()
  const at = (time: string) => `2020-01-01T${time}:00.000Z`
  await addPastRun(engine, repo.id, [{ minutes: 180 }], at('00:00'))
  await addPastRun(engine, repo.id, [{}], at('03:10'))
  engine.store.waits.add({ repoId: repo.id, reason: 'limit', startedAt: at('01:00'), endedAt: at('02:30') })
  engine.store.waits.add({ repoId: null, reason: 'sleep', startedAt: at('02:00'), endedAt: at('02:45') })
  const { idle } = (await client.call('review.report', {})).repos[0]!
  expect(idle.map(({ reason, ms }) => `${reason} ${ms / MINUTE_MS}`)).toEqual(['limit 60', 'sleep 45', 'stopped 10'])
})

test('trends give spend by task, pass rates and a slowdown, and the export has every iteration', async () => {
  const { engine, client, repo } = await testRepo()
  const codex = { agent: 'codex' as const, model: 'm', taskId: 'A' }
  await addPastRun(engine, repo.id, [
    { ...codex, verdict: 'rejected', costUsd: 1 },
    { ...codex, attempt: 2, costUsd: 2, credited: ['A'] },
    ...Array.from({ length: 5 }, () => ({})),
  ])
  expect((await client.call('trends.get', {})).slowing).toEqual([])
  await addPastRun(
    engine,
    repo.id,
    Array.from({ length: 5 }, () => ({ minutes: 3 })),
    '2020-01-02T22:00:00.000Z',
  )
  const trends = await client.call('trends.get', { repoId: repo.id })
  expect(trends.tasks.slice(0, 2)).toMatchObject([
    { taskId: 'A', iterations: 2, costUsd: 3, workedMs: 2 * MINUTE_MS, done: true },
    { costUsd: null },
  ])
  expect(trends.agents).toEqual([
    { agent: 'claude', model: null, firstAttempts: 10, passed: 10 },
    { agent: 'codex', model: 'm', firstAttempts: 1, passed: 0 },
  ])
  expect(trends.slowing).toEqual([{ repoId: repo.id, earlierMs: MINUTE_MS, recentMs: 3 * MINUTE_MS }])

  await addPastRun(
    engine,
    repo.id,
    Array.from({ length: 2000 }, () => ({})),
  )
  let text = ''
  for (let from: number | null = 0; from !== null;) {
    const page = await client.call('trends.export', { from })
    ;[text, from] = [text + page.text, page.next]
  }
  const rows = text
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line))
  expect(rows.map(({ iteration }) => iteration)).toEqual(Array.from({ length: 2012 }, (_, n) => n + 1))
  expect(rows[0]).toMatchObject({ repo: repo.dir, verdict: 'rejected', workedMs: MINUTE_MS, tokens: null })
})
