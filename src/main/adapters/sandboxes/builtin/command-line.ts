import { dirname } from 'node:path'
import type { Launch } from '../../process/command'
import type { Link } from '../../process/paths'
import { quote } from '../../process/shell'
import { scriptVariable, type Inside } from '../script'

/** Other loops' terminals are not close-on-exec, and would let this sandbox read and type into them. */
const CLOSE_INHERITED = 'for fd in /dev/fd/*; do fd=${fd##*/}; if [ "$fd" -gt 2 ]; then eval "exec $fd>&-"; fi; done'

/** `wrapped` is the library's command line for RUN_SCRIPT. */
export function commandLine(bash: string, wrapped: string, inside: Inside): Pick<Launch, 'file' | 'args' | 'env'> {
  return {
    file: bash,
    args: ['--norc', '-c', `${CLOSE_INHERITED}\nexec ${wrapped}`],
    // Below level 2, bash takes a socket on its standard input for a remote login and reads the start-up files.
    env: { ...scriptVariable(inside), PATH: '/usr/bin:/bin:/usr/sbin:/sbin', SHLVL: '2' },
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
