import { expect, test } from 'vitest'
import { connectForge, findTokens, vouchedText, writersOf } from '@main/adapters/forges'
import type { Exec } from '@main/adapters/process/command'
import { githubStandIn } from '../../support/github-stand-in'

const gh =
  (token: string): Exec =>
  () =>
    Promise.resolve({ code: token ? 0 : 127, stdout: Buffer.from(`${token}\n`), stderr: '', timedOut: false })

async function connect(address: string, token: string) {
  const access = { address, env: { GH_TOKEN: token }, exec: gh('') }
  return connectForge(access, await findTokens(access))
}

test.each([
  ['https://github.com/o/r', { GH_TOKEN: 'a', GITEA_TOKEN: 'b' }, 'c', ['a', undefined]],
  ['https://github.com/o/r', {}, 'c', ['c', undefined]],
  ['https://code.test/o/r', { GH_TOKEN: 'a', GITEA_TOKEN: 'b\r\n' }, '', [undefined, 'b']],
  ['https://code.test/o/r', { GH_TOKEN: 'a', GH_HOST: 'code.test' }, '', ['a', undefined]],
])('%s with %j gets only the tokens that can be its own', async (address, env, stored, expected) => {
  const { github, gitea } = await findTokens({ address, env, exec: gh(stored) })
  expect([github?.value, gitea?.value]).toEqual(expected)
})

test('a stranger’s issue counts as it stood when a writer labelled it', async () => {
  const hub = await githubStandIn()
  hub.addIssue('Own').edit('Own, reworded', 'New')
  hub.addIssue('Seen', 'Good <!-- unseen -->', 'stranger', 'writer').edit('Unseen', 'Bad')
  hub.addIssue('By a template', '', 'stranger', 'stranger')
  hub.addIssue('Triaged', '', 'stranger', 'triager')
  const twice = hub.addIssue('First', 'One', 'stranger')
  twice.edit('Second', 'Two')
  twice.label('writer')
  twice.edit('Third', 'Three')
  hub.addIssue('Covered up', 'Good', 'stranger').edit('Covered up', 'Bad')
  hub.listAt('edits/6')[0]!.deletedAt = '2026-01-02T00:00:00Z'

  const forge = await connect(hub.address, hub.token)
  const canWrite = writersOf(forge)
  const texts = []
  for (const issue of await forge.issues('night')) texts.push(await vouchedText(forge, issue, 'night', canWrite))
  expect(texts.map((text) => ('refusal' in text ? null : `${text.title}: ${text.body}`))).toEqual([
    'Own, reworded: New',
    'Seen: Good',
    null,
    null,
    'Second: Two',
    null,
  ])
})

test('each way of failing has its type, and none shows or forwards the token', async () => {
  const [hub, other] = [await githubStandIn(), await githubStandIn()]
  await expect(connect(hub.address, '')).rejects.toMatchObject({ trouble: 'no-token' })
  await expect(connect(hub.address, 'expired')).rejects.toMatchObject({ trouble: 'bad-token', code: 'usage' })
  await expect(connect(`${hub.address}s`, hub.token)).rejects.toMatchObject({ trouble: 'not-found' })
  const forge = await connect(hub.address, hub.token)
  const failure = () => forge.issues('night').catch((error: unknown) => error)

  const reset = Math.round(Date.now() / 1000) + 3600
  hub.behaviour.intercept = () => [403, {}, { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': String(reset) }]
  expect(await failure()).toMatchObject({ trouble: 'rate-limit', retryAt: reset * 1000 })
  hub.behaviour.intercept = () => [403, { message: `No ${hub.token}` }]
  expect(await failure()).toMatchObject({ trouble: 'forbidden', message: expect.stringMatching(/No \[hidden]$/) })
  hub.behaviour.intercept = () => [302, {}, { location: other.address }]
  expect([await failure(), other.requests]).toMatchObject([{ trouble: 'refused' }, []])

  let limited = 0
  hub.behaviour.intercept = () => (limited++ === 0 ? [429, {}, { 'retry-after': '0' }] : undefined)
  expect(await forge.issues('night')).toEqual([])
  hub.stop()
  expect(await failure()).toMatchObject({ trouble: 'down' })
})
