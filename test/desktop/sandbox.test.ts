import { expect, it } from 'vitest'
import { scratchUser } from '../support/sandbox'
import { CONFINEMENT_CHECK, startDriver } from '../support/sandbox-process'
import { appCommand } from './app'
import { needsLinux } from '../support/needs'

it.runIf(needsLinux())("runs the built-in sandbox's helper programs on Electron", async () => {
  const driver = await startDriver(scratchUser('builtin'), CONFINEMENT_CHECK, { runtime: appCommand().executablePath })
  expect(await driver.closed).toEqual([0, null])
  expect(driver.lines()).toEqual(['own', 'own', ''])
})
