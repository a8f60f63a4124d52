import { agentError, providerError } from '../output/errors'
import { amount, type Fields, fields, text, total } from '../output/fields'
import type { Protocol } from '../output/stream-reader'
import { toolCall, toolResult } from '../output/tool-events'
import type { Turn } from '../output/turn'

export function opencodeProtocol(turn: Turn): Protocol {
  /** A tool is printed only once it has ended. */
  function onTool(part: Fields): void {
    const state = fields(part.state)
    const call = toolCall(text(part.callID), text(part.tool), state.input)
    const completed = state.status === 'completed'
    turn.emit(call)
    if (call.tool === 'Delegate' && completed) {
      turn.emit({ type: 'subagent-started', id: call.id, description: call.summary })
      turn.emit({ type: 'subagent-ended', id: call.id })
    }
    turn.emit(toolResult(call.id, completed && !fields(state.metadata).exit, text(state.output) || text(state.error)))
  }

  function onStepFinish(part: Fields): void {
    const { input, output, reasoning, cache } = fields(part.tokens)
    // A model with no configured price costs 0, which means unknown.
    turn.addTokens(total(input, output, reasoning, fields(cache).read, fields(cache).write), amount(part.cost) || null)
    if (part.reason === 'stop') turn.succeed()
  }

  return {
    onEvent(event) {
      turn.conversationId ??= text(event.sessionID) || null
      const part = fields(event.part)
      switch (event.type) {
        case 'text':
          return turn.say(text(part.text))
        case 'tool_use':
          return onTool(part)
        case 'step_finish':
          return onStepFinish(part)
        case 'error': {
          const { name, data } = fields(event.error)
          const message = text(fields(data).message) || text(name)
          if (name === 'ProviderAuthError') return turn.fail(agentError('login', message))
          turn.fail(providerError(message, amount(fields(data).statusCode)))
        }
      }
    },
  }
}
