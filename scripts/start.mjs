// npm start: installs, builds and opens the app. With arguments, it runs that command instead: npm start -- demo
import { spawn } from 'node:child_process'
import { join } from 'node:path'
import { buildIfStale } from './lib/build.mjs'
import { installPackages } from './lib/packages.mjs'
import { root } from './lib/project.mjs'

installPackages()
buildIfStale()

const args = process.argv.length > 2 ? process.argv.slice(2) : ['open', '--wait']
const command = spawn(process.execPath, [join(root, 'out', 'main', 'cli.js'), ...args], {
  cwd: process.env.INIT_CWD,
  stdio: 'inherit',
})
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => command.kill(signal))
command.on('exit', (code) => process.exit(code ?? 1))
