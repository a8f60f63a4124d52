import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, it, onTestFinished, vi } from 'vitest'
import { DEFAULT_GLOBAL_SETTINGS } from '@shared/model/settings'
import { shouldStayAwake } from '@shared/stay-awake'
import { anOverview, aRepo, aRun } from '../../../../test/support/overview'
import { keepAwake } from './keep-awake'
import { needsLinux } from '../../../../test/support/needs'

it('stays awake for work and quota waits on this machine only', () => {
  const waiting = (reason: 'limit' | 'paused' | 'login') => aRepo({ run: aRun({ wait: { reason, until: null } }) })
  const running = aRepo({ run: aRun() })
  const repos = [
    running,
    waiting('limit'),
    waiting('paused'),
    waiting('login'),
    aRepo(),
    { ...running, machine: 'box' },
  ]
  const answers = repos.map((checkout) => shouldStayAwake(anOverview({ repos: [checkout] })))
  expect(answers).toEqual([true, true, false, false, false, false])
  const settings = { ...DEFAULT_GLOBAL_SETTINGS, keepAwake: false }
  expect(shouldStayAwake(anOverview({ repos: [running], settings }))).toBe(false)
})

it.runIf(needsLinux())('holds one inhibitor, which ends with its input', async () => {
  const dir = mkdtempSync(join(tmpdir(), 'nightloop-awake-'))
  const log = join(dir, 'log')
  const script = `#!/bin/sh\necho "held $1" >>'${log}'; shift 3; "$@"; echo released >>'${log}'\n`
  writeFileSync(join(dir, 'systemd-inhibit'), script, { mode: 0o755 })
  vi.stubEnv('PATH', `${dir}:${process.env.PATH}`)
  onTestFinished(() => {
    vi.unstubAllEnvs()
    rmSync(dir, { recursive: true })
  })

  const awake = keepAwake()
  awake.set(true)
  awake.set(true)
  await expect.poll(() => readFileSync(log, 'utf8')).toBe('held --what=sleep\n')
  awake.set(false)
  await expect.poll(() => readFileSync(log, 'utf8')).toBe('held --what=sleep\nreleased\n')
})
