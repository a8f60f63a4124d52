import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { Agent, AgentRequest } from '../agent'
import { option } from '../launch/arguments'
import { denyToolUse, type Hook, writeStopHook, writeSubagentHook } from '../launch/hook-scripts'
import { usersMcpServers } from '../launch/mcp-servers'
import { createStreamReader } from '../output/stream-reader'
import { TOKEN_VARIABLE } from './claude-errors'
import { claudeProtocol } from './claude-stream'

/** With a leftover `.claude/ralph-loop.local.md`, these plugins would hold every iteration in a loop of their own. */
const LOOP_PLUGINS = ['ralph-loop', 'ralph-wiggum'].flatMap((name) =>
  ['claude-plugins-official', 'claude-code-plugins'].map((marketplace) => `${name}@${marketplace}`),
)

const commandHooks = (hook: Hook): object[] => [
  { type: 'command', command: hook.command, timeout: hook.timeoutSeconds },
]

async function writeSettings(request: AgentRequest): Promise<string> {
  const stop = await writeStopHook(request)
  const subagent = await writeSubagentHook(request, denyToolUse)
  const settings = {
    // These outrank the repository's settings, which could turn our hooks off, or run theirs for a reader.
    disableAllHooks: request.readOnly,
    enabledPlugins: Object.fromEntries(LOOP_PLUGINS.map((plugin) => [plugin, false])),
    hooks: {
      PreToolUse: [{ matcher: 'Agent|Task', hooks: commandHooks(subagent) }],
      Stop: stop ? [{ hooks: commandHooks(stop) }] : [],
    },
  }
  const path = join(request.scratchDir, 'claude-settings.json')
  await writeFile(path, JSON.stringify(settings))
  return path
}

async function mcpConfig(request: AgentRequest): Promise<string[]> {
  const mcpServers = await usersMcpServers(request, '.claude.json')
  if (Object.keys(mcpServers).length === 0) return []
  const path = join(request.scratchDir, 'claude-mcp.json')
  await writeFile(path, JSON.stringify({ mcpServers }))
  return [`--mcp-config=${path}`]
}

function permissions({ readOnly, sandboxed, maxSubagents }: AgentRequest): string[] {
  if (readOnly) {
    // The repository's settings can allow any command, so a reader gets a shell only where writes fail anyway.
    return [`--tools=Read,Grep,Glob${sandboxed ? ',Bash' : ''}`, '--strict-mcp-config', '--permission-mode', 'dontAsk']
  }
  return [...(maxSubagents === 0 ? ['--disallowedTools=Agent,Workflow'] : []), '--dangerously-skip-permissions']
}

export const claude: Agent = {
  id: 'claude',
  label: 'Claude Code',
  binary: 'claude',
  installCommand: 'npm install -g @anthropic-ai/claude-code',
  reportsCost: true,
  reportsTokens: true,
  hasStopHook: true,
  canResume: true,
  hosts: ['api.anthropic.com', 'claude.ai', 'claude.com', 'platform.claude.com', 'console.anthropic.com'],
  apiKeyVariables: ['ANTHROPIC_API_KEY', 'ANTHROPIC_AUTH_TOKEN'],
  tokenVariables: [TOKEN_VARIABLE],
  credentialFiles: ['.claude/.credentials.json'],
  configPaths: ['.claude/CLAUDE.md', '.claude/skills', '.claude/agents', '.claude/commands'],
  login: { argv: ['claude', 'auth', 'login'] },
  loginAdvice: `For unattended runs, "claude setup-token" makes a token that needs no refresh: export it as ${TOKEN_VARIABLE} and add --env ${TOKEN_VARIABLE}.`,
  loginStatusArgs: ['auth', 'status'],

  async prepare(request) {
    return {
      argv: [
        ...['claude', '-p', '--output-format', 'stream-json', '--verbose'],
        ...(await mcpConfig(request)),
        ...permissions(request),
        ...option('--settings', await writeSettings(request)),
        ...option('--model', request.model),
        ...option('--max-budget-usd', request.budgetUsd),
        ...option('--resume', request.resume?.id),
        ...request.args,
      ],
      env: {
        DISABLE_AUTOUPDATER: '1',
        ...(request.stopHook && { CLAUDE_CODE_STOP_HOOK_BLOCK_CAP: String(request.stopHook.rounds + 1) }),
        // Claude Code works unattended as root only when told that it is confined, so it is told only when it is.
        ...(request.sandboxed && { IS_SANDBOX: '1' }),
        // Its telemetry would fill the inbox with refused hosts.
        ...(request.sandboxed && { CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1' }),
      },
    }
  },
  createReader: (_prompt, request) =>
    createStreamReader(request, (turn) =>
      claudeProtocol(turn, request.namedVariables?.includes(TOKEN_VARIABLE) ?? false),
    ),
}
