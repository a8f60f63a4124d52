import type { AgentError, Usage } from '@shared/model/agent'
import { agentError, providerError } from '../output/errors'
import { amount, type Fields, fields, items, text } from '../output/fields'
import type { Protocol } from '../output/stream-reader'
import { toolCall, toolResult } from '../output/tool-events'
import type { Turn } from '../output/turn'

const AUTH_REQUIRED = -32000
const MESSAGE_CHARS = 2 ** 20

/** ACP's kinds of tool, by the names that `toolCall` knows. */
const TOOL_NAMES = new Map(
  Object.entries({
    read: 'read',
    edit: 'edit',
    delete: 'edit',
    move: 'edit',
    search: 'grep',
    execute: 'shell',
    fetch: 'web_fetch',
    think: 'plan',
  }),
)
const EARLY_STOPS = new Map([
  ['max_tokens', 'The model reached its limit of tokens.'],
  ['max_turn_requests', 'The agent reached its limit of requests for one turn.'],
  ['refusal', 'The model refused to go on.'],
  ['cancelled', 'The turn was cancelled.'],
])

/** Reads the bridge's events. `loginAdvice` says how this agent is logged in. */
export function acpProtocol(turn: Turn, loginAdvice: string): Protocol {
  /** A call is described over several updates, and is shown once it has its input or begins. */
  const calls = new Map<string, { call: Fields; shown: boolean }>()
  let message = { id: '', text: '' }
  let usage: Usage = { tokens: null, costUsd: null }
  let over = false

  function endMessage(): void {
    turn.say(message.text)
    message = { id: '', text: '' }
  }

  function show(id: string): void {
    const entry = calls.get(id)
    if (!entry || entry.shown) return
    entry.shown = true
    const { kind, name, title, locations, rawInput } = entry.call
    const input = { description: title, path: items(locations)[0]?.path, ...fields(rawInput) }
    turn.emit(toolCall(id, TOOL_NAMES.get(text(kind)) ?? (text(name) || text(title).slice(0, 40) || 'a tool'), input))
  }

  function onChunk(update: Fields): void {
    const id = text(update.messageId)
    if (id !== message.id) endMessage()
    if (!message.text) for (const earlier of calls.keys()) show(earlier)
    message = { id, text: (message.text + text(fields(update.content).text)).slice(-MESSAGE_CHARS) }
  }

  function onTool(update: Fields): void {
    const id = text(update.toolCallId)
    const known = calls.get(id)
    // A late update of a call that has ended must not cut the final message off.
    if (known?.call.ended) return
    if (!known) endMessage()
    const changed = Object.entries(update).filter(([, value]) => value !== null)
    const call = { ...known?.call, ...Object.fromEntries(changed) }
    calls.set(id, { call, shown: known?.shown ?? false })
    const ended = call.status === 'completed' || call.status === 'failed'
    if (ended || call.status === 'in_progress' || (update.sessionUpdate === 'tool_call_update' && call.rawInput))
      show(id)
    if (!ended) return
    turn.emit(toolResult(id, call.status === 'completed', outputOf(call)))
    calls.set(id, { call: { ended }, shown: true })
  }

  function spend(change: Partial<Usage>): void {
    turn.spendInConversation((usage = { ...usage, ...change }))
  }

  function onUpdate(update: Fields): void {
    const kind = update.sessionUpdate
    if (kind === 'agent_message_chunk') onChunk(update)
    else if (kind === 'tool_call' || kind === 'tool_call_update') onTool(update)
    else if (kind === 'usage_update' && fields(update.cost).currency === 'USD')
      spend({ costUsd: amount(fields(update.cost).amount) })
  }

  function refusalOf({ code, message, logins }: Fields): AgentError {
    // Some agents pass the provider's HTTP status on as the code, and some use the login's code for any error.
    const error = providerError(text(message), typeof code === 'number' && code >= 400 && code < 600 ? code : null)
    if (error.kind !== 'login' && !(error.kind === 'crash' && code === AUTH_REQUIRED)) return error
    const ways = Array.isArray(logins) && logins.length > 0 ? ` It offers: ${logins.map(text).join('; ')}.` : ''
    return agentError('login', `${error.message.replace(/\.$/, '')}. ${loginAdvice}${ways}`)
  }

  function onEnd(event: Fields): void {
    over = true
    for (const id of calls.keys()) show(id)
    endMessage()
    if (event.type === 'refusal') return turn.fail(refusalOf(event))
    if (event.type === 'failure') return turn.fail(agentError('crash', text(event.message)))
    if (amount(event.tokens) !== null) spend({ tokens: amount(event.tokens) })
    const reason = text(event.stopReason)
    if (reason === 'end_turn') turn.succeed()
    else turn.fail(agentError('crash', EARLY_STOPS.get(reason) ?? `The agent ended its turn early (${reason}).`))
  }

  return {
    onEvent(event) {
      if (event.type === 'output') turn.emit({ type: 'output', text: `${text(event.text)}\n` })
      else if (over) return
      else if (event.type === 'update') onUpdate(fields(event.update))
      else if (event.type === 'result' || event.type === 'refusal' || event.type === 'failure') onEnd(event)
    },
    onExit: endMessage,
  }
}

function outputOf({ content, rawOutput }: Fields): string {
  const parts = items(content).map((part) =>
    part.type === 'diff' ? `Changed ${text(part.path)}` : text(fields(part.content).text),
  )
  return parts.join('\n') || text(rawOutput) || (rawOutput ? JSON.stringify(rawOutput) : '')
}
