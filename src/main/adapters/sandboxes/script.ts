import { NightloopError } from '@shared/errors'
import type { Environment } from '../process/command'
import { quote } from '../process/shell'

/**
 * A command enters its sandbox in this variable. Unlike an argument, no other user can read it. Unlike the command's
 * own PATH, HOME or LD_PRELOAD, nothing outside the sandbox acts on it.
 */
export const SCRIPT_VARIABLE = 'NIGHTLOOP_SCRIPT'
export const RUN_SCRIPT = `eval "$${SCRIPT_VARIABLE}"`
/** Linux takes 128 KB in one variable. */
const MAX_SCRIPT_KB = 127

export interface Inside {
  argv: string[]
  cwd: string
  env: Environment
  stdinFile?: string
  /** Lines of shell that run first. */
  setUp: string[]
}

export function scriptVariable({ argv, cwd, env, stdinFile, setUp }: Inside): Environment {
  const script = [
    `unset ${SCRIPT_VARIABLE}`,
    ...setUp,
    `cd ${quote(cwd)} || exit 127`,
    ...Object.entries(env).map(([name, value]) => `export ${quote(`${name}=${value}`)}`),
    `exec ${argv.map(quote).join(' ')}${stdinFile ? ` < ${quote(stdinFile)}` : ''}`,
  ].join('\n')
  if (Buffer.byteLength(script) <= MAX_SCRIPT_KB * 1024) return { [SCRIPT_VARIABLE]: script }
  const message = `The arguments and variables of ${argv[0]} pass ${MAX_SCRIPT_KB} KB. Put long text in a file.`
  throw new NightloopError('usage', message)
}
