import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, expect, it } from 'vitest'
import { DEFAULT_REPO_SETTINGS } from '@shared/model/settings'
import { agents } from '@main/adapters/agents/registry'
import { type AgentInUse, billingFinding, loginFinding } from './agent-findings'

const HOME = mkdtempSync(join(tmpdir(), 'nightloop-cloud-'))
afterAll(() => rmSync(HOME, { recursive: true }))
const CLAUDE: AgentInUse = {
  agent: agents.claude,
  isFirst: true,
  program: 'claude',
  source: 'host',
  version: null,
  loggedIn: false,
}
const SETTINGS = { ...DEFAULT_REPO_SETTINGS, sandbox: 'builtin' as const }

it('offers setup-token to a user with no login and no cloud', () => {
  expect(loginFinding(CLAUDE, SETTINGS, { HOME, CLAUDE_CODE_USE_BEDROCK: '0' }).fix).toContain('claude setup-token')
})

it('names what Bedrock needs, and is content once the remedy is applied', () => {
  const env = { HOME, CLAUDE_CODE_USE_BEDROCK: '1', AWS_REGION: 'eu-west-1', AWS_BEARER_TOKEN_BEDROCK: 'dummy-secret' }
  const finding = loginFinding(CLAUDE, SETTINGS, env)
  expect(finding).toMatchObject({ level: 'error', message: expect.stringContaining('Amazon Bedrock') })
  expect(finding.fix).toContain('--env AWS_BEARER_TOKEN_BEDROCK --allow-host bedrock-runtime.eu-west-1.amazonaws.com')
  expect(JSON.stringify(finding)).not.toContain('dummy-secret')

  const mended = { ...SETTINGS, ...finding.remedy!.settings }
  expect(loginFinding(CLAUDE, mended, env).level).toBe('ok')
  expect(loginFinding(CLAUDE, { ...mended, allowHosts: ['*.amazonaws.com'] }, env).level).toBe('ok')
  expect(billingFinding(CLAUDE, mended, env).message).toContain('Amazon Bedrock')
})

it("finds Vertex in the user's Claude settings, which only a sandbox hides", () => {
  const env = { HOME: join(HOME, 'vertex') }
  mkdirSync(join(env.HOME, '.claude'), { recursive: true })
  const saved = { env: { CLAUDE_CODE_USE_VERTEX: '1', CLOUD_ML_REGION: 'us-east5' } }
  writeFileSync(join(env.HOME, '.claude/settings.json'), `\uFEFF${JSON.stringify(saved)}\r\n`)
  expect(loginFinding(CLAUDE, SETTINGS, env).fix).toMatch(
    /^Export CLAUDE_CODE_USE_VERTEX.*key file.*us-east5-aiplatform/,
  )
  expect(loginFinding(CLAUDE, { ...SETTINGS, sandbox: 'none' }, env).level).toBe('ok')
})
