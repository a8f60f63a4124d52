import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { Environment } from '../../process/command'
import { findProgram } from '../../process/find-program'
import { quote } from '../../process/shell'

const BROWSERS = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'microsoft-edge']

/** macOS's mktemp ignores TMPDIR unless it is given a template, and the folder that it prefers is hidden. */
export const MKTEMP = `#!/bin/sh
prefix=tmp flags=
has_no_template() {
  while [ $# -gt 0 ]; do
    case $1 in
      -[dqu] | -[dqu][dqu] | --directory | --quiet | --dry-run) flags="$flags $1" ;;
      -t | -[dqu]t | -[dqu][dqu]t)
        [ $# -gt 1 ] || return 1
        [ "$1" = -t ] || flags="$flags \${1%t}"
        prefix=$2
        shift ;;
      *) return 1 ;;
    esac
    shift
  done
}
if has_no_template "$@"; then exec /usr/bin/mktemp $flags "\${TMPDIR%/}/$prefix.XXXXXXXXXX"; fi
exec /usr/bin/mktemp "$@"
`

/** Fills a folder, for the front of PATH, with stand-ins for programs that need a flag to work in the sandbox. */
export async function writeShims(folder: string, hostEnv: Environment): Promise<void> {
  const write = (name: string, script: string): Promise<void> => writeFile(join(folder, name), script, { mode: 0o755 })
  if (process.platform === 'darwin') return write('mktemp', MKTEMP)
  // Chromium's own sandbox needs a user namespace, in which an agent could also undo our read-only mounts.
  for (const name of BROWSERS) {
    const browser = await findProgram(name, hostEnv)
    if (browser) await write(name, `#!/bin/sh\nexec ${quote(browser)} --no-sandbox "$@"\n`)
  }
}
