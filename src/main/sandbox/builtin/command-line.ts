import { dirname } from 'node:path'
import { NightloopError } from '@shared/errors'
import type { Environment, Launch } from '../../process/command'
import { quote } from '../command-line'
import type { Link } from '../paths'

/**
 * The wrapped command line is the same for every command, so it is made once. The command travels in this variable,
 * which no other user can read and which nothing outside the sandbox acts on, unlike its PATH, HOME or LD_PRELOAD.
 */
const SCRIPT_VARIABLE = 'NIGHTLOOP_SCRIPT'
export const RUN_SCRIPT = `eval "$${SCRIPT_VARIABLE}"`
/** Linux takes 128 KB in one variable. */
const MAX_SCRIPT_KB = 127

/** Other loops' terminals are not close-on-exec, and would let this sandbox read and type into them. */
const CLOSE_INHERITED = 'for fd in /dev/fd/*; do fd=${fd##*/}; if [ "$fd" -gt 2 ]; then eval "exec $fd>&-"; fi; done'

export interface Inside {
  argv: string[]
  cwd: string
  env: Environment
  stdinFile?: string
  /** Lines of bash that run first. */
  setUp: string[]
}

/** `wrapped` is the library's command line for RUN_SCRIPT. */
export function commandLine(bash: string, wrapped: string, inside: Inside): Pick<Launch, 'file' | 'args' | 'env'> {
  const assignments = Object.entries(inside.env).map(([name, value]) => quote(`${name}=${value}`))
  const redirect = inside.stdinFile ? ` < ${quote(inside.stdinFile)}` : ''
  const script = [
    `unset ${SCRIPT_VARIABLE}`,
    ...inside.setUp,
    `cd -- ${quote(inside.cwd)} || exit 127`,
    ...assignments.map((assignment) => `export ${assignment}`),
    `exec -- ${inside.argv.map(quote).join(' ')}${redirect}`,
  ].join('\n')
  if (Buffer.byteLength(script) > MAX_SCRIPT_KB * 1024) {
    const message = `The arguments and variables of ${inside.argv[0]} pass ${MAX_SCRIPT_KB} KB. Put long text in a file.`
    throw new NightloopError('usage', message)
  }
  return {
    file: bash,
    args: ['--norc', '-c', `${CLOSE_INHERITED}\nexec ${wrapped}`],
    // Below level 2, bash takes a socket on its standard input for a remote login and reads the start-up files.
    env: { [SCRIPT_VARIABLE]: script, PATH: '/usr/bin:/bin:/usr/sbin:/sbin', SHLVL: '2' },
  }
}

/**
 * Lets an interactive command keep its terminal, for Ctrl-C, job control and resizing. A new session guards against
 * keys pushed into a terminal that a shell outside will read next, and this terminal ends with the command.
 */
export function keepingTerminal(wrapped: string): string {
  return wrapped.replace(' --new-session ', ' ')
}

export function linksScript(links: Link[]): string[] {
  if (links.length === 0) return []
  const folders = new Set(links.map(({ path }) => quote(dirname(path))))
  return [
    `mkdir -p ${[...folders].join(' ')}`,
    ...links.map(({ path, target }) => `ln -sn -- ${quote(target)} ${quote(path)} 2>/dev/null`),
  ]
}
