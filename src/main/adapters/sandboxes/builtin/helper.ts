import { spawn } from 'node:child_process'
import { NightloopError } from '@shared/errors'
import type { Launch } from '../../process/command'
import { Channel, type Calls } from './channel'

const KEPT_STDERR_CHARS = 2000

export interface Helper<Theirs extends Calls<Theirs>> {
  channel: Channel<Theirs>
  running(): boolean
  kill(): Promise<void>
}

/** Starts a helper program that answers calls on its standard streams. */
export function startHelper<Theirs extends Calls<Theirs>>(launch: Launch, ours: object): Helper<Theirs> {
  // Detached, so that Ctrl-C in the engine's terminal leaves it to the engine to stop things in order.
  const child = spawn(launch.file, launch.args, { cwd: launch.cwd, env: launch.env, detached: true })
  const channel = new Channel<Theirs>(child.stdout, child.stdin, ours)
  let running = true
  let stderr = ''
  const gone = (cause: string): void => {
    running = false
    channel.fail(new NightloopError('sandbox-error', `The built-in sandbox stopped: ${stderr.trim() || cause}`))
  }
  child.stderr.setEncoding('utf8').on('data', (text: string) => (stderr = (stderr + text).slice(-KEPT_STDERR_CHARS)))
  child.on('error', (error) => gone(error.message))
  child.on('close', (code, signal) => gone(`its helper ended with ${signal ?? `code ${code}`}. Start the run again.`))
  return {
    channel,
    running: () => running,
    kill: () => (child.pid === undefined ? Promise.resolve() : launch.end(child.pid, 0)),
  }
}
