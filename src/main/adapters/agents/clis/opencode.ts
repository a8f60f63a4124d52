import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { posixPath } from '../../process/shell'
import type { Agent, AgentRequest } from '../agent'
import { option } from '../launch/arguments'
import { budgetSpent } from '../launch/hook-scripts'
import { createStreamReader } from '../output/stream-reader'
import { opencodeProtocol } from './opencode-stream'

/** OpenCode has plugins in place of hooks. All depths run in one process, so a counter will do. */
async function writeConfig({ scratchDir, maxSubagents, sandboxed }: AgentRequest): Promise<string> {
  const plugin = join(scratchDir, 'subagent-budget.mjs')
  await writeFile(
    plugin,
    `let started = 0
export const SubagentBudget = async () => ({
  'tool.execute.before': async ({ tool }) => {
    if (tool === 'task' && ++started > ${maxSubagents}) throw new Error(${JSON.stringify(budgetSpent(maxSubagents))})
  },
})
`,
  )
  const path = join(scratchDir, 'opencode.json')
  // On Windows every sandbox is a Linux guest.
  const url = pathToFileURL(sandboxed ? posixPath(plugin) : plugin, sandboxed ? { windows: false } : undefined).href
  await writeFile(path, JSON.stringify({ plugin: [url] }))
  return path
}

export const opencode: Agent = {
  id: 'opencode',
  label: 'OpenCode',
  binary: 'opencode',
  installCommand: 'npm install -g opencode-ai',
  reportsCost: true,
  reportsTokens: true,
  hasStopHook: false,
  canResume: true,
  hosts: ['opencode.ai', 'api.opencode.ai', 'models.opencode.ai', 'models.dev'],
  apiKeyVariables: ['OPENCODE_API_KEY', 'ANTHROPIC_API_KEY', 'OPENAI_API_KEY', 'OPENROUTER_API_KEY'],
  tokenVariables: ['OPENCODE_CONFIG_CONTENT'],
  credentialFiles: ['.local/share/opencode/auth.json'],
  configPaths: ['opencode.json', 'opencode.jsonc', 'AGENTS.md', 'skills', 'agents'].map((n) => `.config/opencode/${n}`),
  login: { argv: ['opencode', 'auth', 'login'] },

  async prepare(request) {
    const denied = request.readOnly ? ['edit', 'bash', 'task'] : request.maxSubagents === 0 ? ['task'] : []
    return {
      argv: [
        // Without a title it spends a request on making one up.
        ...['opencode', 'run', '--format', 'json', '--auto', '--title', 'Nightloop'],
        ...option('--model', request.model),
        ...option('--session', request.resume?.id),
        ...request.args,
      ],
      env: {
        OPENCODE_CONFIG: await writeConfig(request),
        OPENCODE_DISABLE_AUTOUPDATE: '1',
        // With a plugin it first waits for a package, which takes 70 s of retries where npm's registry is out of reach.
        npm_config_fetch_retries: '0',
        OPENCODE_PERMISSION: JSON.stringify(Object.fromEntries(denied.map((tool) => [tool, 'deny']))),
      },
    }
  },
  createReader: (_prompt, request) => createStreamReader(request, opencodeProtocol),
}
