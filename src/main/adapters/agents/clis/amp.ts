import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { Agent, AgentRequest } from '../agent'
import { option } from '../launch/arguments'
import { readErrorLines } from '../output/error-lines'
import { providerError } from '../output/errors'
import { fields, items, text } from '../output/fields'
import { messageTokens, readMessageBlocks } from '../output/message-blocks'
import { createStreamReader, type Protocol } from '../output/stream-reader'
import type { Turn } from '../output/turn'

const WRITING_TOOLS = ['Bash', 'shell_command', 'create_file', 'edit_file', 'apply_patch', 'undo_edit', 'format_file']

function ampProtocol(turn: Turn): Protocol {
  const subagents = new Set<string>()
  return {
    ...readErrorLines(turn),
    onEvent(event) {
      turn.conversationId ??= text(event.session_id) || null
      if (event.type === 'result') {
        if (event.is_error) return turn.fail(providerError(text(event.error) || text(event.result), null))
        turn.message = text(event.result) || turn.message
        return turn.succeed()
      }
      for (const { id, tool, summary } of readMessageBlocks(event, turn)) {
        if (tool !== 'Delegate') continue
        subagents.add(id)
        turn.emit({ type: 'subagent-started', id, description: summary })
      }
      for (const block of items(fields(event.message).content)) {
        const id = text(block.tool_use_id)
        if (subagents.delete(id)) turn.emit({ type: 'subagent-ended', id })
      }
      turn.addTokens(messageTokens(event))
    },
  }
}

/** A settings file replaces the user's own, so there is one only where tools must be taken away. */
async function writeSettings({ readOnly, maxSubagents, scratchDir }: AgentRequest): Promise<string | null> {
  if (!readOnly && maxSubagents > 0) return null
  const path = join(scratchDir, 'amp-settings.json')
  await writeFile(path, JSON.stringify({ 'amp.tools.disable': ['Task', ...(readOnly ? WRITING_TOOLS : [])] }))
  return path
}

export const amp: Agent = {
  id: 'amp',
  label: 'Amp',
  binary: 'amp',
  installCommand: 'npm install -g @ampcode/cli',
  reportsCost: false,
  reportsTokens: true,
  hasStopHook: false,
  canResume: true,
  hosts: ['ampcode.com', '*.ampcode.com', 'production.ampworkers.com'],
  apiKeyVariables: ['AMP_API_KEY'],
  tokenVariables: [],
  credentialFiles: ['.local/share/amp/secrets.json'],
  configPaths: ['.config/amp/settings.json', '.config/amp/AGENTS.md', '.config/agents/skills'],
  login: { argv: ['amp', 'login'] },

  async prepare(request) {
    return {
      argv: [
        ...(request.resume ? ['amp', 'threads', 'continue', request.resume.id] : ['amp']),
        ...['-x', '--stream-json', '--no-ide'],
        ...option('--settings-file', await writeSettings(request)),
        // Amp has modes in place of models.
        ...option('--mode', request.model),
        ...request.args,
      ],
      env: { AMP_SKIP_UPDATE_CHECK: '1' },
    }
  },
  createReader: (_prompt, request) => createStreamReader(request, ampProtocol),
}
