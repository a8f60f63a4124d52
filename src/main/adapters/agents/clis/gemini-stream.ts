import { agentError, providerError } from '../output/errors'
import { amount, type Fields, fields, text } from '../output/fields'
import { FINAL_MESSAGE_CHARS } from '../output/plain-reader'
import type { Protocol } from '../output/stream-reader'
import { toolCall, toolResult } from '../output/tool-events'
import type { Turn } from '../output/turn'

const RETRY_NOTICE = /^Attempt \d+ failed(?: with status (\d{3}))?\. Retrying/
const NO_LOGIN_EXIT_CODE = 41

export function geminiProtocol(turn: Turn): Protocol {
  const delegations = new Map<string, string>()
  let deltas = ''
  /** The result names no HTTP status; only the report on standard error before it does. */
  let status: number | null = null

  function endMessage(): void {
    turn.say(deltas)
    deltas = ''
  }

  function onToolResult(event: Fields): void {
    const id = text(event.tool_id)
    const error = fields(event.error)
    turn.emit(toolResult(id, event.status === 'success', text(event.output) || text(error.message)))
    const description = delegations.get(id)
    // A call that the budget hook denied started nothing, and that shows only in its result.
    if (description === undefined || event.status !== 'success') return
    delegations.delete(id)
    turn.emit({ type: 'subagent-started', id, description })
    turn.emit({ type: 'subagent-ended', id })
  }

  return {
    onEvent(event) {
      if (event.type === 'message' && event.role === 'assistant') {
        status = null
        deltas += text(event.content)
        if (deltas.length > 2 * FINAL_MESSAGE_CHARS) deltas = deltas.slice(-FINAL_MESSAGE_CHARS)
        return
      }
      endMessage()
      switch (event.type) {
        case 'init':
          turn.conversationId = text(event.session_id) || null
          return
        case 'tool_use': {
          const call = toolCall(text(event.tool_id), text(event.tool_name), event.parameters)
          if (call.tool === 'Delegate') delegations.set(call.id, call.summary)
          status = null
          return turn.emit(call)
        }
        case 'tool_result':
          return onToolResult(event)
        case 'result':
          turn.addTokens(amount(fields(event.stats).total_tokens))
          if (event.status === 'success') return turn.succeed()
          turn.fail(providerError(text(fields(event.error).message), status))
      }
    },
    onOutput(line) {
      const retry = RETRY_NOTICE.exec(line)
      status = Number(retry?.[1] ?? /^\s*status: (\d{3})\b/.exec(line)?.[1]) || status
      if (retry) turn.emit({ type: 'retry', error: providerError(line, status) })
    },
    onExit(exit) {
      endMessage()
      if (exit.code === NO_LOGIN_EXIT_CODE) turn.fail(agentError('login', 'Gemini CLI is not logged in.'))
    },
  }
}
