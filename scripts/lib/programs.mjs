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

/**
 * Installs the programs that are missing, or prints the command that would and exits.
 * Each need is `{ programs, package }`: any one of the programs will do, and a key named like an installer
 * gives that installer's own name for the package.
 */
export function installPrograms(needs) {
  const missing = needs.filter(({ programs }) => !programs.some(isPresent))
  if (missing.length === 0) return
  const names = missing.map(({ programs }) => programs[0]).join(', ')
  const installer = Object.keys(INSTALLERS).find(isPresent)
  if (!installer) fail(`The tests need these programs. Install them and try again: ${names}`)

  const sudo = installer === 'brew' || process.getuid() === 0 ? [] : ['sudo']
  const packages = missing.flatMap((need) => need[installer] ?? need.package)
  const commands = INSTALLERS[installer](packages).map((command) => [...sudo, ...command])
  const typed = commands.map((command) => command.join(' ')).join(' && ')
  const mayInstall = sudo.length === 0 || process.stdin.isTTY || run('sudo', ['-n', 'true'], { stdio: 'ignore' }) === 0
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' }

  if (mayInstall) say(`Installing what the tests need: ${typed}`)
  // Only the last one decides: an update fails if any one source does, and the install may work all the same.
  if (!mayInstall || commands.map(([file, ...args]) => run(file, args, { env })).at(-1) !== 0) {
    fail(`The tests need ${names}. Run this, then try again:\n\n  ${typed}\n`)
  }
}
