import { mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, it, onTestFinished } from 'vitest'
import { knownFailure } from './app-failure'

const ABORT =
  '[7:FATAL:setuid_sandbox_host.cc:166] The SUID sandbox helper binary was found, but is not configured correctly.'

it('names why Electron aborted, and writes the AppArmor profile that mends it', () => {
  const folder = mkdtempSync(join(tmpdir(), 'nightloop-abort-'))
  onTestFinished(() => rmSync(folder, { recursive: true }))
  const explain = (log: string, restricted: boolean) =>
    knownFailure({ log, executable: '/my apps/electron', folder, restricted })

  expect(explain(ABORT, true)).toEqual({
    cause: expect.stringContaining('AppArmor'),
    fix: expect.stringContaining(`sudo install -m 644 '${folder}/nightloop.apparmor'`),
  })
  expect(readFileSync(join(folder, 'nightloop.apparmor'), 'utf8')).toMatch(/"\/my apps\/electron" .*\n {2}userns,/)
  expect(explain(ABORT, false)?.cause).toContain('user namespaces')
  expect(explain('error while loading shared libraries: libnss3.so: cannot open', true)?.cause).toContain('libnss3.so')
  expect(explain('Failed to connect to the bus', true)).toBeNull()
})
