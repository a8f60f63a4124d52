import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { entryCommand } from '@main/adapters/process/entries'
import { hostExec } from '@main/adapters/process/exec'
import { findProgram } from '@main/adapters/process/find-program'
import { readLoginEnvironment } from '@main/adapters/process/login-environment'
import { countSleepers, PATIENT, scratchUser, uniqueSeconds } from '../../support/sandbox'

function userWithProfile(profile: string) {
  const user = scratchUser('none')
  user.write(Object.fromEntries(['.bash_profile', '.zprofile', '.profile'].map((name) => [name, profile])))
  return user
}

describe("the login shell's environment", () => {
  it("puts the shell's PATH first for an app, and our own first in a terminal", async () => {
    const { home } = userWithProfile('echo welcome; export PATH=/shell:/usr/bin:/bin FROM_PROFILE=yes')
    const own = { HOME: home, PATH: '/own:/usr/bin' }
    const app = await readLoginEnvironment(own, PATIENT.timeoutMs)
    expect(app).toMatchObject({ PATH: '/shell:/usr/bin:/bin:/own', FROM_PROFILE: 'yes' })
    expect(Object.keys(app)).not.toContain('NIGHTLOOP_MARKS')
    const terminal = await readLoginEnvironment({ ...own, TERM: 'xterm' }, PATIENT.timeoutMs)
    expect(terminal.PATH).toBe('/own:/usr/bin:/shell:/bin')
  })

  it('is our own when the shell hangs, and the shell is ended', async () => {
    const seconds = uniqueSeconds()
    const own = { HOME: userWithProfile(`sleep ${seconds}`).home, PATH: '/usr/bin:/bin' }
    expect(await readLoginEnvironment(own, 500)).toEqual(own)
    expect(countSleepers(seconds)).toBe(0)
  })
})

it('finds programs on the given PATH only', async () => {
  const user = scratchUser('none')
  user.write({ 'a/tool': 'not executable', 'b/tool': '#!/bin/sh\n' })
  expect(await findProgram('tool', { PATH: `${user.home}/a:${user.home}/b` })).toBe(join(user.home, 'b/tool'))
  expect(await findProgram('sh', {})).toBe(null)
  expect(await findProgram('vitest', { PATH: 'node_modules/.bin' })).toBe(null)
})

it('redirects a file to standard input without a shell, as Windows needs', async () => {
  const user = scratchUser('none')
  const command = entryCommand('redirect', [join(user.repo, 'a.txt'), 'sh', '-c', 'cat; exit 4'])
  const result = await hostExec({ cwd: user.home, env: user.hostEnv })(command, PATIENT)
  expect(result).toMatchObject({ code: 4, stdout: Buffer.from('a\n') })
})
