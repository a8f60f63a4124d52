import { tmpdir } from 'node:os'
import { expect, it } from 'vitest'
import { cleanEnvironment } from '../process/environment'
import { hostExec } from '../process/exec'
import { runChecks } from './run-checks'

const options = { exec: hostExec({ cwd: tmpdir(), env: cleanEnvironment(process.env) }), timeoutMs: 120_000 }

it('runs every command in order through the shell, with CI set and colours removed', async () => {
  const events: string[] = []
  const results = await runChecks(['printf "\\033[31mred\\033[0m" >&2; exit 3', 'printf $CI'], {
    ...options,
    onStart: (_, index) => events.push(`start ${index}`),
    onResult: ({ status }) => events.push(status),
  })
  expect(results.map(({ output }) => output)).toEqual(['red', 'true'])
  expect(events).toEqual(['start 0', 'failed', 'start 1', 'passed'])
})

it('keeps the last 64 KB, cut between characters', async () => {
  const [result] = await runChecks([`node -e "console.log('€'.repeat(2e6) + 'end!')"`], options)
  expect(result?.output).toBe(`${'€'.repeat(21_843)}end!\n`)
})

it('ends a check that outlasts the timeout', async () => {
  expect(await runChecks(['sleep 600'], { ...options, timeoutMs: 50 })).toMatchObject([{ status: 'timed-out' }])
})

it('gives no result for a check that was stopped, and starts no other', async () => {
  const stop = new AbortController()
  const onStart = (_: string, index: number) => index === 1 && setImmediate(() => stop.abort())
  const results = await runChecks(['true', 'sleep 600', 'true'], { ...options, signal: stop.signal, onStart })
  expect(results).toMatchObject([{ status: 'passed' }])
})
