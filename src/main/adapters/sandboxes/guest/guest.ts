import { resolve } from 'node:path'
import type { Command, Environment, Launch } from '../../process/command'
import { endTree } from '../../process/end-tree'
import { pick } from '../../process/environment'
import { EXEC_GRACE_MS, execLaunch } from '../../process/exec'
import { MARKS_VARIABLE, randomMark, withMarks } from '../../process/marks'
import { realPaths } from '../../process/paths'
import { isRunning } from '../../process/process-table'
import { posixPath, shell } from '../../process/shell'
import { namedVariables } from '../environment'
import type { SandboxSession, SandboxSpec } from '../sandbox'
import { RUN_SCRIPT, SCRIPT_VARIABLE, scriptVariable } from '../script'
import { ask, type Client } from './client'
import { guestValue } from './guest-path'

const ROUND_MS = 100
const ANSWER_TIMEOUT_MS = 30_000

/** `endTree` for a guest, where a shell is all that we can count on. $1 is the mark, $2 the grace time in rounds. */
const END_TREE = `known=' '
look() {
  for file in $(grep -ls "${MARKS_VARIABLE}=[0-9a-f,]*$1" /proc/[0-9]*/environ); do
    pid=\${file#/proc/}; pid=\${pid%/*}
    case $known in *" $pid "*) ;; *) known="$known$pid " ;; esac
  done
  live=
  while read -r pid state parent group session rest; do
    [ -n "$session" ] && [ "$state" != Z ] || continue
    case $known in
      *" $pid "*) live="$live $pid" ;;
      *" $parent "* | *" $session "*) live="$live $pid"; known="$known$pid " ;;
    esac
  done <<TABLE
$(cat /proc/[0-9]*/stat 2>/dev/null | sed 's/ (.*) / /' | sort -n)
TABLE
  [ -n "$live" ]
}
look "$1" || exit 0
kill -TERM $live 2>/dev/null; kill -CONT $live 2>/dev/null
round=0
while look "$1"; do
  [ "$round" -lt $(($2 + 50)) ] || exit 1
  [ "$round" -lt "$2" ] || kill -KILL $live 2>/dev/null
  round=$((round + 1)); sleep ${ROUND_MS / 1000}
done`

/** A running container or VM, which takes commands as `CLIENT exec FLAGS NAME ARGV`. */
export interface Guest {
  client: Client
  name: string
  /** Stops all of it: the last resort when a command in it cannot be ended. */
  halt(): Promise<unknown>
}

/** Killing the client leaves the command running in the guest, so it is ended there. */
async function endInGuest(guest: Guest, mark: string, graceMs: number): Promise<void> {
  const argv = shell(END_TREE, mark, String(Math.ceil(graceMs / ROUND_MS)))
  await ask(guest.client, ['exec', guest.name, ...argv], { timeoutMs: graceMs + ANSWER_TIMEOUT_MS }).catch(() =>
    guest.halt(),
  )
}

export interface GuestCommands extends Pick<SandboxSession, 'exec' | 'execQuick' | 'close'> {
  launch: (command: Command, stdinFile?: string) => Launch
}

/** The guest's own PATH and locale stay: the host's mean nothing there. */
export function guestCommands(guest: Guest, spec: SandboxSpec, own: Environment): GuestCommands {
  const sessionMark = randomMark()
  const env = withMarks(
    { ...pick(spec.hostEnv, (name) => name === 'TZ'), ...own, ...namedVariables(spec) },
    sessionMark,
  )
  let closed = false

  function enter(command: Command, flags: string[], stdinFile?: string): Launch {
    const mark = randomMark()
    const cwd = resolve(spec.projectDir, command.cwd ?? '.')
    const variables = Object.entries({ ...env, ...command.env }).map(
      ([name, value]) => [name, guestValue(value)] as const,
    )
    const script = scriptVariable({
      argv: command.argv.map(guestValue),
      cwd: posixPath(realPaths([cwd])[0] ?? cwd),
      env: withMarks(Object.fromEntries(variables), mark),
      stdinFile: stdinFile && posixPath(stdinFile),
      setUp: [],
    })
    const { client, name } = guest
    return {
      file: client.file,
      args: [...client.flags, 'exec', ...flags, '-e', SCRIPT_VARIABLE, name, ...shell(RUN_SCRIPT)],
      cwd: '/',
      env: { ...client.env, ...script },
      async end(pid, graceMs) {
        // By ancestry alone: a daemon that the client started would carry any mark that the client had.
        const endClient = (): Promise<void> => endTree({ pid }, 0)
        // Any call would start a stopped VM again.
        if (closed) return endClient()
        const wasRunning = isRunning(pid)
        await endInGuest(guest, mark, graceMs).finally(endClient)
        // A client that was still connecting may have started the command in between.
        if (wasRunning && !closed) await endInGuest(guest, mark, 0)
      },
    }
  }
  const onPipes =
    (keepLeftovers: boolean): GuestCommands['exec'] =>
    async (command, options) =>
      execLaunch(enter(command, options.input === undefined ? [] : ['-i']), options, keepLeftovers)

  return {
    launch: (command, stdinFile) => enter(command, ['-i', '-t'], stdinFile),
    exec: onPipes(false),
    execQuick: onPipes(true),
    close() {
      closed = true
      return endInGuest(guest, sessionMark, EXEC_GRACE_MS)
    },
  }
}
