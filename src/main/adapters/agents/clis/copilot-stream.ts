import { readAgentFile } from '../agent-files'
import { agentError, providerError } from '../output/errors'
import { amount, fields, parseFields, text, total } from '../output/fields'
import type { Protocol } from '../output/stream-reader'
import { toolCall, toolResult } from '../output/tool-events'
import type { Turn } from '../output/turn'

/** The stream has no token counts: the CLI writes them to `usageFile` as it exits. */
export function copilotProtocol(turn: Turn, usageFile: string): Protocol {
  let aborted = false
  return {
    onEvent(event) {
      const data = fields(event.data)
      const subagent = text(event.agentId) || null
      const callId = text(data.toolCallId)
      const status = amount(data.statusCode)
      switch (event.type) {
        case 'assistant.message':
          return turn.say(text(data.content), subagent)
        case 'tool.execution_start':
          return turn.emit(toolCall(callId, text(data.toolName), data.arguments, subagent))
        case 'tool.execution_complete': {
          const ok = data.success === true && !fields(data.shellExecution).exitCode
          const output = text(fields(data.result).content) || text(fields(data.error).message)
          return turn.emit(toolResult(callId, ok, output, subagent))
        }
        case 'subagent.started':
          return turn.emit({
            type: 'subagent-started',
            id: subagent ?? callId,
            description: text(data.agentDescription),
          })
        case 'subagent.completed':
        case 'subagent.failed':
          return turn.emit({ type: 'subagent-ended', id: subagent ?? callId })
        case 'model.call_failure':
          return turn.emit({ type: 'retry', error: providerError(text(data.errorMessage), status) })
        case 'session.error':
          if (subagent) return
          if (data.errorType === 'authentication') return turn.fail(agentError('login', text(data.message)))
          return turn.fail(providerError(text(data.message), status))
        case 'abort':
          // The result that follows an interruption still says 0.
          aborted ||= subagent === null
          return
        case 'result':
          turn.conversationId = text(event.sessionId) || null
          if (event.exitCode === 0 && !aborted) turn.succeed()
      }
    },
    onOutput(line) {
      if (line.includes('No authentication information found')) turn.fail(agentError('login', line))
    },
    onExit() {
      const models = Object.values(fields(parseFields(readAgentFile(usageFile))?.modelMetrics))
      const usages = models.map((model) => fields(fields(model).usage))
      const tokens = total(...usages.flatMap((usage) => [usage.inputTokens, usage.outputTokens]))
      if (tokens !== null) turn.spendInConversation({ tokens, costUsd: null })
    },
  }
}
