import { mkdir, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { Agent, AgentRequest } from '../agent'
import { option } from '../launch/arguments'
import { type Hook, writeStopHook, writeSubagentHook } from '../launch/hook-scripts'
import { createStreamReader } from '../output/stream-reader'
import { copilotProtocol } from './copilot-stream'

const usageFile = (request: AgentRequest): string => join(request.scratchDir, 'copilot-usage.json')

const commandHook = (hook: Hook): object => ({ type: 'command', bash: hook.command, timeoutSec: hook.timeoutSeconds })

/** A plugin is the one way to give Copilot hooks for a single run. */
async function writePlugin(request: AgentRequest): Promise<string> {
  const stop = await writeStopHook(request)
  const subagent = await writeSubagentHook(request, (reason) => ({
    permissionDecision: 'deny',
    permissionDecisionReason: reason,
  }))
  const hooks = {
    preToolUse: [{ matcher: 'task', ...commandHook(subagent) }],
    agentStop: stop ? [commandHook(stop)] : [],
  }
  const dir = join(request.scratchDir, 'copilot-plugin')
  await mkdir(dir, { recursive: true })
  await writeFile(join(dir, 'plugin.json'), JSON.stringify({ name: 'nightloop', hooks: 'hooks.json' }))
  await writeFile(join(dir, 'hooks.json'), JSON.stringify({ version: 1, hooks }))
  return dir
}

function tools({ readOnly, maxSubagents }: AgentRequest): string[] {
  if (readOnly) return ['--available-tools=view,grep,rg,glob']
  return maxSubagents === 0 ? ['--excluded-tools=task,read_agent,list_agents,write_agent'] : []
}

export const copilot: Agent = {
  id: 'copilot',
  label: 'GitHub Copilot',
  binary: 'copilot',
  installCommand: 'npm install -g @github/copilot',
  reportsCost: false,
  reportsTokens: true,
  hasStopHook: true,
  canResume: true,
  hosts: ['github.com', 'api.github.com', '*.githubcopilot.com'],
  apiKeyVariables: ['COPILOT_PROVIDER_API_KEY'],
  tokenVariables: ['COPILOT_GITHUB_TOKEN', 'GH_TOKEN', 'GITHUB_TOKEN'],
  credentialFiles: ['.copilot/config.json'],
  configPaths: ['.copilot/mcp-config.json', '.copilot/copilot-instructions.md', '.copilot/skills', '.copilot/agents'],
  login: { argv: ['copilot', 'login', '--device-code'] },

  async prepare(request) {
    return {
      argv: [
        ...[
          'copilot',
          '--output-format',
          'json',
          ...tools(request),
          '--allow-all',
          '--no-ask-user',
          '--no-auto-update',
        ],
        ...option('--usage-output-file', usageFile(request)),
        ...option('--plugin-dir', await writePlugin(request)),
        ...option('--model', request.model),
        ...(request.resume ? [`--resume=${request.resume.id}`] : []),
        ...request.args,
      ],
    }
  },
  createReader: (_prompt, request) => createStreamReader(request, (turn) => copilotProtocol(turn, usageFile(request))),
}
