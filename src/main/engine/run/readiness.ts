import { isAbsolute, relative, sep } from 'node:path'
import { NightloopError } from '@shared/errors'
import type { AgentId } from '@shared/model/agent'
import type { Plan } from '@shared/model/plan'
import type { RepoSettings } from '@shared/model/settings'
import { agents, imageProblem } from '@main/adapters/agents/registry'
import { diskFiles } from '@main/adapters/plans'
import type { Environment } from '@main/adapters/process/command'
import { sandboxes } from '@main/adapters/sandboxes/registry'
import { readNamedPrompt } from '../iteration/prompt'
import { readProjectPlan, usablePlan } from '../plan/plan-reading'
import { agentsOf, findAgent } from '../checkout/sandbox-spec'

/** Plan and prompt files are kept relative to the project, so that they mean the same in a worktree. */
export function withRelativeFiles<T extends Partial<RepoSettings>>(settings: T, projectDir: string): T {
  const inside = (file: string): string => (isAbsolute(file) ? relative(projectDir, file).replaceAll(sep, '/') : file)
  const { plan, prompt } = settings
  return { ...settings, ...(plan && { plan: inside(plan) }), ...(prompt && { prompt: inside(prompt) }) }
}

/** The plan that a run would work on. Throws why there is none. */
export function runnablePlan(projectDir: string, settings: RepoSettings): Plan {
  const found = readProjectPlan(projectDir, settings.plan)
  const promptAlone = found.candidates.length === 0 && settings.plan === null && settings.prompt !== null
  if (settings.prompt !== null) readNamedPrompt(diskFiles(projectDir), settings.prompt)
  return usablePlan(promptAlone ? readProjectPlan(projectDir, settings.prompt) : found)
}

/** Throws the first reason why these agents, limits and sandbox cannot work. Changes nothing. */
export async function requireTools(projectDir: string, settings: RepoSettings, env: Environment): Promise<void> {
  const backend = sandboxes[settings.sandbox]
  for (const id of agentsOf(settings)) {
    requireCountable(id, settings)
    const { label, binary, installCommand } = agents[id]
    const [command] = settings.agentArgs
    if (binary === null && !command) {
      throw new NightloopError(
        'usage',
        `The ${id === 'acp' ? 'ACP' : id} agent has no command. Give it after --, or in the settings.`,
      )
    }
    const unfit = !backend.usesHostAgents && imageProblem(agents[id])
    if (unfit) throw new NightloopError('usage', unfit)
    if (backend.usesHostAgents && !(await findAgent(id, settings.agentArgs, projectDir, env))) {
      const message =
        binary === null
          ? `The agent’s command ${command} was not found or is not executable. Check its name and your PATH.`
          : `${label} is not installed: there is no ${binary} on your PATH. Install it with: ${installCommand}`
      throw new NightloopError('usage', message)
    }
  }
  const { problem } = await backend.probe(env)
  if (problem) throw new NightloopError('sandbox-error', problem)
}

/** A cap that could never be reached would only look like a limit. */
function requireCountable(id: AgentId, { maxCostUsd, maxTokens }: RepoSettings): void {
  const { label, reportsCost, reportsTokens } = agents[id]
  if (maxCostUsd !== null && !reportsCost) {
    const instead = reportsTokens
      ? 'Use the token cap, --max-tokens.'
      : 'It reports nothing for the token cap, --max-tokens, either: use --max-iterations or --until.'
    throw new NightloopError('usage', `${label} reports no cost, so a dollar cap could not stop it. ${instead}`)
  }
  if (maxTokens !== null && !reportsTokens) {
    throw new NightloopError(
      'usage',
      `${label} reports no tokens, so a token cap could not stop it. Use --max-iterations or --until.`,
    )
  }
}
