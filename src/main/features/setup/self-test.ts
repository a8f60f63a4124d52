import { randomUUID } from 'node:crypto'
import { existsSync } from 'node:fs'
import { rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import type { PreflightFinding } from '@shared/contract/setup'
import { runCommand } from '@main/adapters/checks/run-checks'
import type { Command, Environment } from '@main/adapters/process/command'
import { RECORD_EVERY_MS } from '@main/adapters/process/descendants'
import { shell } from '@main/adapters/process/shell'
import { userHome } from '@main/adapters/sandboxes/environment'
import type { SandboxSession } from '@main/adapters/sandboxes/sandbox'
import { error, ok, outputEnd, warning } from './findings'

const TRIAL_TIMEOUT_MS = 30_000
/** Several of the orphan's heartbeats. */
const SILENCE_MS = 400
const FIX = 'Choose another sandbox, and report this with the output of: nightloop diagnostics'

const TEMPORARY_FILES = 'file=$(mktemp) && echo text > "$file" && folder=$(mktemp -d) && : > "$folder/file"'
const HERE_DOCUMENT = `for shell in sh bash zsh; do
  command -v $shell > /dev/null || continue
  [ "$($shell -c "$1")" = text ] || exit 1
done`
const LISTEN = `const server = require('net').createServer().listen(0, '127.0.0.1', () => server.close())`
/** It has a process group of its own, no environment and soon no parent. It gives up after about a minute. */
const ORPHAN = `beat='n=0; while [ $((n += 1)) -lt 1200 ] && : > "$1"; do /bin/sleep 0.05; done'
bash -c 'set -m; env -i /bin/sh -c "$1" sh "$2" > /dev/null 2>&1 & sleep "$3"' bash "$beat" "$1" "$2"
until [ -e "$1" ]; do sleep 0.05; done
echo orphaned; sleep 60`

/** Tries on this machine what a run relies on the built-in sandbox for. */
export async function selfTest(
  session: SandboxSession,
  hostEnv: Environment,
  signal: AbortSignal,
): Promise<PreflightFinding[]> {
  const failure = async (command: Command): Promise<string | null> => {
    const { status, output } = await runCommand(command, { exec: session.exec, timeoutMs: TRIAL_TIMEOUT_MS, signal })
    return status === 'passed' ? null : outputEnd(output)
  }
  const listen = { argv: [process.execPath, '-e', LISTEN], env: { ELECTRON_RUN_AS_NODE: '1' } }
  const abilities: [string, Command][] = [
    ['make temporary files', { argv: shell(TEMPORARY_FILES) }],
    ['use a here-document', { argv: shell(HERE_DOCUMENT, 'cat <<END\ntext\nEND') }],
    ['listen on a port', listen],
  ]
  const findings: PreflightFinding[] = []
  for (const [ability, command] of abilities) {
    const output = await failure(command)
    if (output !== null) findings.push(warning('Self-test', `A command cannot ${ability}.\n${output}`.trim(), FIX))
  }
  const home = await triedOnHome(hostEnv, (file) => failure({ argv: shell('! cat "$1"', file) }))
  if (home === 'open') findings.push(error('Self-test', 'A command in the sandbox can read your home.', FIX))
  const stop = await triedStop(session, signal)
  if (stop === 'missed') findings.push(error('Self-test', 'Stop left a detached process running.', FIX))
  if (stop === 'untried')
    findings.push(warning('Self-test', 'Stop could not be tested: its process did not start.', FIX))

  if (signal.aborted) return []
  if (findings.length > 0) return findings
  const hidden = home === 'hidden' ? ' Your home is hidden.' : ''
  return [ok('Self-test', `Temporary files, here-documents, listening on a port and Stop work.${hidden}`)]
}

async function triedOnHome(
  hostEnv: Environment,
  problemWith: (file: string) => Promise<string | null>,
): Promise<'hidden' | 'open' | 'untried'> {
  const file = join(userHome(hostEnv), `.nightloop-self-test-${randomUUID()}`)
  try {
    await writeFile(file, 'readable')
  } catch {
    return 'untried'
  }
  const problem = await problemWith(file).finally(() => rm(file, { force: true }))
  if (problem === null) return 'hidden'
  return problem === 'readable' ? 'open' : 'untried'
}

async function triedStop(session: SandboxSession, signal: AbortSignal): Promise<'ended' | 'missed' | 'untried'> {
  if (signal.aborted) return 'untried'
  const heartbeat = join(session.tmpDir, 'heartbeat')
  // On macOS a process is found only if it was seen while its parent lived.
  const parentSeconds = process.platform === 'linux' ? 0 : (2.5 * RECORD_EVERY_MS) / 1000
  const stop = new AbortController()
  let started = false
  const onOutput = (text: string): void => {
    started ||= text.includes('orphaned')
    if (started) stop.abort()
  }
  const argv = shell(ORPHAN, heartbeat, String(parentSeconds))
  await session.exec({ argv }, { timeoutMs: TRIAL_TIMEOUT_MS, signal: stop.signal, onOutput })
  if (!started) return 'untried'
  await rm(heartbeat, { force: true })
  await delay(SILENCE_MS)
  return existsSync(heartbeat) ? 'missed' : 'ended'
}
