import { execFileSync } from 'node:child_process'
import { mkdirSync, statSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { wrapCommandWithSandboxMacOS } from '@anthropic-ai/sandbox-runtime/dist/sandbox/macos-sandbox-utils.js'
import { expect, it, vi } from 'vitest'
import { withOwnRules } from '@main/adapters/sandboxes/builtin/seatbelt'
import { MKTEMP } from '@main/adapters/sandboxes/builtin/shims'
import { wslFolders } from '@main/adapters/sandboxes/builtin/wsl'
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
    .importActual<typeof import('@main/adapters/sandboxes/builtin/file-view')>(
      '@main/adapters/sandboxes/builtin/file-view',
    )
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

it("adds its own Seatbelt rules after the library's, whatever the folder is called", () => {
  const wrapped = wrapCommandWithSandboxMacOS({
    command: 'true',
    needsNetworkRestriction: true,
    allowPty: true,
    readConfig: { denyOnly: ['/Users'] },
    writeConfig: undefined,
  })
  const line = withOwnRules(wrapped, [`/Users/o'"$b/code/app`])
  const words = execFileSync('bash', ['-c', `printf '%s\\0' ${line}`], { encoding: 'utf8' }).split('\0')
  const profile = words[words.indexOf('-p') + 1]!
  const listing = String.raw`(allow file-read-data (literal "/Users/o'\"$b/code") (literal "/Users/o'\"$b") (literal "/Users") (literal "/"))`
  expect(profile.indexOf(listing)).toBeGreaterThan(profile.lastIndexOf('(deny file-read*'))
  expect(profile).toContain('(allow network-bind network-inbound (local ip "localhost:*"))')
  expect(profile).not.toContain('network-outbound')
})

it("gives macOS's mktemp a template in TMPDIR unless it has one", () => {
  const { home, root, write } = scratchUser('builtin')
  write({ mktemp: MKTEMP })
  const made = (...args: string[]) => {
    const path = execFileSync(join(home, 'mktemp'), args, { env: { TMPDIR: `${root}/` }, encoding: 'utf8' }).trim()
    return `${statSync(path).isDirectory() ? 'folder' : 'file'} ${path.replace(root, '').replace(/\.\w+$/, '')}`
  }
  expect([made(), made('-d'), made('-t', 'a b'), made('-dt', 'c'), made('-d', join(home, 'own.XXXX'))]).toEqual([
    'file /tmp',
    'folder /tmp',
    'file /a b',
    'folder /c',
    'folder /home/own',
  ])
})

it("finds the Windows users' folders and WSL's shares among the mounts", () => {
  const mounts = String.raw`/dev/sdc / ext4 rw 0 0
none /mnt/wslg tmpfs rw 0 0
C:\134 /mnt/c 9p rw,aname=drvfs;path=C:\;uid=1000 0 0
D: /my\040drives/d drvfs rw 0 0
`
  expect(wslFolders(mounts)).toEqual(['/mnt/wslg', '/mnt/c/Users', '/my drives/d/Users'])
})

it('defaults to a sandbox that Windows has', async () => {
  const platform = vi.spyOn(process, 'platform', 'get').mockReturnValue('win32')
  const { DEFAULT_REPO_SETTINGS } = await vi
    .resetModules()
    .importActual<typeof import('@shared/model/settings')>('@shared/model/settings')
    .finally(() => platform.mockRestore())
  expect(DEFAULT_REPO_SETTINGS.sandbox).toBe('sbx')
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
