import { AgentEvent, AgentId } from '@shared/model/agent'
import fc from 'fast-check'
import { expect, it } from 'vitest'
import { agentRequest, jsonLines, readOutput } from '../../../../../test/support/agent-output'
import { codexResetTime } from '../clis/codex-stream'
import { MAX_LINE_CHARS } from './stream-reader'

const init = { type: 'system', subtype: 'init', session_id: 'one' }
const result = (fields = {}) => ({ type: 'result', subtype: 'success', is_error: false, result: 'Done.', ...fields })
const reply = (id: string, block: object) => ({
  type: 'assistant',
  message: { id, content: [block], usage: { input_tokens: 10, output_tokens: 1 } },
})

it('survives events of any shape, for every agent', () => {
  const type = fc.constantFrom(
    ...'system assistant user result error text tool_use tool_call message item.completed turn.completed'.split(' '),
    ...'step_finish rate_limit_event tool.execution_start session.error'.split(' '),
  )
  const key = fc.constantFrom(...'message content item part data error usage stats state subtype tool_call'.split(' '))
  const event = fc.tuple(type, fc.object({ key, maxDepth: 3 })).map(([type, rest]) => ({ ...rest, type }))
  fc.assert(
    fc.property(fc.constantFrom(...AgentId.options), fc.array(event), fc.string(), (id, events, noise) => {
      const read = readOutput(id, [...jsonLines(...events), noise])
      expect(AgentEvent.array().safeParse(read.events).success).toBe(true)
    }),
    { seed: 1, numRuns: 300 },
  )
})

it('drops a line too long to hold, and reads on', () => {
  const flood = Array<string>(MAX_LINE_CHARS / 2 ** 16 + 1).fill('x'.repeat(2 ** 16))
  const { events, report } = readOutput('claude', [...flood, '\r\n', ...jsonLines(result())])
  expect(events[0]).toEqual({ type: 'output', text: '[A line too long to read was left out.]\n' })
  expect(report).toMatchObject({ clean: true, finalMessage: 'Done.' })
})

it('reads an event wrapped in colour codes', () => {
  expect(readOutput('claude', [`\x1b[0m${JSON.stringify(result())}\x1b[?25h`]).report.clean).toBe(true)
})

it("takes no error from the model's or a tool's words", () => {
  const words = 'API Error: 429 usage limit reached; cannot be used with root/sudo privileges'
  const toolOutput = { type: 'user', message: { content: [{ type: 'tool_result', content: words, is_error: true }] } }
  const lines = jsonLines(toolOutput, reply('a', { type: 'text', text: words }), result({ result: words }))
  expect(readOutput('claude', lines).report.error).toBeNull()
})

it('is not finished while a subagent works in the background', () => {
  const tasks = (...types: string[]) => ({
    type: 'system',
    subtype: 'background_tasks_changed',
    tasks: types.map((task_type) => ({ task_type })),
  })
  const finishes = (...events: object[]) =>
    readOutput('claude', jsonLines(...events)).events.some(({ type }) => type === 'finished')
  expect(finishes(tasks('local_agent'), result())).toBe(false)
  expect(finishes(tasks('local_agent'), result(), tasks(), result())).toBe(true)
  expect(finishes(tasks('local_bash'), result())).toBe(true)
})

it('stays clean when the process has to be ended after its result', () => {
  const exit = { code: null, signal: 'SIGTERM' }
  expect(readOutput('claude', jsonLines(result()), { exit }).report).toMatchObject({ clean: true, error: null })
})

it('counts each reply once, and knows no cost, when Claude is ended early', () => {
  const block = { type: 'text', text: 'Working.' }
  const { report } = readOutput('claude', jsonLines(reply('a', block), reply('a', block), reply('b', block)))
  expect(report.usage).toEqual({ tokens: 22, costUsd: null })
})

it('does not count a resumed conversation twice', () => {
  const resume = { id: 'one', usage: { tokens: 100, costUsd: 1 } }
  const resumed = (...events: object[]) =>
    readOutput('claude', jsonLines(init, ...events), { request: agentRequest({ resume }) }).report
  expect(resumed(result({ total_cost_usd: 1.5, modelUsage: { m: { inputTokens: 130 } } }))).toMatchObject({
    usage: { tokens: 30, costUsd: 0.5 },
    conversation: { id: 'one', usage: { tokens: 130, costUsd: 1.5 } },
  })
  expect(resumed().conversation).toEqual(resume)
})

it("does not take the sandbox's refusal of a host for a lost login", () => {
  const refusal = {
    type: 'error',
    error: { data: { message: 'Proxy refused to open a tunnel: 403', statusCode: 403 } },
  }
  expect(readOutput('opencode', jsonLines(refusal)).report.error?.kind).toBe('network')
})

it("reads Codex's reset time as local time", () => {
  const now = new Date(2030, 0, 10, 11, 38)
  expect(codexResetTime('or try again at 1:38 PM.', now)).toBe(+new Date(2030, 0, 10, 13, 39))
  expect(codexResetTime('or try again at Jan 12th, 2030 12:05 AM.', now)).toBe(+new Date(2030, 0, 12, 0, 6))
  expect(codexResetTime('or try again at 9:00 AM.', now)).toBeNull()
  expect(codexResetTime('or try again later.', now)).toBeNull()
})
