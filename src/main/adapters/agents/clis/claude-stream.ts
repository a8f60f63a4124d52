import type { AgentError } from '@shared/model/agent'
import { agentError } from '../output/errors'
import { amount, type Fields, fields, items, text, total } from '../output/fields'
import { messageTokens, readMessageBlocks } from '../output/message-blocks'
import type { Protocol } from '../output/stream-reader'
import type { Turn } from '../output/turn'
import { claudeError, type ClaudeFailure } from './claude-errors'

const ROOT_REFUSAL = 'cannot be used with root/sudo privileges'
const CLAUDE_ROOT_ADVICE =
  'Claude Code refuses to work unattended as root outside a sandbox. Run Nightloop as an ordinary user, or choose a sandbox.'
/** Replies of parallel subagents interleave, so this many recent ones are remembered. */
const REMEMBERED_REPLIES = 500

/** `hasToken`: the user passes a subscription's token, which an API key outranks. */
export function claudeProtocol(turn: Turn, hasToken: boolean): Protocol {
  const countedReplies = new Set<string>()
  const subagents = new Set<string>()
  let backgroundTasks = 0
  let retried = false
  let limit: ClaudeFailure['limit'] = null
  let usesToken = hasToken
  let apiError = ''

  function onSystem(event: Fields): void {
    const id = text(event.tool_use_id) || text(event.task_id)
    switch (event.subtype) {
      case 'init':
        turn.conversationId = text(event.session_id) || null
        usesToken = hasToken && (text(event.apiKeySource) || 'none') === 'none'
        break
      case 'api_retry': {
        retried = true
        const status = amount(event.error_status)
        const message = `${status === null ? 'Connection failed' : `HTTP ${status}`}: ${text(event.error)}`
        const failure = { type: text(event.error), cause: '', status, message, limit, retried, usesToken }
        turn.emit({ type: 'retry', error: claudeError(failure) })
        break
      }
      case 'background_tasks_changed':
        // A shell left running, such as a dev server, is not work that the agent will come back to.
        backgroundTasks = items(event.tasks).filter((task) => task.task_type !== 'local_bash').length
        break
      case 'task_started':
        if (!text(event.task_type).includes('agent') || subagents.has(id)) break
        subagents.add(id)
        turn.emit({ type: 'subagent-started', id, description: text(event.description) })
        break
      case 'task_notification':
        if (subagents.delete(id)) turn.emit({ type: 'subagent-ended', id })
    }
  }

  /** The count is provisional until the result, but it is all there is when the process is ended early. */
  function countReply(event: Fields): void {
    const id = text(fields(event.message).id)
    if (countedReplies.has(id)) return
    countedReplies.add(id)
    if (countedReplies.size > REMEMBERED_REPLIES) countedReplies.delete(countedReplies.values().next().value ?? '')
    turn.addTokens(messageTokens(event))
  }

  function onRateLimit(info: Fields): void {
    const resetOf = (window: Fields): number | null => (amount(window.resetsAt) ?? 0) * 1000 || null
    const resetsAt = resetOf(info)
    const hasWindow = resetsAt !== null || text(info.rateLimitType) !== ''
    limit = info.status === 'rejected' && !info.isUsingOverage ? { resetsAt, hasWindow } : null
    const [fullest] = [info, ...Object.values(fields(info.unifiedWindows)).map(fields)]
      .map((window) => ({ used: amount(window.utilization) ?? -1, resetsAt: resetOf(window) }))
      .sort((a, b) => b.used - a.used)
    if (fullest && fullest.used >= 0) turn.emit({ type: 'quota', ...fullest })
  }

  function errorOf(result: Fields): AgentError {
    const details = Array.isArray(result.errors) ? result.errors.map(text).join('\n') : ''
    if (result.subtype === 'error_max_budget_usd') return agentError('budget', details)
    if (result.subtype !== 'success') return agentError('crash', details || text(result.subtype))
    const message = text(result.result)
    const status = amount(result.api_error_status)
    return claudeError({ type: apiError, cause: text(result.api_error), status, message, limit, retried, usesToken })
  }

  function onResult(result: Fields): void {
    const models = Object.values(fields(result.modelUsage)).map(fields)
    const tokens = models.map((m) =>
      total(m.inputTokens, m.outputTokens, m.cacheReadInputTokens, m.cacheCreationInputTokens),
    )
    const costUsd = amount(result.total_cost_usd)
    if (costUsd !== null) {
      turn.spendInConversation({ tokens: total(...tokens) ?? messageTokens({ message: result }), costUsd })
    }
    if (result.is_error) return turn.fail(errorOf(result))
    turn.message = text(result.result) || turn.message
    turn.succeed(backgroundTasks > 0)
  }

  return {
    onEvent(event) {
      switch (event.type) {
        case 'system':
          return onSystem(event)
        case 'rate_limit_event':
          return onRateLimit(fields(event.rate_limit_info))
        case 'result':
          return onResult(event)
        case 'assistant':
          // An API error comes dressed as a reply; the result repeats its text.
          apiError = text(event.error)
          if (apiError) return
          retried = false
          readMessageBlocks(event, turn)
          return countReply(event)
        case 'user':
          readMessageBlocks(event, turn)
      }
    },
    onOutput(line) {
      if (line.includes(ROOT_REFUSAL)) turn.fail(agentError('crash', CLAUDE_ROOT_ADVICE))
    },
  }
}
