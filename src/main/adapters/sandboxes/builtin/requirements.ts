import { readFile } from 'node:fs/promises'
import { NightloopError } from '@shared/errors'
import type { Environment } from '../../process/command'
import { hostExec } from '../../process/exec'
import { findProgram } from '../../process/find-program'
import type { Programs } from './protocol'

const TRIAL_TIMEOUT_MS = 30_000
const PACKAGES = { bash: 'bash', bwrap: 'bubblewrap', socat: 'socat', rg: 'ripgrep' }
const INSTALLERS = { 'apt-get': 'install', dnf: 'install', pacman: '-S', zypper: 'install', apk: 'add' }
const APPARMOR_SWITCH = '/proc/sys/kernel/apparmor_restrict_unprivileged_userns'

function refuse(message: string): never {
  throw new NightloopError('sandbox-error', message)
}

/** The programs that the sandbox is made of, once they are known to work here. */
export async function requirePrograms(env: Environment): Promise<Programs> {
  if (process.platform === 'darwin') return { bash: '/bin/bash' }
  if (process.platform !== 'linux') {
    refuse('The built-in sandbox needs Linux or macOS. Choose Docker Sandboxes (sbx) or a container instead.')
  }
  const found = await Promise.all(Object.keys(PACKAGES).map((name) => findProgram(name, env)))
  const [bash, bwrap, socat, rg] = found
  if (!bash || !bwrap || !socat || !rg) {
    const missing = Object.values(PACKAGES).filter((_, index) => !found[index])
    refuse(`The built-in sandbox needs ${missing.join(', ')}. Run: ${await installCommand(env)} ${missing.join(' ')}`)
  }
  await tryNamespaces(bwrap, bash)
  return { bash, bwrap, socat, rg }
}

async function installCommand(env: Environment): Promise<string> {
  for (const [name, verb] of Object.entries(INSTALLERS)) if (await findProgram(name, env)) return `sudo ${name} ${verb}`
  return 'sudo apt-get install'
}

async function tryNamespaces(bwrap: string, bash: string): Promise<void> {
  const flags = '--unshare-user --unshare-net --unshare-pid --ro-bind / / --proc /proc'.split(' ')
  const { code, stderr } = await hostExec({ cwd: '/', env: {}, keepLeftovers: true })(
    { argv: [bwrap, ...flags, bash, '-c', ':'] },
    { timeoutMs: TRIAL_TIMEOUT_MS },
  )
  if (code === 0) return
  const restricted = (await readFile(APPARMOR_SWITCH, 'utf8').catch(() => '')).trim() === '1'
  const fix = restricted
    ? 'Ubuntu 24.04 and later restrict user namespaces. Give bwrap an AppArmor profile (see docs/sandboxes.md), or run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0'
    : 'It needs user namespaces, which this kernel or container refuses. Allow them, or choose another sandbox.'
  refuse(`bubblewrap cannot start a sandbox here (${stderr.trim()}). ${fix}`)
}
