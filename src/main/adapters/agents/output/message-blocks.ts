import { type Fields, fields, items, text, total } from './fields'
import { type ToolCall, toolCall, toolResult } from './tool-events'
import type { Turn } from './turn'

/** Reads an `assistant` or `user` event in Claude Code's shape, which Amp and Cursor share. Returns its tool calls. */
export function readMessageBlocks(event: Fields, turn: Turn): ToolCall[] {
  const subagent = text(event.parent_tool_use_id) || null
  const calls: ToolCall[] = []
  for (const block of items(fields(event.message).content)) {
    if (block.type === 'text' && event.type === 'assistant') turn.say(text(block.text), subagent)
    if (block.type === 'tool_use') {
      const call = toolCall(text(block.id), text(block.name), block.input, subagent)
      calls.push(call)
      turn.emit(call)
    }
    if (block.type === 'tool_result') {
      const parts = items(block.content).map((part) => text(part.text))
      turn.emit(toolResult(text(block.tool_use_id), !block.is_error, text(block.content) || parts.join('\n'), subagent))
    }
  }
  return calls
}

export function messageTokens(event: Fields): number | null {
  const usage = fields(fields(event.message).usage)
  return total(
    usage.input_tokens,
    usage.output_tokens,
    usage.cache_read_input_tokens,
    usage.cache_creation_input_tokens,
  )
}
