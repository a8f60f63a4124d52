import { readdirSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { describe, expect, it } from 'vitest'
import { runInTerminal } from './pty'
import { needs } from '../../../../test/support/needs'

function run(script: string, onData: (text: string) => void = () => {}) {
  const seen = { text: '' }
  const end = async (pid: number) => {
    try {
      process.kill(-pid, 'SIGTERM')
    } catch {
      // The whole group has gone already.
    }
  }
  const terminal = runInTerminal(
    { file: 'sh', args: ['-c', script], cwd: tmpdir(), env: { PATH: process.env.PATH! }, end },
    {
      onData(text) {
        seen.text += text
        onData(text)
      },
    },
  )
  return { terminal, seen }
}

const burst = (bytes: number) => `head -c ${bytes} /dev/zero | tr '\\0' x`
const block = (ms: number) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms)

describe.runIf(needs(process.platform !== 'win32', 'a POSIX system'))('runInTerminal', () => {
  it('loses nothing of a 1 MB burst just before the exit', async () => {
    for (let round = 0; round < 5; round++) {
      const runs = Array.from({ length: 6 }, () => run(`${burst(1_000_000)}; printf BLOCKED`))
      for (const { terminal, seen } of runs) {
        expect(await terminal.exited).toEqual({ code: 0, signal: null })
        expect([seen.text.length, seen.text.slice(-7)]).toEqual([1_000_007, 'BLOCKED'])
      }
    }
  })

  it('keeps characters whole across reads', async () => {
    const { terminal, seen } = run(`yes '夜🌙é' | head -n 20000 | tr -d '\\n'`)
    await terminal.exited
    expect(seen.text).toBe('夜🌙é'.repeat(20_000))
  })

  it('keeps what a program prints as it is ended', async () => {
    const { terminal, seen } = run(`bye() { ${burst(200_000)}; exit 3; }; trap bye TERM; printf ready; read line`)
    await expect.poll(() => seen.text).toBe('ready')
    await terminal.end(1000)
    expect(seen.text.length).toBe(200_005)
    expect(await terminal.exited).toEqual({ code: 3, signal: null })
  })

  it('reports a death by signal', async () => {
    expect(await run('kill -KILL $$').terminal.exited).toEqual({ code: null, signal: 'SIGKILL' })
  })

  it('exits with all output while a grandchild holds the terminal and the reader is slow', async () => {
    const { terminal, seen } = run(`trap '' HUP; sleep 600 & ${burst(12_000)}; exit 2`, () => block(120))
    expect(await terminal.exited).toEqual({ code: 2, signal: null })
    expect(seen.text.length).toBe(12_000)
    terminal.write('ignored')
    terminal.resize(10, 10)
    await terminal.end(1000)
  })

  it('passes input and size to the program', async () => {
    const { terminal, seen } = run('read word; echo "got $word $(stty size)"')
    terminal.resize(77, 11)
    terminal.write('hello\r')
    await terminal.exited
    expect(seen.text).toContain('got hello 11 77')
  })

  it('leaves no descriptor open', async () => {
    await run('true').terminal.exited
    const before = readdirSync('/dev/fd').length
    for (let count = 0; count < 40; count++) await run('true').terminal.exited
    await expect.poll(() => readdirSync('/dev/fd').length).toBeLessThanOrEqual(before)
  })
})
