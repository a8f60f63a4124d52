import { basename } from 'node:path'
import { NightloopError } from '@shared/errors'
import type { Environment } from '../../process/command'
import { pick } from '../../process/environment'
import { hostExec } from '../../process/exec'
import { findProgram } from '../../process/find-program'
import { forHost } from '../../process/host-path'
import { accountVariables } from '../environment'

const CALL_TIMEOUT_MS = 30_000
const QUOTED_ERROR_CHARS = 1000
/** What finds the daemon. No API key and no SSH agent, both of which sbx would hand on to the VM. */
const CLIENT_VARIABLES = /^(PATH|TMPDIR|TE?MP|XDG_\w+|DBUS_\w+|DOCKER_\w+|CONTAINERS?_\w+|SBX_\w+|(https?|no)_proxy)$/i

/** The command-line client of something that runs guests: sbx, Docker or Podman. */
export interface Client {
  file: string
  /** These go before every call's own arguments. */
  flags: string[]
  env: Environment
}

export async function findClient(name: string, flags: string[], given: Environment): Promise<Client | null> {
  const hostEnv = forHost(given)
  const file = await findProgram(name, hostEnv)
  const env = { ...accountVariables(hostEnv), ...pick(hostEnv, (variable) => CLIENT_VARIABLES.test(variable)) }
  return file ? { file, flags, env } : null
}

/** Returns what it printed. A stalled daemon hangs every call, so each has a time limit. */
export async function ask(
  { file, flags, env }: Client,
  args: string[],
  { timeoutMs = CALL_TIMEOUT_MS, fix = '' } = {},
): Promise<string> {
  const exec = hostExec({ cwd: '/', env, keepLeftovers: true })
  const { code, stdout, stderr, timedOut } = await exec({ argv: [file, ...flags, ...args] }, { timeoutMs })
  if (code === 0) return stdout.toString()
  const cause = timedOut
    ? `gave no answer in ${Math.round(timeoutMs / 1000)} s. Restart its daemon.`
    : `failed: ${stderr.trim().slice(-QUOTED_ERROR_CHARS) || `exit code ${code}`}${fix && `\n${fix}`}`
  throw new NightloopError('sandbox-error', `"${basename(file)} ${args[0]}" ${cause}`)
}
