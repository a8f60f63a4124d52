import { cleanEnvironment } from '../../process/environment'
import { hostExec } from '../../process/exec'
import { Channel } from './channel'
import type { RunnerCalls, RunnerReports } from './protocol'

const run = hostExec({ cwd: '/', env: cleanEnvironment(process.env), keepLeftovers: true })
const jobs = new Map<number, AbortController>()

const calls: RunnerCalls = {
  async exec({ job, command, timeoutMs, input, stream }) {
    const abort = new AbortController()
    jobs.set(job, abort)
    const result = await run(command, {
      timeoutMs,
      input: input === undefined ? undefined : Buffer.from(input, 'base64'),
      signal: abort.signal,
      onOutput: stream ? (text) => void engine.call('output', { job, text }) : undefined,
    }).finally(() => jobs.delete(job))
    return { ...result, stdout: result.stdout.toString('base64') }
  },
  abort: (job) => jobs.get(job)?.abort(),
}
const engine = new Channel<RunnerReports>(process.stdin, process.stdout, calls)
