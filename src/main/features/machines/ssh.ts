import { spawn } from 'node:child_process'
import { homedir } from 'node:os'
import { stripVTControlCharacters } from 'node:util'
import type { Client } from '@shared/contract'
import { messageOf, NightloopError } from '@shared/errors'
import { SECOND_MS } from '@shared/format'
import { connectOverStreams } from '@main/adapters/process/json-lines'
import type { Environment } from '@main/adapters/process/command'

const GREETING_MS = 45 * SECOND_MS
const KEPT_ERROR_CHARS = 2000
const EXIT_NOT_FOUND = 127
const EXIT_SSH_FAILED = 255
/** Nobody is there to answer a prompt, and a link that died in silence is given up after 30 seconds. */
const SSH_OPTIONS = ['BatchMode=yes', 'ConnectTimeout=15', 'ServerAliveInterval=10', 'ServerAliveCountMax=3']

export interface Link {
  client: Client
  /** Resolves to the cause, in words for the user. */
  lost: Promise<string>
}

/** Connects to the engine on another machine. Aborting ends the link. */
export type Dial = (host: string, signal: AbortSignal) => Promise<Link>

export async function dialWithSsh(host: string, env: Environment, signal: AbortSignal): Promise<Link> {
  const args = ['-T', ...SSH_OPTIONS.flatMap((option) => ['-o', option]), '--', host, 'nightloop', 'connect']
  // Windows looks for ssh in the working folder first, and ours may be a repository.
  const ssh = spawn('ssh', args, { cwd: homedir(), env, signal, windowsHide: true })
  const connection = connectOverStreams(ssh.stdout, ssh.stdin)
  let errors = ''
  ssh.stderr.setEncoding('utf8').on('data', (text: string) => (errors = (errors + text).slice(-KEPT_ERROR_CHARS)))
  const lost = new Promise<string>((resolve) => {
    ssh.on('error', (error) => resolve(`ssh could not be started: ${messageOf(error)}. Install OpenSSH.`))
    ssh.on('close', (code) => resolve(explain(host, code, errors)))
  }).finally(() => connection.close())

  const timer = setTimeout(() => ssh.kill(), GREETING_MS)
  try {
    await connection.greet()
    return { client: connection.client, lost }
  } catch (error) {
    if (error instanceof NightloopError && error.code === 'disconnected') {
      throw new NightloopError('disconnected', await lost)
    }
    ssh.kill()
    throw error
  } finally {
    clearTimeout(timer)
  }
}

function explain(host: string, code: number | null, errors: string): string {
  const said = stripVTControlCharacters(errors).trim().split(/\r?\n/).at(-1) ?? ''
  if (code === EXIT_NOT_FOUND) return `Install Nightloop on ${host}, so that "ssh ${host} nightloop --version" works.`
  if (code === EXIT_SSH_FAILED) return `${said} Check that "ssh ${host}" works without asking anything.`.trim()
  return said || `The engine on ${host} stopped answering. Check that "nightloop serve" is running there.`
}
