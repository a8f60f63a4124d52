import { existsSync } from 'node:fs'
import { describe, expect, it } from 'vitest'
import { listProcesses } from '@main/adapters/process/process-table'
import { checkoutMark } from '@main/adapters/sandboxes/environment'
import { countSleepers, scratchUser, uniqueSeconds } from '../../support/sandbox'
import { CONFINEMENT_CHECK, startDriver } from '../../support/sandbox-process'
import { needsLinux } from '../../support/needs'

describe.runIf(needsLinux())('the built-in sandbox, as an ordinary user', () => {
  it('confines commands, and leaves nothing behind when its engine is killed', async () => {
    const user = scratchUser('builtin')
    const seconds = uniqueSeconds()
    const driver = await startDriver(user, `${CONFINEMENT_CHECK}; trap '' TERM; setsid sleep ${seconds} & wait`, {
      unprivileged: true,
    })
    await expect.poll(() => countSleepers(seconds)).toBe(2)
    await expect.poll(driver.lines).toEqual(['own', 'own', ''])
    const marked = async () => (await listProcesses()).filter((row) => row.marks.includes(checkoutMark(user.spec())))
    expect(await marked()).not.toEqual([])

    driver.child.kill('SIGKILL')
    await expect.poll(marked).toEqual([])
    await expect.poll(() => existsSync(driver.tmpDir())).toBe(false)
  })
})
