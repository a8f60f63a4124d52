import { MINUTE_MS } from '@shared/format'
import type { AgentError } from '@shared/model/agent'
import { providerError } from '../output/errors'
import { type Fields, fields, items, text, total } from '../output/fields'
import type { Protocol } from '../output/stream-reader'
import { toolCall, toolResult } from '../output/tool-events'
import type { Turn } from '../output/turn'

const SHELL_WRAPPER = /^\S*sh -l?c (['"]?)(.*)\1$/s
const RESET_TIME = /try again at (?:(\w{3} \d{1,2})\w\w, (\d{4}) )?(\d{1,2}):(\d\d) ([AP])M/

/** Codex gives local clock time, to the minute, with a date only when it is not today. */
export function codexResetTime(message: string, now: Date): number | null {
  const match = RESET_TIME.exec(message)
  if (!match) return null
  const [, day, year, hour, minute, half] = match
  const reset = new Date(day ? `${day} ${year}` : now)
  reset.setHours((Number(hour) % 12) + (half === 'P' ? 12 : 0), Number(minute), 0, 0)
  const resetsAt = reset.getTime() + MINUTE_MS
  // A time in the past means that the sandbox keeps another time zone.
  return resetsAt > now.getTime() ? resetsAt : null
}

function errorOf(message: string): AgentError {
  const status = /\bstatus:? (\d{3})\b/.exec(message)?.[1]
  const error = providerError(message, status ? Number(status) : null)
  return error.kind === 'usage-limit' ? { ...error, resetsAt: codexResetTime(message, new Date()) } : error
}

function toolOf(item: Fields): [name: string, input: unknown] | null {
  switch (item.type) {
    case 'command_execution':
      return ['shell', { command: text(item.command).replace(SHELL_WRAPPER, '$2') }]
    case 'file_change':
      return ['edit', { path: items(item.changes)[0]?.path, changes: item.changes }]
    case 'mcp_tool_call':
      return [text(item.tool), item.arguments]
    case 'collab_tool_call':
      return [text(item.tool), { prompt: item.prompt }]
    case 'web_search':
      return ['web_search', { query: item.query }]
    default:
      return null
  }
}

export function codexProtocol(turn: Turn): Protocol {
  const runningTools = new Set<string>()
  const subagents = new Set<string>()

  function trackSubagents(item: Fields): void {
    if (item.tool === 'spawn_agent' && item.status === 'completed') {
      const id = (Array.isArray(item.receiver_thread_ids) && text(item.receiver_thread_ids[0])) || text(item.id)
      subagents.add(id)
      turn.emit({ type: 'subagent-started', id, description: toolCall(id, 'agent', item).summary })
    }
    for (const [id, state] of Object.entries(fields(item.agents_states))) {
      const ended = !['pending_init', 'running'].includes(text(fields(state).status))
      if (ended && subagents.delete(id)) turn.emit({ type: 'subagent-ended', id })
    }
  }

  function onItem(item: Fields, completed: boolean): void {
    if (item.type === 'agent_message' && completed) turn.say(text(item.text))
    const tool = toolOf(item)
    if (!tool) return
    const id = text(item.id)
    if (!runningTools.delete(id)) turn.emit(toolCall(id, ...tool))
    if (!completed) return void runningTools.add(id)
    turn.emit(toolResult(id, item.status !== 'failed' && !item.exit_code, text(item.aggregated_output)))
    trackSubagents(item)
  }

  return {
    onEvent(event) {
      switch (event.type) {
        case 'thread.started':
          turn.conversationId = text(event.thread_id) || null
          return
        case 'item.started':
        case 'item.completed':
          return onItem(fields(event.item), event.type === 'item.completed')
        case 'error':
          if (text(event.message).startsWith('Reconnecting')) {
            turn.emit({ type: 'retry', error: errorOf(text(event.message)) })
          }
          return
        case 'turn.failed':
          return turn.fail(errorOf(text(fields(event.error).message)))
        case 'turn.completed': {
          const usage = fields(event.usage)
          turn.spendInConversation({ tokens: total(usage.input_tokens, usage.output_tokens), costUsd: null })
          turn.succeed()
        }
      }
    },
  }
}
