import { spawn } from 'node:child_process'
import { tmpdir } from 'node:os'
import { describe, expect, it, onTestFinished } from 'vitest'
import { cleanEnvironment } from './environment'
import { hostExec } from './exec'
import { listProcesses } from './process-table'

const env = cleanEnvironment(process.env)
const exec = hostExec({ cwd: tmpdir(), env })
const sh = (script: string) => ({ argv: ['sh', '-c', script] })
const long = { timeoutMs: 120_000 }
const alive = async (pids: number[]) =>
  (await listProcesses()).map((row) => row.pid).filter((pid) => pids.includes(pid))

describe('hostExec', () => {
  it('returns the code and both streams, and passes input and variables', async () => {
    const result = await exec({ ...sh('cat; echo "$A" >&2; exit 7'), env: { A: 'é' } }, { ...long, input: 'in' })
    expect(result).toEqual({ code: 7, stdout: Buffer.from('in'), stderr: 'é\n', timedOut: false })
  })

  it('names a missing program and a missing folder', async () => {
    expect(await exec({ argv: ['no-such-program'] }, long)).toMatchObject({
      code: 127,
      stderr: 'no-such-program: command not found\n',
    })
    expect((await exec({ argv: ['true'], cwd: '/no/such' }, long)).stderr).toContain('/no/such does not exist')
  })

  it('ends a command at its timeout', async () => {
    expect(await exec(sh('sleep 600'), { timeoutMs: 20 })).toMatchObject({ code: null, timedOut: true })
  })

  it('ends what a finished command left running', async () => {
    const { stdout } = await exec(sh('setsid sleep 600 & echo $!'), long)
    expect(Number(stdout)).toBeGreaterThan(1)
    expect(await alive([Number(stdout)])).toEqual([])
  })

  it('on abort ends children that detach, drop their environment or ignore TERM, and no other process', async () => {
    const bystander = spawn('sleep', ['600'])
    onTestFinished(() => void bystander.kill())
    const child = `sh -c 'trap "" TERM; echo $$; exec sleep 600'`
    const script = `(setsid ${child} &); (env -i ${child} &); env -i setsid ${child} & wait`
    const abort = new AbortController()
    const pids: number[] = []
    const onOutput = (text: string) => {
      if (pids.push(...text.trim().split('\n').map(Number)) === 3) abort.abort()
    }
    expect(await exec(sh(script), { ...long, signal: abort.signal, onOutput })).toMatchObject({ timedOut: false })
    expect(await alive([...pids, bystander.pid!])).toEqual([bystander.pid])
  })
})
