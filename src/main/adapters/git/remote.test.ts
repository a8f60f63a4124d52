import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, it, onTestFinished } from 'vitest'
import type { Exec } from '../process/command'
import { hostExec } from '../process/exec'
import { forgeProject } from './remote'

const CONFIG = `Host work\n  HostName github.com\nHost firewalled\n  HostName ssh.github.com\n  Port 443
Host corp\n  HostName git.corp.test\nHost github.com\n  HostName 127.0.0.1\n`

it.each([
  ['git@work:o/r.git', 'work', 'github.com'],
  ['ssh://git@firewalled/o/r', 'firewalled', 'github.com'],
  ['corp:o/r', 'corp', 'git.corp.test'],
  ['git@github.com:o/r', 'github.com', 'github.com'],
  ['git@plain.test:o/r', 'plain.test', 'plain.test'],
  ['https://work/o/r', 'work', 'work'],
])('finds the forge of %s', async (url, spelled, host) => {
  const dir = mkdtempSync(join(tmpdir(), 'nightloop-ssh-'))
  onTestFinished(() => rmSync(dir, { recursive: true }))
  writeFileSync(join(dir, 'config'), CONFIG)
  // ssh finds its configuration by the account, whatever HOME says. With -G it connects to nothing.
  const exec: Exec = ({ argv: [ssh, ...args] }, options) =>
    hostExec({ cwd: dir, env: { PATH: process.env.PATH! } })({ argv: [ssh, '-F', 'config', ...args] }, options)
  expect(await forgeProject({ url, project: `${spelled}/o/r` }, exec)).toBe(`${host}/o/r`)
})
