import { homedir, tmpdir } from 'node:os'
import { join } from 'node:path'
import type { AgentStatus } from '@shared/contract/setup'
import type { SandboxKind } from '@shared/model/settings'
import { KNOWN_ACP_AGENTS } from '@main/adapters/agents/acp/known-agents'
import type { Agent } from '@main/adapters/agents/agent'
import { readAgentFile } from '@main/adapters/agents/agent-files'
import type { Environment, ExecResult } from '@main/adapters/process/command'
import { pick } from '@main/adapters/process/environment'
import { hostExec } from '@main/adapters/process/exec'
import { findProgram } from '@main/adapters/process/find-program'
import { forHost } from '@main/adapters/process/host-path'
import { holdsLogin } from '@main/adapters/sandboxes/home/credentials'
import { usersCloud } from './agent-cloud'

const ANSWER_TIMEOUT_MS = 20_000
const ACCOUNT_VARIABLES = /^(PATH|PATHEXT|HOME|USER|USERPROFILE|XDG_\w+|SystemRoot|ComSpec|(LOCAL)?APPDATA)$/i

export async function agentStatus(agent: Agent, hostEnv: Environment, loginsDir: string): Promise<AgentStatus> {
  const path = agent.binary && (await findProgram(agent.binary, forHost(hostEnv)))
  const loggedIn = await isLoggedIn(agent, 'builtin', hostEnv, loginsDir)
  const needsNoLogin = agent.id === 'claude' && usersCloud(hostEnv) !== null
  return {
    id: agent.id,
    label: agent.label,
    path,
    version: path && (await versionOf(path, hostEnv)),
    loggedIn: needsNoLogin && !loggedIn ? null : loggedIn,
    ...(agent.id === 'acp' && { commands: await acpCommands(hostEnv) }),
    reportsCost: agent.reportsCost,
    installCommand: agent.installCommand,
    apiKeys: agent.apiKeyVariables.filter((name) => hostEnv[name]),
  }
}

/** None is run: started without its input, an agent might begin to work. */
async function acpCommands(hostEnv: Environment): Promise<AgentStatus['commands']> {
  const paths = await Promise.all(KNOWN_ACP_AGENTS.map(({ command }) => findProgram(command[0], forHost(hostEnv))))
  return KNOWN_ACP_AGENTS.filter((_, index) => paths[index]).map(({ label, command }) => ({ label, command }))
}

export async function versionOf(program: string, hostEnv: Environment): Promise<string | null> {
  const { code, stdout } = await ask([program, '--version'], hostEnv)
  return (code === 0 && /\d+\.\d+(\.\w+|-\w+)*/.exec(stdout.toString())?.[0]) || null
}

/** Whether a login is stored where this sandbox looks for it; null where that cannot be told. It may have expired. */
export async function isLoggedIn(
  agent: Agent,
  sandbox: SandboxKind,
  hostEnv: Environment,
  loginsDir: string,
): Promise<boolean | null> {
  const storedIn = (home: string): boolean =>
    agent.credentialFiles.some((file) => holdsLogin(readAgentFile(join(home, file))))
  if (!agent.binary || sandbox === 'sbx') return null
  if (sandbox !== 'none') return storedIn(join(loginsDir, agent.id))

  if (storedIn(hostEnv.HOME ?? homedir())) return true
  // On the host the login may be in the system's keychain, which only the CLI can tell.
  const path = await findProgram(agent.binary, forHost(hostEnv))
  if (!path || !agent.loginStatusArgs) return null
  const { code, timedOut } = await ask([path, ...agent.loginStatusArgs], hostEnv)
  return timedOut ? null : code === 0
}

/** Away from any repository, whose settings the CLI might run, and without keys, which would pass for a login. */
function ask(argv: string[], hostEnv: Environment): Promise<ExecResult> {
  const env = pick(forHost(hostEnv), (name) => ACCOUNT_VARIABLES.test(name))
  return hostExec({ cwd: env.HOME ?? tmpdir(), env })({ argv }, { timeoutMs: ANSWER_TIMEOUT_MS })
}
