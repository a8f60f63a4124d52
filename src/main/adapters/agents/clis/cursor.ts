import type { Agent } from '../agent'
import { option } from '../launch/arguments'
import { readErrorLines } from '../output/error-lines'
import { providerError } from '../output/errors'
import { type Fields, fields, text, total } from '../output/fields'
import { readMessageBlocks } from '../output/message-blocks'
import { createStreamReader, type Protocol } from '../output/stream-reader'
import { toolCall, toolResult } from '../output/tool-events'
import type { Turn } from '../output/turn'

function cursorProtocol(turn: Turn): Protocol {
  function onTool(event: Fields): void {
    const [key = '', body] = Object.entries(fields(event.tool_call)).find(([name]) => name.endsWith('ToolCall')) ?? []
    const { args, result } = fields(body)
    const call = toolCall(text(event.call_id), key.replace(/ToolCall$/, ''), args)
    const delegates = call.tool === 'Delegate'
    if (event.subtype === 'started') {
      turn.emit(call)
      if (delegates) turn.emit({ type: 'subagent-started', id: call.id, description: call.summary })
    } else if (event.subtype === 'completed') {
      const { success } = fields(result)
      const output = text(fields(success).stdout) || text(fields(success).content) || JSON.stringify(result ?? {})
      turn.emit(toolResult(call.id, success !== undefined, output))
      if (delegates) turn.emit({ type: 'subagent-ended', id: call.id })
    }
  }

  return {
    ...readErrorLines(turn),
    onEvent(event) {
      turn.conversationId ??= text(event.session_id) || null
      if (event.type === 'assistant') readMessageBlocks(event, turn)
      if (event.type === 'tool_call') onTool(event)
      if (event.type !== 'result') return
      const usage = fields(event.usage)
      turn.addTokens(total(usage.inputTokens, usage.outputTokens, usage.cacheReadTokens, usage.cacheWriteTokens))
      // `result` runs all of the turn's messages together, so the final one is taken from the stream.
      if (event.is_error) turn.fail(providerError(text(event.result), null))
      else turn.succeed()
    },
  }
}

/** On macOS the default is the keychain. */
const FILE_STORE = { AGENT_CLI_CREDENTIAL_STORE: 'file' }

export const cursor: Agent = {
  id: 'cursor',
  label: 'Cursor',
  binary: 'cursor-agent',
  installCommand: 'curl https://cursor.com/install -fsS | bash',
  reportsCost: false,
  // Only some versions do, which is too little to rest a cap on.
  reportsTokens: false,
  hasStopHook: false,
  canResume: true,
  hosts: ['*.cursor.sh', 'cursor.com', '*.cursor.com', '*.cursorapi.com', '*.cursor-cdn.com'],
  apiKeyVariables: ['CURSOR_API_KEY'],
  tokenVariables: [],
  // On Linux, and on macOS.
  credentialFiles: ['.config/cursor/auth.json', '.cursor/auth.json'],
  sandboxEnv: FILE_STORE,
  configPaths: ['.cursor/mcp.json', '.cursor/rules', '.cursor/skills'],
  login: { argv: ['cursor-agent', 'login'], env: { NO_OPEN_BROWSER: '1' } },

  prepare: (request) =>
    Promise.resolve({
      argv: [
        ...['cursor-agent', '-p', '--output-format', 'stream-json', '--trust'],
        ...(request.readOnly ? ['--mode', 'ask'] : ['--force']),
        ...option('--sandbox', request.sandboxed ? 'disabled' : null),
        ...option('--model', request.model),
        ...option('--resume', request.resume?.id),
        ...request.args,
      ],
      env: request.sandboxed ? FILE_STORE : {},
    }),
  createReader: (_prompt, request) => createStreamReader(request, cursorProtocol),
}
