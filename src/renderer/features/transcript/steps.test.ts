import { expect, test } from 'vitest'
import type { AgentEvent } from '@shared/model/agent'
import { holds, stepsOf } from './steps'

const call = (id: string, subagent: string | null = null): AgentEvent => ({
  type: 'tool-call',
  ...{ id, subagent, tool: 'Run', summary: id, input: '', activity: '' },
})
const result = (id: string, subagent: string | null = null): AgentEvent => ({
  type: 'tool-result',
  id,
  subagent,
  ok: true,
  output: '',
})

test('results join their calls, a subagent gathers its own, and what began on an earlier page is still shown', () => {
  const events: AgentEvent[] = [
    result('earlier'),
    call('a'),
    { type: 'subagent-started', id: 's', description: 'Find callers' },
    call('b', 's'),
    result('a'),
    result('b', 's'),
    { type: 'text', text: 'Still looking', subagent: 'older' },
  ]
  const steps = stepsOf(events.map((event, cursor) => ({ cursor, event, at: 0, omittedChars: 0 })))
  expect(steps.map(({ kind }) => kind)).toEqual(['tool', 'tool', 'subagent', 'subagent'])
  expect(events.map((_, cursor) => steps.findIndex((step) => holds(step, cursor)))).toEqual([0, 1, 2, 2, 1, 2, 3])
})
