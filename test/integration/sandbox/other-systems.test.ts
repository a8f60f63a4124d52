import { mkdirSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { wrapCommandWithSandboxMacOS } from '@anthropic-ai/sandbox-runtime/dist/sandbox/macos-sandbox-utils.js'
import { expect, it, vi } from 'vitest'
import { gitSettings } from '@main/adapters/sandboxes/home/git-settings'
import { makePrivateHome } from '@main/adapters/sandboxes/home/private-home'
import { scratchUser } from '../../support/sandbox'

it('writes a Seatbelt profile that follows a link to the repository and keeps writable folders in place', async () => {
  const user = scratchUser('builtin')
  const [projectDir, own] = [join(user.home, 'shortcut'), join(user.root, 'own')]
  symlinkSync(user.repo, projectDir)
  mkdirSync(own)
  const platform = vi.spyOn(process, 'platform', 'get').mockReturnValue('darwin')
  const { fileView } = await vi
    .resetModules()
    .importActual<typeof import('@main/adapters/sandboxes/builtin/file-view')>('@main/sandbox/builtin/file-view')
    .finally(() => platform.mockRestore())
  const files = fileView(user.spec({ projectDir }), { readable: [], writable: [own] }).policy()

  const profile = wrapCommandWithSandboxMacOS({
    command: 'true',
    needsNetworkRestriction: true,
    readConfig: { denyOnly: [], literalDenyOnly: files.hidden, literalAllowWithinDeny: files.readable },
    writeConfig: {
      allowOnly: [],
      denyWithinAllow: [],
      literalAllowOnly: files.writable,
      literalDenyWithinAllow: files.readOnly,
    },
  })
  const lastRule = (start: string) => profile.split(`(${start}\n`).at(-1)!.split('(with message')[0]
  expect(lastRule('allow file-read*')).toContain(`(subpath "${projectDir}")`)
  expect(lastRule('deny file-write-unlink file-write-create')).toContain(`(literal "${own}")`)
})

it('never takes a link for the private home', async () => {
  const user = scratchUser('builtin')
  const spec = user.spec()
  mkdirSync(spec.stateDir)
  symlinkSync(user.home, join(spec.stateDir, 'home'))
  expect(await makePrivateHome(spec)).toBe(join(spec.stateDir, 'home'))
})

it("carries the line-ending setting from the system's level, where Git for Windows keeps it", async () => {
  const user = scratchUser('container')
  user.write({ 'etc/gitconfig': '[core]\nautocrlf = true\n[credential]\nhelper = manager\n' })
  const spec = user.spec({ hostEnv: { GIT_CONFIG_SYSTEM: join(user.home, 'etc/gitconfig') } })
  mkdirSync(spec.stateDir)
  const { '.gitconfig': carried } = await gitSettings(spec)
  expect(carried).toContain('autocrlf = "true"')
  expect(carried).not.toContain('manager')
})
