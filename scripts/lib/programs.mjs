import { spawnSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { fail, run, say } from './project.mjs'

const INSTALLERS = {
  'apt-get': (packages) => [
    ['apt-get', 'update'],
    ['apt-get', 'install', '-y', '--no-install-recommends', ...packages],
  ],
  dnf: (packages) => [['dnf', 'install', '-y', ...packages]],
  pacman: (packages) => [['pacman', '-S', '--needed', '--noconfirm', ...packages]],
  brew: (packages) => [['brew', 'install', ...packages]],
}

function isPresent(program) {
  const folders = [...process.env.PATH.split(delimiter), '/usr/sbin']
  return folders.some((folder) => existsSync(join(folder, program)))
}

export const SANDBOX_PROGRAMS = [
  { programs: ['bwrap'], package: 'bubblewrap' },
  { programs: ['socat'], package: 'socat' },
  { programs: ['rg'], package: 'ripgrep' },
]

/**
 * What is missing and how to install it; null if nothing is. Each need is `{ programs, package }`: any one of the
 * programs will do, and a key named like an installer gives that installer's own name for the package.
 */
function installation(needs) {
  const missing = needs.filter(({ programs }) => !programs.some(isPresent))
  if (missing.length === 0) return null
  const installer = Object.keys(INSTALLERS).find(isPresent)
  const packages = missing.flatMap((need) => need[installer] ?? need.package)
  const needsRoot = installer !== 'brew' && process.getuid() !== 0
  const sudo = needsRoot && isPresent('sudo')
  const commands = (INSTALLERS[installer]?.(packages) ?? []).map((command) => (sudo ? ['sudo', ...command] : command))
  const typed = commands.map((command) => command.join(' ')).join(' && ')
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' }
  return {
    names: packages.join(', '),
    typed,
    sudo,
    possible: !!installer && (sudo || !needsRoot),
    advice: installer ? `Run this${needsRoot && !sudo ? ' as root' : ''}:\n\n  ${typed}\n` : 'Install them.',
    // Only the last one decides: an update fails if any one source does, and the install may work all the same.
    perform: () => commands.map(([file, ...args]) => run(file, args, { env, stdio: [0, 2, 2] })).at(-1) === 0,
  }
}

/** Anything but a yes is a no, and so is having no terminal to ask on. */
function agreesTo({ names, typed }, who) {
  if (!process.stdin.isTTY) return false
  process.stderr.write(`nightloop: ${who} ${names}.\n\n  ${typed}\n\nRun this now? [y/N] `)
  const { stdout } = spawnSync('/bin/sh', ['-c', 'read -r answer; echo "$answer"'], { stdio: [0, 'pipe', 2] })
  return /^y(es)?$/i.test(String(stdout).trim())
}

/** Offers to install what is missing. If that is declined or fails, it says how to, and the caller goes on. */
export function offerPrograms(needs) {
  const missing = installation(needs)
  if (!missing || (missing.possible && agreesTo(missing, 'Nightloop needs') && missing.perform())) return
  say(`Nightloop needs ${missing.names}. ${missing.advice}`)
}

/** Installs what the tests lack, or prints the command that would and exits. At a terminal it asks before sudo. */
export function installPrograms(needs) {
  const missing = installation(needs)
  if (!missing) return
  const allowsSudo = () =>
    process.stdin.isTTY ? agreesTo(missing, 'The tests need') : run('sudo', ['-n', 'true'], { stdio: 'ignore' }) === 0
  if (missing.possible && (!missing.sudo || allowsSudo())) {
    say(`Installing what the tests need: ${missing.typed}`)
    if (missing.perform()) return
  }
  fail(`The tests need ${missing.names}. ${missing.advice}`)
}
