import { UNKNOWN_USAGE } from '@shared/model/agent'
import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { readClaim } from './claims'

const TAG = '<promise>COMPLETE</promise>'
const FENCE = '```'

const claim = (finalMessage: string, { clean = true, phrase = null as string | null } = {}) =>
  readClaim({ finalMessage, clean, error: null, usage: UNKNOWN_USAGE, conversation: null }, phrase)

describe('COMPLETE', () => {
  it.each([
    TAG,
    `Done.\r\n${TAG}\r\nGood night.`,
    `All tasks pass. ${TAG}`,
    `All done! 🎉 ${TAG}`,
    `**Finished.** ${TAG}.`,
    `完了しました。${TAG}`,
    `  **${TAG}**`,
    `\`${TAG}\``,
    `${FENCE}${TAG}${FENCE}`,
    `\x1b[32m<promise>\x1b[1mCOMPLETE</promise>\x1b[0m`,
    '<promise>\nCOMPLETE\n</promise>',
    `${FENCE}sh\nnpm test\n${FENCE}\n${TAG}`,
    `<promise>TASK-3:DONE</promise>\n${TAG}`,
    `I write <promise> when done.\n${TAG}`,
  ])('counts in %j', (message) => expect(claim(message).kind).toBe('complete'))

  it.each([
    'COMPLETE',
    `I will not say ${TAG}`,
    `I cannot output ${TAG}.`,
    `When done I print: ${TAG}`,
    `A tag, e.g. ${TAG}`,
    `${TAG} would be a lie`,
    `1. ${TAG}`,
    `> ${TAG}`,
    `${FENCE}\n${TAG}\n${FENCE}`,
    `~~~text\n${FENCE}\n${TAG}\n~~~`,
    `\`${FENCE}\n${FENCE}\n${TAG}\n\`${FENCE}`,
    `- ${FENCE}\n  ${TAG}\n  ${FENCE}`,
    `${FENCE}\n${TAG}`,
    '<promise>complete</promise>',
    '<promise>NOT COMPLETE</promise>',
    '<promise>TASK-3:DONE</promise>',
  ])('does not count in %j', (message) => expect(claim(message).kind).toBeNull())

  it('needs a clean finish', () => expect(claim(TAG, { clean: false }).kind).toBeNull())

  it("takes the user's phrase in the tag, and only there", () => {
    const phrase = 'ALL (TESTS) PASS'
    expect(claim('<promise>ALL  (TESTS)\nPASS</promise>', { phrase }).kind).toBe('complete')
    expect(claim(TAG, { phrase }).kind).toBe('complete')
    expect(claim(phrase, { phrase }).kind).toBeNull()
    expect(claim(`<promise>${phrase}</promise>`).kind).toBeNull()
  })
})

describe('BLOCKED and DECIDE', () => {
  it('outrank COMPLETE, and count after a crash and in the middle of a sentence', () => {
    const message = `${TAG}\nSo I am <promise>BLOCKED: no key </promise>.\n${TAG}`
    expect(claim(message, { clean: false })).toMatchObject({ kind: 'blocked', text: 'no key' })
    expect(claim(`<promise>DECIDE:A or B?</promise>\n${TAG}`)).toMatchObject({ kind: 'decide', text: 'A or B?' })
  })

  it('keep a reason that spans lines, code included', () => {
    const reason = `It fails:\n${FENCE}\nEACCES\n${FENCE}\nPlease look.`
    expect(claim(`<promise>BLOCKED:${reason}</promise>`).text).toBe(reason)
  })

  it('count without a reason', () => {
    expect(claim('<promise>BLOCKED</promise>')).toMatchObject({ kind: 'blocked', text: 'The agent gave no reason.' })
  })

  it('must end their line', () => expect(claim('Use <promise>BLOCKED:why</promise> if stuck').kind).toBeNull())
})

describe('RALPH_STATUS', () => {
  const block = (...lines: string[]) => ['---RALPH_STATUS---', ...lines, '---END_RALPH_STATUS---'].join('\n')
  const done = block('STATUS: COMPLETE', 'TESTS_STATUS: PASSING', 'EXIT_SIGNAL: true')

  it('gives the exit signal and the other signs of completion, and is no claim by itself', () => {
    expect(claim(done)).toEqual({ kind: null, text: '', ralphStatus: { exitSignal: true, indicators: 1 } })
    expect(claim('RALPH_STATUS:\n  EXIT_SIGNAL: true\n  RECOMMENDATION: All tasks complete').ralphStatus).toEqual({
      exitSignal: true,
      indicators: 1,
    })
    const working = block('STATUS: IN_PROGRESS', 'TESTS_STATUS: PASSING', 'RECOMMENDATION: Not all tasks are done')
    expect(claim(`${done}\n${working}`).ralphStatus).toEqual({ exitSignal: false, indicators: 0 })
  })

  it('gives no signal after a crash', () => expect(claim(done, { clean: false }).ralphStatus?.exitSignal).toBe(false))

  it('counts in a fence only when that ends the message', () => {
    expect(claim(`${FENCE}\n${done}\n${FENCE}\n`).ralphStatus?.exitSignal).toBe(true)
    expect(claim(`${FENCE}\n${done}\n${FENCE}\nThat is what I will print later.`).ralphStatus).toBeNull()
  })

  it('turns STATUS: BLOCKED into a block', () => {
    const blocked = block('STATUS: BLOCKED', 'RECOMMENDATION: Set DB_URL')
    expect(claim(`${blocked}\n${TAG}`)).toMatchObject({ kind: 'blocked', text: 'Set DB_URL' })
  })
})

it('lets nothing in a fence change a claim', () => {
  const line = fc.constantFrom(TAG, '<promise>BLOCKED:x</promise>', '<promise>', '</promise>', FENCE, '~~~', 'Done.')
  fc.assert(
    fc.property(fc.array(line), fc.boolean(), (lines, tagged) => {
      const message = ['````', ...lines, '````', tagged ? TAG : ''].join('\n')
      expect(claim(message).kind).toBe(tagged ? 'complete' : null)
    }),
    { seed: 1 },
  )
})

it.each(['<promise>', '</promise>', `${FENCE}\n`, ' ', '.', '`', '\r', '\n', '- ', 'A', '<promise>x</promise>'])(
  'gets through a megabyte of %j',
  (filler) => {
    const message = `RALPH_STATUS:\n${filler.repeat(2 ** 21 / filler.length).slice(0, 2 ** 20)}x <promise>DECIDE:q</promise>`
    expect(claim(`<promise>DECIDE:q</promise>\n${message}`)).toMatchObject({ kind: 'decide', text: 'q' })
  },
)
