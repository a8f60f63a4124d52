import { tmpdir } from 'node:os'
import { expect, it, vi } from 'vitest'
import { cleanEnvironment } from './environment'
import { hostExec } from './exec'

vi.mock('./process-table', () => ({ listProcesses: () => Promise.reject(new Error('spawn EPERM')) }))

it('ends a command by its group where processes cannot be listed, as under Seatbelt', async () => {
  const exec = hostExec({ cwd: tmpdir(), env: cleanEnvironment(process.env) })
  expect(await exec({ argv: ['sleep', '120'] }, { timeoutMs: 1 })).toMatchObject({ code: null, timedOut: true })
})
