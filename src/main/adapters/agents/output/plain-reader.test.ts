import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { cutAt, readOutput } from '../../../../../test/support/agent-output'
import { readClaim } from '../claims'

const TAG = '<promise>COMPLETE</promise>'
const prompt = `PROJECT_ROOT=/repo\n\nDo one task. If stuck, print\n<promise>BLOCKED:reason</promise>\nWhen all are done, print\n${TAG}\n`
const crlf = (text: string) => text.replaceAll('\n', '\r\n')
const claimOf = (...pieces: string[]) => readClaim(readOutput('custom', pieces, { prompt }).report, null)

describe('an echo of the prompt', () => {
  const echoes = {
    plain: prompt,
    twice: prompt + prompt,
    coloured: prompt.replace(/.+/g, '\x1b[2m$&\x1b[0m'),
    prefixed: prompt.replace(/^(?=.)/gm, 'Read. '),
    wrapped: prompt.replace('one task. ', 'one task.\n'),
    interleaved: prompt.replace('When', 'warning: slow\nWhen'),
    'cut short': prompt.slice(0, prompt.indexOf('When')),
  }

  it.each(Object.entries(echoes))('is no claim and hides none: %s', (_name, echo) => {
    expect(claimOf(crlf(echo)).kind).toBeNull()
    expect(claimOf(crlf(`${echo}${TAG}\n`)).kind).toBe('complete')
    expect(claimOf(crlf(`${TAG}\n${echo}`)).kind).toBe('complete')
  })

  it('leaves what the agent prints on its last line', () => {
    expect(claimOf(`${prompt.trimEnd()}<promise>DECIDE:A?</promise>`).text).toBe('A?')
  })

  it('is recognised when only its end lies in the last megabyte', () => {
    expect(claimOf(crlf(prompt), `${'x'.repeat(2 ** 20 - 100)}\n`).kind).toBeNull()
  })
})

it('finds a coloured tag split at any place', () => {
  const output = crlf(`${prompt}Done. \x1b[1;32m<promise>\x1b[0mCOMPLETE</promise>\x1b[0m\n`)
  for (let cut = 0; cut <= output.length; cut++) expect(claimOf(...cutAt(output, [cut])).kind).toBe('complete')
})

it('gives the same output and report however it is cut', () => {
  const part = fc.constantFrom(prompt, TAG, '\r', '\n', '\x1b[31m', 'é😀', 'word ', 'x'.repeat(70_000))
  fc.assert(
    fc.property(fc.array(part, { maxLength: 12 }), fc.array(fc.nat(150_000)), (parts, cuts) => {
      const [whole, cut] = [[], cuts].map((places) => {
        const { events, report } = readOutput('custom', cutAt(parts.join(''), places), { prompt })
        return { report, shown: events.map((event) => (event.type === 'output' ? event.text : '')).join('') }
      })
      expect(cut).toEqual(whole)
    }),
    { seed: 1, numRuns: 60 },
  )
})

it('takes only the last megabyte as the final message', () => {
  const flood = Array<string>(100).fill('a line of output\r\n'.repeat(3000))
  const { report } = readOutput('custom', [`${TAG}\n`, ...flood, 'spinner\r<promise>TASK-1:DONE</promise>'], { prompt })
  expect(report.finalMessage.length).toBeLessThanOrEqual(2 ** 20)
  expect(report.finalMessage).toMatch(/spinner\n<promise>TASK-1:DONE<\/promise>$/)
  expect(readClaim(report, null).kind).toBeNull()
})

it('reads a failure from the exit, never from words', () => {
  const words = ['401 Unauthorized: usage limit reached\r\n']
  expect(readOutput('custom', words).report).toMatchObject({ clean: true, error: null })
  expect(readOutput('custom', words, { exit: { code: 3, signal: null } }).report.error).toMatchObject({
    kind: 'crash',
    message: 'The agent exited with code 3: 401 Unauthorized: usage limit reached',
  })
  expect(readOutput('custom', [], { exit: { code: null, signal: 'SIGKILL' } }).report.clean).toBe(false)
})
