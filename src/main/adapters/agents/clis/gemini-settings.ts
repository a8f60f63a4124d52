import { existsSync } from 'node:fs'
import { lstat, mkdir, rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { AgentRequest } from '../agent'
import { type Hook, writeStopHook, writeSubagentHook } from '../launch/hook-scripts'
import { usersMcpServers } from '../launch/mcp-servers'

const commandHooks = (hook: Hook): object[] => [
  { type: 'command', command: hook.command, timeout: hook.timeoutSeconds * 1000 },
]

/** The choice made at login is a setting, and settings are not shared between repositories. */
function authType(dir: string, { namedVariables = [] }: AgentRequest): string {
  if (namedVariables.includes('GOOGLE_GENAI_USE_VERTEXAI')) return 'vertex-ai'
  const usesLogin = !namedVariables.includes('GEMINI_API_KEY') && existsSync(join(dir, 'oauth_creds.json'))
  return usesLogin ? 'oauth-personal' : 'gemini-api-key'
}

/** Gemini takes hooks only from the settings in its home, so it gets them only where that home is a private one. */
export async function writeGeminiSettings(homeDir: string, request: AgentRequest): Promise<void> {
  const dir = join(homeDir, '.gemini')
  const stop = await writeStopHook(request)
  const subagent = await writeSubagentHook(request, (reason) => ({ decision: 'deny', reason }))
  const settings = {
    security: { auth: { selectedType: authType(dir, request) } },
    general: { enableAutoUpdate: false },
    privacy: { usageStatisticsEnabled: false },
    mcpServers: await usersMcpServers(request, '.gemini/settings.json'),
    hooks: {
      BeforeTool: [{ matcher: 'invoke_agent', hooks: commandHooks(subagent) }],
      AfterAgent: stop ? [{ hooks: commandHooks(stop) }] : [],
    },
  }

  // An earlier agent may have left links here, which must not lead this write out of the home.
  const existing = await lstat(dir).catch(() => null)
  if (!existing?.isDirectory()) await rm(dir, { force: true })
  await mkdir(dir, { recursive: true })
  const path = join(dir, 'settings.json')
  await rm(path, { force: true, recursive: true })
  await writeFile(path, JSON.stringify(settings), { flag: 'wx' })
}
