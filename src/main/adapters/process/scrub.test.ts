import fc from 'fast-check'
import { expect, it, onTestFinished, vi } from 'vitest'
import { scrub } from './scrub'

it.each([
  ['I need `SMTP_HOST` in `src/mail/send.ts`.', 'I need `SMTP_HOST` in `src/mail/send.ts`.'],
  ['Which API key should I use?', 'Which API key should I use?'],
  ['This fails:\n```ts\nconst a = 1\n```\nWhy?', 'This fails: [code] Why?'],
  ['Cut off:\n```\nconst a = 1', 'Cut off: [code]'],
  ['Keep `send(mail)`?', 'Keep [code]?'],
  ['See\nif (a) {\n    b()\n}\nabove', 'See [code] above'],
  ['postgres://me:hunter2@db/app is down', 'postgres://db/app is down'],
  ['https://example.com/hook/abc?sig=1 refuses', 'https://example.com/… refuses'],
  ['DB_PASSWORD="two words" is wrong', 'DB_PASSWORD=[hidden] is wrong'],
  [`sk-${'ab-'.repeat(8)}x expired`, '[hidden] expired'],
])('%j leaves as %j', (text, expected) => {
  expect(scrub(text)).toBe(expected)
})

it("hides the values of the engine's own secret variables", () => {
  vi.stubEnv('MAIL_PASSWORD', 'correct horse')
  onTestFinished(() => void vi.unstubAllEnvs())
  expect(scrub('correct horse was refused')).toBe('[hidden] was refused')
})

it('gives one short line without the key, whatever surrounds it', () => {
  const key = 'a1B2'.repeat(8)
  const words = fc.string({ maxLength: 900, size: 'max' })
  const property = fc.property(words, words, (before, after) => {
    const line = scrub(`${before}\n${key} ${after}`)
    return line.length <= 501 && !line.includes('\n') && !line.includes('a1B2a1B2')
  })
  fc.assert(property, { seed: 1 })
})
