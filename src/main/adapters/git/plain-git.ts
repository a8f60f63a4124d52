import { MINUTE_MS } from '@shared/format'
import type { Exec } from '../process/command'
import { gitOver, type Git } from './git'
import { NO_PROGRAMS, PLAIN_ENV } from './settings'

const COMMAND_LIMIT_MS = 10 * MINUTE_MS

/** Git in the sandbox that finds its repository from `cwd`, for commands that a pinned one would lead astray. */
export function plainGit(exec: Exec, cwd: string): Git {
  const flags = NO_PROGRAMS.flatMap((setting) => ['-c', setting])
  return gitOver((args, { env, input }) =>
    exec(
      { argv: ['git', ...flags, ...args], cwd, env: { ...PLAIN_ENV, ...env } },
      { input, timeoutMs: COMMAND_LIMIT_MS },
    ),
  )
}
