import { tmpdir } from 'node:os'
import { delimiter } from 'node:path'
import type { Environment } from './command'
import { entryCommand } from './entries'
import { cleanEnvironment, pathEntries } from './environment'
import { hostExec } from './exec'
import { MARKS_VARIABLE } from './marks'

const SHELL_TIMEOUT_MS = 10_000

let cached: Promise<Environment> | undefined

/** This process's variables plus those of the user's login shell: an app started from a dock has no useful PATH. */
export function loginEnvironment(): Promise<Environment> {
  return (cached ??= readLoginEnvironment(cleanEnvironment(process.env), SHELL_TIMEOUT_MS))
}

export async function readLoginEnvironment(own: Environment, timeoutMs: number): Promise<Environment> {
  const shell = await askShell(own, timeoutMs).catch((): Environment => ({}))
  delete shell[MARKS_VARIABLE]
  // From a terminal, our own PATH holds the user's latest choice (nvm use, a virtualenv). From a dock it holds only
  // the system's folders, which must not shadow what the shell's profile puts before them.
  const [first, second] = own.TERM ? [own, shell] : [shell, own]
  const folders = new Set([...pathEntries(first), ...pathEntries(second)])
  return { ...second, ...first, PATH: [...folders].join(delimiter) }
}

/** In a process of its own, so that the interactive shell cannot take our terminal and a hung one can be ended. */
async function askShell(own: Environment, timeoutMs: number): Promise<Environment> {
  const exec = hostExec({ cwd: own.HOME ?? tmpdir(), env: own, keepLeftovers: true })
  const { stdout } = await exec(entryCommand('login-environment'), { timeoutMs })
  return cleanEnvironment(JSON.parse(stdout.toString()) as Environment)
}
