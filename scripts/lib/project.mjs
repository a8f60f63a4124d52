import { spawnSync } from 'node:child_process'
import { fileURLToPath } from 'node:url'

export const root = fileURLToPath(new URL('../..', import.meta.url))

/** Set-up talks on standard error, which leaves standard output to the command that follows it. */
export const ASIDE = ['ignore', 2, 2]

export function say(message) {
  console.error(`nightloop: ${message}`)
}

export function fail(message) {
  say(message)
  process.exit(1)
}

/** Runs a program in the project's folder, with its output shown, and returns its exit code. */
export function run(file, args, options = {}) {
  return spawnSync(file, args, { cwd: root, stdio: 'inherit', ...options }).status ?? 1
}

/** On Windows npm is a batch file, which only a shell can start. The arguments are the scripts' own. */
export function npm(args, options = {}) {
  return process.platform === 'win32'
    ? run(['npm', ...args].join(' '), [], { shell: true, ...options })
    : run('npm', args, options)
}
