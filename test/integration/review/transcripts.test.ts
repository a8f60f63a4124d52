import { appendFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { gunzipSync } from 'node:zlib'
import { expect, test } from 'vitest'
import type { Client } from '@shared/contract'
import type { AgentEvent } from '@shared/model/agent'
import type { TranscriptEntry } from '@shared/model/transcript'
import { testRepo } from '../../support/engine'
import { addPastRun, said } from '../../support/past-iterations'

type Key = { repoId: string; iteration: number }
const textOf = (entries: TranscriptEntry[]) => entries.map(({ event }) => ('text' in event ? event.text : '')).join('')

async function readAll(client: Client, key: Key) {
  const text = { forwards: '', backwards: '', raw: '', pages: 0 }
  for (let from: number | null = 0; from !== null; text.pages++) {
    const page = await client.call('transcript.events', { ...key, from })
    ;[text.forwards, from] = [text.forwards + textOf(page.entries), page.next]
  }
  for (let before: number | null = (await client.call('transcript.events', key)).end; before !== null;) {
    const page = await client.call('transcript.events', { ...key, before })
    ;[text.backwards, before] = [textOf(page.entries) + text.backwards, page.previous]
  }
  for (let from: number | null = 0; from !== null;) {
    const page = await client.call('transcript.replay', { ...key, view: 'raw', from })
    ;[text.raw, from] = [text.raw + page.frames.map((frame) => frame.text).join(''), page.next]
  }
  return text
}

test('a large transcript reads whole in pages, either way, before and after compression', async () => {
  const { engine, client, repo } = await testRepo()
  const lines = Array.from({ length: 3000 }, (_, n) => `${n} é🙂 ${'x'.repeat(n === 9 ? 150_000 : 800)}\n`)
  await addPastRun(engine, repo.id, [{ events: lines.map((text) => ({ type: 'output', text })) }])
  const key = { repoId: repo.id, iteration: 1 }
  const whole = lines.join('')
  const plain = await readAll(client, key)
  expect([plain.forwards === whole, plain.backwards === whole, plain.raw === whole, plain.pages > 10]).toEqual([
    true,
    true,
    true,
    true,
  ])

  const bytes = async () => (await client.call('retention.diskUse', {})).repos[0]!.transcriptBytes
  const before = await bytes()
  expect(await client.call('retention.run', {})).toEqual({ compressed: 1, pruned: 0 })
  expect(await bytes()).toBeLessThan(before / 10)
  expect(JSON.stringify(await readAll(client, key)) === JSON.stringify(plain)).toBe(true)
  expect(
    gunzipSync(readFileSync(join(engine.folders.transcript(repo.id, 1), 'output.log.gz'))).toString() === whole,
  ).toBe(true)
})

test('escapes never reach a page or the log, and a line cut short is passed over', async () => {
  const { engine, client, repo } = await testRepo()
  const events: AgentEvent[] = [
    said('\x1b]0;title\x07<b>Hello</b> \x1b[31mred\x1b[0m'),
    { type: 'usage', usage: { tokens: 1, costUsd: null } },
    { type: 'tool-result', id: '1', ok: true, output: 'one\n\x1b[2Jtwo', subagent: null },
    { type: 'output', text: 'split \x1b[3' },
    { type: 'output', text: '2mcolour\r\n' },
  ]
  await addPastRun(engine, repo.id, [{ events }])
  appendFileSync(join(engine.folders.transcript(repo.id, 1), 'events.jsonl'), '{"at":1,"eve')
  const page = await client.call('transcript.events', { repoId: repo.id, iteration: 1 })
  expect(page).toMatchObject({ next: null, previous: null, missing: null })
  expect(page.entries.map(({ event }) => event)).toMatchObject([
    { text: '<b>Hello</b> red' },
    { output: 'one\ntwo' },
    { text: 'split colour\n' },
  ])
  expect((await client.call('transcript.text', { repoId: repo.id })).text).toMatch(
    /^[\d:]{8} <b>Hello<\/b> red\n +│ one\n +│ two\nsplit colour\n$/,
  )
})

test('a replay starts shortly before the time that is sought', async () => {
  const { engine, client, repo } = await testRepo()
  await addPastRun(engine, repo.id, [{}])
  const dir = engine.folders.transcript(repo.id, 1)
  mkdirSync(dir, { recursive: true })
  const records = Array.from(
    { length: 5000 },
    (_, n) => `${JSON.stringify({ at: 1e12 + n * 1000, event: said(`step ${n}`) })}\n`,
  )
  writeFileSync(join(dir, 'events.jsonl'), records.join(''))
  const page = await client.call('transcript.replay', {
    repoId: repo.id,
    iteration: 1,
    view: 'readable',
    seekMs: 4_000_500,
  })
  expect(page.durationMs).toBe(4_999_000)
  expect(page.frames[0]!.ms).toBe(3_501_000)
  expect(page.frames.find(({ ms }) => ms === 4_000_000)!.text).toContain('step 4000')
})

test('search lands on the match in any repository, and takes operators as words', async () => {
  const { engine, client, repo, addRepo } = await testRepo()
  const other = await addRepo({ name: 'other' })
  const filler = Array.from({ length: 500 }, (_, n) => said(`filler ${n}`))
  await addPastRun(engine, repo.id, [
    { events: [...filler, said('The Café refund is NOT below zero'), said('注文を保存する')] },
  ])
  await addPastRun(engine, other.id, [{ title: 'Refunds', events: filler }])
  const find = async (query: string, repoId?: string) => {
    await expect.poll(async () => (await client.call('search.find', { query })).unindexed).toBe(0)
    return (await client.call('search.find', { query, repoId })).hits
  }

  expect(await find('refu')).toMatchObject([{ repoName: 'other', cursor: null }, { repoId: repo.id }])
  const [hit] = await find('cafe “refund is” NOT', repo.id)
  expect(hit!.snippet.filter(({ match }) => match).map(({ text }) => text)).toEqual(['Café', 'refund is', 'NOT'])
  const page = await client.call('transcript.events', { repoId: repo.id, iteration: 1, from: hit!.cursor! })
  expect(page.entries[0]!.event).toMatchObject({ text: 'The Café refund is NOT below zero' })
  expect((await find('保存'))[0]!.snippet.map(({ text }) => text).join('')).toBe('注文を保存する')
  expect(await find('filler')).toHaveLength(6)
  for (const odd of ['"', '* OR ^(', 'text:"is refund"', "'; DROP TABLE words"]) expect(await find(odd)).toEqual([])

  await addPastRun(engine, repo.id, [{ events: [said('a newcomer')] }])
  expect(await find('newcomer')).toMatchObject([{ iteration: 2 }])
})

test('a damaged index is rebuilt, and pruning keeps verdicts and recent transcripts', async () => {
  const { engine, client, repo, home } = await testRepo()
  writeFileSync(join(home, 'search.db'), 'not a database'.repeat(100))
  await addPastRun(engine, repo.id, [{ events: [said('needle')] }])
  await addPastRun(engine, repo.id, [{ events: [said('needle')] }], new Date().toISOString())
  const found = async () =>
    (await client.call('search.find', { query: 'needle' })).hits.map(({ iteration }) => iteration)
  await expect.poll(found).toEqual([2, 1])

  await client.call('settings.setGlobal', { settings: { pruneAfterDays: 30 } })
  expect(await client.call('retention.run', {})).toEqual({ compressed: 0, pruned: 1 })
  await expect.poll(found).toEqual([2])
  const old = { repoId: repo.id, iteration: 1 }
  expect((await client.call('transcript.events', old)).missing).toContain('pruned')
  expect((await client.call('history.get', old)).verdict).toBe('verified')
  expect(existsSync(join(engine.folders.transcript(repo.id, 2), 'events.jsonl'))).toBe(true)
})
