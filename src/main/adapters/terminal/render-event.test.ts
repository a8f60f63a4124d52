import { stripVTControlCharacters as plain } from 'node:util'
import fc from 'fast-check'
import { expect, it } from 'vitest'
import type { AgentEvent } from '@shared/model/agent'
import { renderEvent, renderNote } from './render-event'

const at = new Date(2026, 0, 1, 3, 18, 2)
const GREEN = '\x1b[32m'

const eventsWith = (text: string): AgentEvent[] => [
  { type: 'tool-call', id: '1', tool: 'Run', summary: text, input: '', activity: '', subagent: null },
  { type: 'tool-result', id: '1', ok: false, output: text, subagent: null },
  { type: 'text', text, subagent: 'a' },
  { type: 'error', error: { kind: 'crash', message: text, resetsAt: null } },
  { type: 'output', text },
]

it('lines up times, labels and text', () => {
  expect(eventsWith('one\ntwo\n').map((event) => plain(renderEvent(event, at)))).toEqual([
    '03:18:02 Run   one two\r\n',
    '         ✗     one\r\n               two\r\n',
    '03:18:02 │ one\r\n         two\r\n',
    '03:18:02 Error one\r\n         two\r\n',
    'one\r\ntwo\r\n',
  ])
  expect(plain(renderNote('Check', 'npm test ✓', 'good', at))).toBe('03:18:02 Check npm test ✓\r\n')
})

it('lets no escape of an agent through, so that green is only ever our own', () => {
  const piece = fc.constantFrom(GREEN, '\x1b', '[', '32m', '\x9b', '\x1b]52;c;eA==\x07', '\x1b[2J', '\r', '\b', 'ok')
  const property = fc.property(fc.array(piece), (pieces) => {
    for (const event of eventsWith(pieces.join(''))) {
      const ours = ['0', '31', '34', '90'].map((code) => `\x1b[${code}m`)
      const rest = [...ours, '\r\n'].reduce((text, code) => text.replaceAll(code, ''), renderEvent(event, at))
      expect(rest).not.toMatch(/\p{Cc}/u)
    }
  })
  fc.assert(property, { seed: 1 })
  expect(renderNote('Check', 'passed', 'good', at)).toContain(GREEN)
})
