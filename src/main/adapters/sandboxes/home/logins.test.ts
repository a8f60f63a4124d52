import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, it, onTestFinished } from 'vitest'
import { hostExec } from '../../process/exec'
import { holdsLogin, isWorse } from './credentials'
import { Logins } from './logins'

const NOW = Date.now()
const claude = (token: string, expiresAt: number, refreshToken = token && `refresh-${token}`) =>
  JSON.stringify({ claudeAiOauth: { accessToken: token, refreshToken, expiresAt, scopes: ['user:inference'] } })
const [OLD, FRESH] = [claude('old', NOW), claude('fresh', NOW + 8 * 3600_000)]

/** Loops with a private home each, which have all been given `first`. */
async function loops(first: string) {
  const dir = mkdtempSync(join(tmpdir(), 'nightloop-logins-'))
  const agents = [
    { id: 'claude' as const, executable: null, hosts: [], credentialFiles: ['auth.json'], configPaths: [] },
  ]
  const all = ['winner', 'loser'].map((name) => {
    const home = join(dir, name)
    mkdirSync(home)
    const exec = hostExec({ cwd: home, env: { HOME: home, PATH: process.env.PATH! }, keepLeftovers: true })
    const logins = new Logins({ agents, loginsDir: join(dir, 'shared'), onWarning: expect.unreachable }, home, exec)
    const file = join(home, 'auth.json')
    return { logins, write: (text: string) => writeFileSync(file, text), read: () => readFileSync(file, 'utf8') }
  })
  onTestFinished(async () => {
    for (const { logins } of all) await logins.close()
    rmSync(dir, { recursive: true })
  })
  all[0].write(first)
  for (const { logins } of all) await logins.exchange()
  return all
}

it.each([
  ['blanked tokens', claude('', 0)],
  ['a blanked refresh token', claude('old', NOW, '')],
  ['an older token', claude('older', NOW - 1)],
  ['an empty object', '{}'],
  ['an empty file', ''],
])('the loser of a refresh, left with %s, gets the good login whoever is heard first', async (_, left) => {
  for (const order of [
    [0, 1],
    [1, 0],
  ]) {
    const all = await loops(OLD)
    all[0].write(FRESH)
    all[1].write(left)
    for (const index of [...order, ...order, ...order]) await all[index].logins.exchange()
    expect(all.map(({ read }) => read())).toEqual([FRESH, FRESH])
  }
})

it('shares an encrypted store, and a new login over a blank one', async () => {
  const [first, second] = await loops(claude('', 0))
  second.write('0a1b:2c3d')
  for (const { logins } of [second, first]) await logins.exchange()
  expect(first.read()).toBe('0a1b:2c3d')
})

it("reads each CLI's file", () => {
  const codex = (token: string, last_refresh: string) =>
    JSON.stringify({ OPENAI_API_KEY: null, tokens: { access_token: token, account_id: 'a' }, last_refresh })
  expect(isWorse(codex('a', '2026-01-01T00:00:00Z'), codex('b', '2026-01-02T00:00:00Z'))).toBe(true)
  expect(isWorse(codex('b', '2026-01-02T00:00:00Z'), '{"OPENAI_API_KEY":"k"}')).toBe(false)
  expect(isWorse(FRESH, claude('forged', NOW * 2))).toBe(false)
  const held = [
    '// Managed by the CLI\n{"copilotTokens":{"https://github.com:me":"t"}}',
    '{"apiKey@https://ampcode.com/":"k"}',
    '\uFEFF{"anthropic":{"type":"oauth","refresh":"r"}}',
  ]
  expect(held.map(holdsLogin)).toEqual([true, true, true])
  expect([claude('', 0), codex('', '2026'), '{"token_type":"Bearer"}', ''].filter(holdsLogin)).toEqual([])
})
