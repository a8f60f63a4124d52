import { existsSync, readFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { pathToFileURL } from 'node:url'
import { expect, it } from 'vitest'
import { hostLaunch } from '@main/adapters/process/exec'
import { inTerminal, scratchUser } from '../../support/sandbox'

const PROGRAMS = pathToFileURL(resolve('scripts/lib/programs.mjs')).href
const SCRIPT = `process.getuid = () => 1000
const { offerPrograms, SANDBOX_PROGRAMS } = await import('${PROGRAMS}')
offerPrograms(SANDBOX_PROGRAMS)
console.log('went on')`

it.each([
  ['y', 'apt-get update\napt-get install -y --no-install-recommends bubblewrap socat ripgrep\n'],
  ['', null],
])('asks before sudo installs the sandbox, and takes "%s" for an answer', async (answer, calls) => {
  const { home, write } = scratchUser('none')
  const log = join(home, 'calls')
  write({ 'bin/apt-get': '#!/bin/sh\n', 'bin/sudo': `#!/bin/sh\necho "$*" >> ${log}\n` })
  const args = ['--input-type=module', '-e', SCRIPT]
  const terminal = inTerminal(hostLaunch({ file: process.execPath, args, cwd: home, env: { PATH: join(home, 'bin') } }))
  await expect.poll(terminal.text).toMatch(/needs bubblewrap, socat, ripgrep[^]*sudo apt-get install[^]*\[y\/N\]/)
  expect(existsSync(log)).toBe(false)
  terminal.write(`${answer}\r`)
  await terminal.exited
  expect(terminal.text()).toContain('went on')
  expect(existsSync(log) ? readFileSync(log, 'utf8') : null).toBe(calls)
})
