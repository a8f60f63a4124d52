import { statSync } from 'node:fs'
import { basename, isAbsolute, join, resolve } from 'node:path'
import type { AgentId } from '@shared/model/agent'
import type { RepoSettings } from '@shared/model/settings'
import { accountOf } from '@main/adapters/agents/acp/known-agents'
import { agents } from '@main/adapters/agents/registry'
import type { Environment } from '@main/adapters/process/command'
import { findProgram } from '@main/adapters/process/find-program'
import { allowedReads, type ReadContext } from '@main/adapters/sandboxes/allow-read'
import type { AgentNeeds, SandboxTarget, SandboxSpec } from '@main/adapters/sandboxes/sandbox'
import { heldOutFolder } from '../evidence/held-out-folder'
import type { Checkout } from './checkout'
import { worktreeReads } from './worktree-reads'

/** Every agent that a run with these settings may start, the agent of choice first. */
export function agentsOf({ agent, fallbacks, secondOpinion }: RepoSettings): AgentId[] {
  return [
    ...new Set([agent, ...fallbacks.map((choice) => choice.agent), ...(secondOpinion ? [secondOpinion.agent] : [])]),
  ]
}

/** The agent's program on the host, or null. A custom command may be given relative to the project. */
export function findAgent(id: AgentId, args: string[], projectDir: string, env: Environment): Promise<string | null> {
  const name = agents[id].binary ?? args[0]
  if (!name) return Promise.resolve(null)
  return findProgram(basename(name) === name ? name : resolve(projectDir, name), env)
}

export function needsOf(agent: AgentId, executable: string | null): AgentNeeds {
  const id = accountOf(agent, executable)
  const { hosts, credentialFiles, configPaths } = agents[id]
  return { id, executable, hosts, credentialFiles, configPaths }
}

export function sandboxTargetOf(checkout: Checkout, hostEnv: Environment): SandboxTarget {
  const {
    id,
    path,
    lane,
    services: { folders },
  } = checkout
  const stateDir = lane ? join(folders.laneSandboxes(lane.home.id), String(lane.number)) : folders.sandboxState(id)
  return { tag: id, projectDir: path, stateDir, hostEnv }
}

export function readContextOf(checkout: Checkout, hostEnv: Environment): ReadContext {
  const { folders, store } = checkout.services
  const repositories = [checkout.record, checkout.parent ?? checkout, ...store.repos.all()].map(
    ({ location }) => location.topDir,
  )
  return { projectDir: (checkout.parent ?? checkout).path, dataFolder: folders.home, repositories, hostEnv }
}

export async function sandboxSpecOf(
  checkout: Checkout,
  settings: RepoSettings,
  hostEnv: Environment,
  readOnly = false,
): Promise<SandboxSpec> {
  const { folders, store } = checkout.services
  const { topDir, gitDir, commonGitDir } = checkout.location
  const others = store.repos.all().filter((other) => !other.removed && other.location.topDir !== topDir)
  const needs = agentsOf(settings).map(async (id) =>
    needsOf(id, await findAgent(id, settings.agentArgs, checkout.path, hostEnv)),
  )
  const context = readContextOf(checkout, hostEnv)
  const heldOut = [heldOutFolder(checkout, settings, hostEnv) ?? []].flat()
  const allowed = allowedReads(settings.allowRead, context)
  return {
    ...sandboxTargetOf(checkout, hostEnv),
    topDir,
    gitDir,
    commonGitDir,
    readOnly,
    loginsDir: folders.logins,
    hidden: [
      folders.home,
      ...[...others, checkout.parent ?? []].flat().map((other) => other.location.topDir),
      ...heldOut,
    ],
    readable: [...settings.agentArgs.filter(isFilePath), ...allowed, ...worktreeReads(checkout, allowed, context)],
    agents: await Promise.all(needs),
    settings,
    onHostRefused(host) {
      checkout.say('Net', `${host} was refused. Allow it from the inbox, or with --allow-host.`, 'dim')
      checkout.raise({
        kind: 'host',
        host,
        text: `Something in the sandbox tried to reach ${host}, which is not allowed.`,
      })
    },
    onWarning: (message) => checkout.warn(message),
  }
}

/** A file that the user named in the agent's command, such as its script. */
function isFilePath(arg: string): boolean {
  try {
    return isAbsolute(arg) && statSync(arg).isFile()
  } catch {
    return false
  }
}
