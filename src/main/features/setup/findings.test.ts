import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { DEFAULT_GLOBAL_SETTINGS, DEFAULT_REPO_SETTINGS } from '@shared/model/settings'
import { expect, it, onTestFinished } from 'vitest'
import { agents } from '@main/adapters/agents/registry'
import { type AgentInUse, featureFindings, loginFinding } from './agent-findings'
import { diskFinding, hasDrainingBattery, noticeFinding, powerFinding } from './machine-findings'
import { baselineFindings } from './project-findings'

const use = (id: keyof typeof agents, more: Partial<AgentInUse> = {}): AgentInUse => ({
  agent: agents[id],
  isFirst: true,
  program: id,
  source: 'host',
  version: null,
  loggedIn: false,
  ...more,
})

it('calls a missing login an error only where nothing else could stand in for it', () => {
  const levelOf = (agent: AgentInUse, names: string[] = []) =>
    loginFinding(agent, { ...DEFAULT_REPO_SETTINGS, env: names }, { CLAUDE_CODE_OAUTH_TOKEN: 'dummy' }).level
  expect(levelOf(use('claude'))).toBe('error')
  expect(levelOf(use('claude'), ['CLAUDE_CODE_OAUTH_TOKEN'])).toBe('ok')
  expect(levelOf(use('claude'), ['CLAUDE_CODE_USE_BEDROCK'])).toBe('warning')
  expect(levelOf(use('claude', { isFirst: false }))).toBe('warning')
  expect(levelOf(use('claude', { loggedIn: null }))).toBe('warning')
})

it('names the settings that an agent cannot honour', () => {
  const settings = { ...DEFAULT_REPO_SETTINGS, maxCostUsd: 5, stopHookRounds: 2, keepContext: true }
  expect(featureFindings(use('claude'), settings)).toEqual([])
  expect(featureFindings(use('custom'), settings).map(({ level }) => level)).toEqual(['error', 'warning', 'warning'])
  expect(featureFindings(use('gemini'), { ...settings, sandbox: 'none' })[1].message).toContain('no stop hook')
})

it('warns when the checks together take over 30 s', () => {
  const passed = (durationMs: number) => ({ command: 'test', status: 'passed' as const, durationMs, output: '' })
  const levels = (...ms: number[]) => baselineFindings(ms.map(passed)).map(({ level }) => level)
  expect(levels(15_000, 15_000)).toEqual(['ok', 'ok'])
  expect(levels(15_000, 15_001)).toEqual(['ok', 'ok', 'warning'])
})

it('judges the fuller of two disks', () => {
  const withFree = (freeBytes: number) =>
    diskFinding([
      { path: '/roomy', freeBytes: 1e12 },
      { path: '/tight', freeBytes },
    ])
  expect([5e9, 1e9, 1e6].map((bytes) => withFree(bytes).level)).toEqual(['ok', 'warning', 'error'])
  expect(withFree(1e9).message).toBe('1.0 GB free in /tight.')
})

it("tells a laptop's draining battery from a mouse's", async () => {
  const dir = mkdtempSync(join(tmpdir(), 'nightloop-power-'))
  onTestFinished(() => rmSync(dir, { recursive: true }))
  const supply = (name: string, files: Record<string, string>) => {
    mkdirSync(join(dir, name), { recursive: true })
    for (const [file, text] of Object.entries(files)) writeFileSync(join(dir, name, file), `${text}\n`)
  }
  supply('mouse', { scope: 'Device', status: 'Discharging' })
  supply('BAT0', { status: 'Charging' })
  expect(await hasDrainingBattery(dir)).toBe(false)
  supply('BAT0', { status: 'Discharging' })
  expect(await hasDrainingBattery(dir)).toBe(true)
})

it('warns when the machine may sleep, or nobody would be told of a block', () => {
  expect(powerFinding(false, DEFAULT_GLOBAL_SETTINGS).level).toBe('ok')
  expect(powerFinding(true, DEFAULT_GLOBAL_SETTINGS).level).toBe('warning')
  expect(powerFinding(false, { ...DEFAULT_GLOBAL_SETTINGS, keepAwake: false }).level).toBe('warning')
  expect(noticeFinding(DEFAULT_GLOBAL_SETTINGS, 1, {}).level).toBe('ok')
  expect(noticeFinding({ ...DEFAULT_GLOBAL_SETTINGS, notify: [] }, 1, {}).level).toBe('warning')
  expect(noticeFinding(DEFAULT_GLOBAL_SETTINGS, 0, {}).level).toBe('warning')
  expect(noticeFinding(DEFAULT_GLOBAL_SETTINGS, 0, { DISPLAY: ':0' }).fix).toContain('nightloop open')
})
