import { statfs } from 'node:fs/promises'
import type { TopicEvent } from '@shared/contract'
import type { PreflightFinding } from '@shared/contract/setup'
import { messageOf, NightloopError } from '@shared/errors'
import type { AgentId } from '@shared/model/agent'
import { agents } from '@main/adapters/agents/registry'
import { agentsOf, findAgent, readDocument, runnablePlan, startConditions, type Engine } from '@main/engine'
import { sandboxes } from '@main/adapters/sandboxes/registry'
import {
  type AgentInUse,
  billingFinding,
  claudeSettingsFindings,
  featureFindings,
  installFinding,
  loginFinding,
  unsetVariableFindings,
} from './agent-findings'
import { isLoggedIn, versionOf } from './agent-status'
import { inspectCheckout } from './checkout-findings'
import { explained, ok, type Progress } from './findings'
import { issueFindings } from './issue-findings'
import { laneFindings, withRealLanes } from './lane-findings'
import { diskFinding, isOnBattery, noticeFinding, powerFinding, webhookFindings } from './machine-findings'
import { planFindings, sandboxFinding } from './project-findings'
import type { Target } from './target'

export interface PreflightOptions {
  engine: Engine
  quick: boolean
  emit(event: TopicEvent<'preflight'>): void
  signal: AbortSignal
}

/** Finds what would spoil a night, the quickest things first. It starts no agent and changes no setting. */
export async function preflight(target: Target, options: PreflightOptions): Promise<PreflightFinding[]> {
  const { checkout, settings, hostEnv } = target
  const findings: PreflightFinding[] = []
  const progress: Progress = {
    doing: (doing) => options.emit({ findings: [...findings], doing }),
    found: (...more) => void findings.push(...more),
  }

  progress.doing('Looking for the agents')
  const perAgent = await Promise.all(agentsOf(settings).map((id) => findingsOfAgent(target, id)))
  progress.found(...perAgent.flat(), ...unsetVariableFindings(settings, hostEnv))

  progress.doing('Trying the sandbox')
  const sandbox = await sandboxes[settings.sandbox].probe(hostEnv)
  progress.found(
    sandboxFinding(sandbox),
    ...((await issueFindings(target)) ?? findingsOfPlan(target)),
    ...(await findingsOfMachine(target)),
  )

  progress.found(...startConditions(options.engine, checkout, settings))

  progress.found(...laneFindings(target, options.quick))

  if (checkout.run) {
    progress.found(ok('Loop', 'A loop is running here, so the checkout and its checks were left alone.'))
  } else if (!sandbox.problem) {
    progress.doing('Looking at the checkout')
    await checkout.queue.run(() => inspectCheckout(withRealLanes(target), progress, options))
  }
  return findings
}

async function findingsOfAgent({ checkout, settings, hostEnv }: Target, id: AgentId): Promise<PreflightFinding[]> {
  const agent = agents[id]
  const program = agent.binary ?? settings.agentArgs[0] ?? ''
  const onHost = sandboxes[settings.sandbox].usesHostAgents
  const path = onHost ? await findAgent(id, settings.agentArgs, checkout.path, hostEnv) : null
  const use: AgentInUse = {
    agent,
    isFirst: id === settings.agent,
    program,
    source: !onHost && program ? 'image' : path ? 'host' : null,
    // A custom command is never run here: it might start working.
    version: path && agent.binary && (await versionOf(agent.binary, hostEnv)),
    loggedIn: await isLoggedIn(agent, settings.sandbox, hostEnv, checkout.services.folders.logins),
  }
  const general = [installFinding(use), ...featureFindings(use, settings)]
  if (!agent.binary || !use.source) return general

  const ofRepository =
    id === 'claude' ? claudeSettingsFindings((file) => readDocument(checkout, file), agent.apiKeyVariables) : []
  const billing = ofRepository.some(({ topic }) => topic === 'Billing') ? [] : [billingFinding(use, settings, hostEnv)]
  return [...general, { ...loginFinding(use, settings, hostEnv), agent: id }, ...billing, ...ofRepository]
}

function findingsOfPlan({ checkout, settings }: Target): PreflightFinding[] {
  try {
    return planFindings(runnablePlan(checkout.path, settings))
  } catch (error) {
    if (!(error instanceof NightloopError)) throw error
    return [explained('Plan', 'error', messageOf(error), 'Mend the plan, or choose another.')]
  }
}

async function findingsOfMachine({ checkout, hostEnv }: Target): Promise<PreflightFinding[]> {
  const { folders, settings } = checkout.services
  const spaces = [checkout.path, folders.home].map(async (path) => {
    const { bavail, bsize } = await statfs(path)
    return { path, freeBytes: bavail * bsize }
  })
  const failing = webhookFindings(checkout.services.notices.results())
  return [
    diskFinding(await Promise.all(spaces)),
    powerFinding(await isOnBattery(hostEnv), settings.value),
    ...(failing.length > 0
      ? failing
      : [
          noticeFinding(
            settings.value,
            checkout.services.notices.watchers(),
            hostEnv,
            checkout.services.notices.hasChat(),
          ),
        ]),
  ]
}
