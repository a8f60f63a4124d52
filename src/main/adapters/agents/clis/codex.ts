import type { Agent, AgentRequest } from '../agent'
import { option } from '../launch/arguments'
import { denyToolUse, type Hook, writeStopHook, writeSubagentHook } from '../launch/hook-scripts'
import { createStreamReader } from '../output/stream-reader'
import { codexProtocol } from './codex-stream'

const config = (setting: string): string[] => ['-c', setting]

/** A JSON string is also a TOML string. */
const commandHooks = (hook: Hook): string =>
  `hooks=[{type="command",command=${JSON.stringify(hook.command)},timeout=${hook.timeoutSeconds}}]`

async function hooks(request: AgentRequest): Promise<string[]> {
  const stop = await writeStopHook(request)
  // Trusting our hooks trusts the repository's too. Outside a sandbox that takes the user's wish for a stop hook.
  if (request.readOnly || (!stop && !request.sandboxed)) return []
  const subagent = await writeSubagentHook(request, denyToolUse)
  return [
    '--dangerously-bypass-hook-trust',
    ...config('features.hooks=true'),
    ...config(`hooks.PreToolUse=[{matcher="spawn_agent|Agent",${commandHooks(subagent)}}]`),
    ...(stop ? config(`hooks.Stop=[{${commandHooks(stop)}}]`) : []),
  ]
}

export const codex: Agent = {
  id: 'codex',
  label: 'Codex',
  binary: 'codex',
  installCommand: 'npm install -g @openai/codex',
  reportsCost: false,
  reportsTokens: true,
  hasStopHook: true,
  canResume: true,
  hosts: ['api.openai.com', 'auth.openai.com', 'chatgpt.com'],
  apiKeyVariables: ['CODEX_API_KEY', 'OPENAI_API_KEY'],
  tokenVariables: [],
  credentialFiles: ['.codex/auth.json'],
  configPaths: ['.codex/config.toml', '.codex/AGENTS.md', '.codex/skills', '.agents/skills'],
  login: { argv: ['codex', 'login', '--device-auth'] },
  loginStatusArgs: ['login', 'status'],

  async prepare(request) {
    // Codex's own sandbox cannot commit, and cannot start inside ours.
    const usesOwnSandbox = request.readOnly && !request.sandboxed
    return {
      argv: [
        ...['codex', 'exec', '--json'],
        ...(usesOwnSandbox ? ['--sandbox', 'read-only'] : ['--dangerously-bypass-approvals-and-sandbox']),
        // A login shell would drop the user's toolchains from PATH.
        ...config('allow_login_shell=false'),
        ...config('check_for_update_on_startup=false'),
        ...(request.sandboxed ? config('analytics.enabled=false') : []),
        ...(request.maxSubagents === 0 || request.readOnly ? config('agents.enabled=false') : []),
        ...(await hooks(request)),
        ...option('--model', request.model),
        ...request.args,
        ...option('resume', request.resume?.id),
        '-',
      ],
    }
  },
  createReader: (_prompt, request) => createStreamReader(request, codexProtocol),
}
