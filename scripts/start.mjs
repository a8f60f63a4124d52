// npm start: installs, builds and opens the app. With arguments, it runs that command instead: npm start -- demo
import { spawn } from 'node:child_process'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { buildIfStale } from './lib/build.mjs'
import { installPackages } from './lib/packages.mjs'
import { offerPrograms, SANDBOX_PROGRAMS } from './lib/programs.mjs'
import { root } from './lib/project.mjs'

const STARTS_A_SANDBOX = ['open', 'serve', 'run', 'demo', 'doctor']
const COMPILERS = [
  { programs: ['python3'], package: 'python3', pacman: 'python' },
  { programs: ['make'], package: 'make' },
  { programs: ['g++', 'c++'], package: 'g++', dnf: 'gcc-c++', pacman: 'gcc' },
]

const args = process.argv.length > 2 ? process.argv.slice(2) : ['open', '--wait']
if (process.platform === 'linux' && STARTS_A_SANDBOX.includes(args[0])) {
  // Before Node 22.14, SQLite is compiled during the first install.
  const compiles = Number(process.versions.napi) < 10 && !existsSync(join(root, 'node_modules'))
  offerPrograms([{ programs: ['git'], package: 'git' }, ...SANDBOX_PROGRAMS, ...(compiles ? COMPILERS : [])])
}
installPackages()
buildIfStale()

const command = spawn(process.execPath, [join(root, 'out', 'main', 'cli.js'), ...args], {
  cwd: process.env.INIT_CWD,
  stdio: 'inherit',
})
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => command.kill(signal))
command.on('exit', (code) => process.exit(code ?? 1))
