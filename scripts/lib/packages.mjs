import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { ASIDE, fail, npm, root, run, say } from './project.mjs'

const OLDEST_NODE = [20, 19]

function checkNode() {
  const [major, minor] = process.versions.node.split('.').map(Number)
  if (major > OLDEST_NODE[0] || (major === OLDEST_NODE[0] && minor >= OLDEST_NODE[1])) return
  fail(`Node ${OLDEST_NODE.join('.')} or newer is needed, and this is ${process.versions.node}.`)
}

/** Whether node_modules holds what the lock file names, going by npm's own record of it. */
function isInstalled() {
  const record = join(root, 'node_modules', '.package-lock.json')
  if (!existsSync(record)) return false
  const installed = JSON.parse(readFileSync(record, 'utf8')).packages
  const locked = JSON.parse(readFileSync(join(root, 'package-lock.json'), 'utf8')).packages
  return Object.entries(locked).every(
    ([path, { version, optional, devOptional }]) =>
      !path || installed[path]?.version === version || ((optional || devOptional) && !installed[path]),
  )
}

/** npm says nothing when an optional package fails to compile, and Node 20's SQLite is one. */
function nativeModulesLoad() {
  const sqlite = Number(process.versions.napi) >= 10 ? 'better-sqlite3' : 'better-sqlite3-node20'
  const script = `require('node-pty'); new (require('${sqlite}'))(':memory:')`
  return run(process.execPath, ['-e', script], { stdio: 'ignore' }) === 0
}

export function npmCi(...flags) {
  const args = ['ci', '--global=false', '--include=dev', '--include=optional', '--loglevel=error', ...flags]
  // JOBS lets node-gyp use every core.
  const env = { JOBS: 'max', ...process.env }
  if (npm(args, { env, stdio: ASIDE }) !== 0) fail('"npm ci" failed. Its errors are above.')
}

/** Installs the npm packages, unless they are there and work with this Node. */
export function installPackages() {
  checkNode()
  if (isInstalled() && nativeModulesLoad()) return
  say('Installing packages. Where SQLite has to be compiled, this takes a few minutes.')
  npmCi()
  if (!nativeModulesLoad()) {
    fail('A native module could not be built. Install python3, make and a C++ compiler, or use Node 22.14 or newer.')
  }
}
