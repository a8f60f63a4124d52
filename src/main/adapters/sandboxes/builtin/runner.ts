import { resolve } from 'node:path'
import type { Environment, Exec, ExecResult, Launch } from '../../process/command'
import { startHelper, type Helper } from './helper'
import type { RunnerCalls, RunnerReports } from './protocol'

/** The runner keeps a command's timeout itself. This much later, the runner is taken to be stuck. */
const STUCK_AFTER_MS = 15_000
const MAX_TIMER_MS = 2 ** 31 - 1
const ENDED: ExecResult = { code: null, stdout: Buffer.alloc(0), stderr: '', timedOut: false }

/** Runs commands through one process that stays in the sandbox, and starts another if it dies. */
export function runnerExec(launch: () => Promise<Launch>, defaults: { cwd: string; env: Environment }): Exec {
  const listeners = new Map<number, ((text: string) => void) | undefined>()
  const reports: RunnerReports = { output: ({ job, text }) => listeners.get(job)?.(text) }
  const start = async (): Promise<Helper<RunnerCalls>> => startHelper(await launch(), reports)
  let current: Promise<Helper<RunnerCalls>> | undefined
  let lastJob = 0

  return async (command, { timeoutMs, input, signal, onOutput }) => {
    current = current?.then((runner) => (runner.running() ? runner : start()), start) ?? start()
    const runner = await current
    if (signal?.aborted) return ENDED

    const job = ++lastJob
    let stuck: ExecResult | undefined
    const giveUpAfter = (ms: number, result: ExecResult): NodeJS.Timeout => {
      const giveUp = (): void => {
        stuck = result
        void runner.kill()
      }
      return setTimeout(giveUp, Math.min(ms + STUCK_AFTER_MS, MAX_TIMER_MS))
    }
    const timers = [giveUpAfter(timeoutMs, { ...ENDED, timedOut: true })]
    const abort = (): void => {
      timers.push(giveUpAfter(0, ENDED))
      runner.channel.call('abort', job).catch(() => undefined)
    }
    signal?.addEventListener('abort', abort)
    listeners.set(job, onOutput)
    try {
      const result = await runner.channel.call('exec', {
        job,
        command: {
          argv: command.argv,
          cwd: resolve(defaults.cwd, command.cwd ?? '.'),
          env: { ...defaults.env, ...command.env },
        },
        timeoutMs,
        input: input === undefined ? undefined : Buffer.from(input).toString('base64'),
        stream: !!onOutput,
      })
      return { ...result, stdout: Buffer.from(result.stdout, 'base64') }
    } catch (error) {
      if (stuck) return stuck
      if (signal?.aborted) return ENDED
      throw error
    } finally {
      timers.forEach(clearTimeout)
      signal?.removeEventListener('abort', abort)
      listeners.delete(job)
    }
  }
}
