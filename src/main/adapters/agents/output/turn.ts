import { addUsage, type AgentError, type AgentEvent, UNKNOWN_USAGE, type Usage } from '@shared/model/agent'
import type { Exit } from '../../process/command'
import type { AgentReport } from '../agent'
import { crashError } from './errors'

/** What one agent process has said so far. Each CLI's protocol fills it in. */
export class Turn {
  /** The top-level agent's latest words, unless a tool call has followed them. */
  message = ''
  conversationId: string | null = null
  private usage = UNKNOWN_USAGE
  private conversationUsage = UNKNOWN_USAGE
  private clean = false
  private error: AgentError | null = null
  private retrying: AgentError | null = null
  private events: AgentEvent[] = []

  /** `earlier` is what the CLI had reported for the conversation that this process resumes. */
  constructor(private readonly earlier: Usage = UNKNOWN_USAGE) {}

  emit(event: AgentEvent): void {
    if (event.type === 'retry') this.retrying = event.error
    if ((event.type === 'text' || event.type === 'tool-call') && event.subagent === null) {
      this.message = event.type === 'text' ? event.text : ''
      this.clean = false
      this.retrying = null
      this.error = null
    }
    this.events.push(event)
  }

  say(text: string, subagent: string | null = null): void {
    if (text.trim()) this.emit({ type: 'text', text, subagent })
  }

  /** The total of this process. */
  private spend(usage: Usage): void {
    this.usage = usage
    this.emit({ type: 'usage', usage })
  }

  addTokens(tokens: number | null, costUsd: number | null = null): void {
    if (tokens !== null) this.spend(addUsage(this.usage, { tokens, costUsd }))
  }

  /** For a CLI whose totals include the earlier processes of a resumed conversation. */
  spendInConversation(usage: Usage): void {
    this.conversationUsage = usage
    this.spend({
      tokens: since(this.earlier.tokens, usage.tokens),
      costUsd: since(this.earlier.costUsd, usage.costUsd),
    })
  }

  succeed(backgroundWorkPending = false): void {
    this.clean = true
    this.error = null
    if (!backgroundWorkPending) this.emit({ type: 'finished' })
  }

  fail(error: AgentError): void {
    this.clean = false
    this.error = error
    this.emit({ type: 'error', error })
    this.emit({ type: 'finished' })
  }

  takeEvents(): AgentEvent[] {
    return this.events.splice(0)
  }

  /** `lastOutput` is the end of what was printed outside the protocol. */
  report(exit: Exit, lastOutput: string): AgentReport {
    const usage = this.conversationUsage === UNKNOWN_USAGE ? this.earlier : this.conversationUsage
    return {
      finalMessage: this.message,
      clean: this.clean,
      error: this.clean ? null : (this.error ?? this.retrying ?? crashError(exit, lastOutput)),
      usage: this.usage,
      conversation: this.conversationId ? { id: this.conversationId, usage } : null,
    }
  }
}

/** A total below the earlier one means that the CLI started counting afresh. */
function since(earlier: number | null, now: number | null): number | null {
  return now !== null && earlier !== null && now >= earlier ? now - earlier : now
}
