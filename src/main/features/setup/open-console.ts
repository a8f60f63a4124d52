import type { TopicInput } from '@shared/contract'
import { NightloopError } from '@shared/errors'
import type { AgentId } from '@shared/model/agent'
import { accountOf } from '@main/adapters/agents/acp/known-agents'
import { agents } from '@main/adapters/agents/registry'
import { reportLoggedIn, requireTools, type Engine } from '@main/engine'
import type { Command } from '@main/adapters/process/command'
import { renderNote } from '@main/adapters/terminal/render-event'
import type { Consoles, ConsoleViewer } from './consoles'
import { type Target, withSession, withTarget } from './target'

const TERMINAL_ENV = { TERM: 'xterm-256color' }
const POSIX_SHELL = ['sh', '-c', 'command -v bash > /dev/null && exec bash -i; exec sh -i']

/** Runs an agent's login, or else a shell, in the sandbox that a run would get. */
export async function openConsole(
  engine: Engine,
  consoles: Consoles,
  asked: TopicInput<'console'>,
  viewer: ConsoleViewer,
): Promise<void> {
  const { login } = asked
  if (asked.overrides?.sandbox === 'sbx' && !asked.repoId && !asked.path) {
    throw new NightloopError('usage', 'Docker Sandboxes keep a login per repository. Add one, then log in there.')
  }
  const note = (text: string): void =>
    viewer.emit({ type: 'data', text: `\r\n${renderNote('Note', text, 'dim', new Date())}` })
  const listeners = {
    onWarning: note,
    onHostRefused: (host: string) => note(`${host} was refused. Add it to the allowed hosts, then open this again.`),
  }

  const code = await withTarget(engine, asked, async (found) => {
    const target = login ? await forLogin(found, accountOf(login, found.settings.agentArgs[0])) : forShell(found)
    const command = login ? loginCommand(target) : shellCommand(target)
    return withSession(target, listeners, async (session) => {
      // A login stays out of the repository, whose settings the CLI would obey.
      const cwd = login ? session.tmpDir : undefined
      const env = { ...TERMINAL_ENV, ...command.env }
      return consoles.run(await session.launch({ ...command, cwd, env }, { agent: target.settings.agent }), viewer)
    })
  })
  // Only a closed session is sure to have handed its login on to the other repositories.
  if (login && code === 0) reportLoggedIn(engine, login)
  viewer.emit({ type: 'exited', code })
}

async function forLogin(target: Target, agent: AgentId): Promise<Target> {
  const alone = { agent, fallbacks: [], secondOpinion: null, ports: [], maxCostUsd: null, maxTokens: null }
  // A login waits for the browser on a port of its own, and no agent is at work in it.
  const settings = { ...target.settings, ...alone, allowLocalBinding: true }
  if (agents[agent].login) await requireTools(target.checkout.path, settings, target.hostEnv)
  return { ...target, settings }
}

/** A running loop holds the dev ports. */
function forShell(target: Target): Target {
  return target.checkout.run ? { ...target, settings: { ...target.settings, ports: [] } } : target
}

function loginCommand({ settings }: Target): Command {
  const { login, sandboxEnv } = agents[settings.agent]
  if (login) return { ...login, env: { ...login.env, ...(settings.sandbox !== 'none' && sandboxEnv) } }
  throw new NightloopError(
    'usage',
    'A custom or ACP agent has no login that Nightloop knows. Open a shell in the sandbox, and log in there.',
  )
}

function shellCommand({ settings, hostEnv }: Target): Command {
  const onWindowsHost = process.platform === 'win32' && settings.sandbox === 'none'
  return { argv: onWindowsHost ? [hostEnv.ComSpec ?? 'cmd.exe'] : POSIX_SHELL }
}
