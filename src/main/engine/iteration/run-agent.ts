import { mkdtemp, rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { AgentChoice, AgentEvent } from '@shared/model/agent'
import type { RepoSettings } from '@shared/model/settings'
import type { AgentReport, AgentRequest } from '@main/adapters/agents/agent'
import { agents } from '@main/adapters/agents/registry'
import type { Environment, Exit } from '@main/adapters/process/command'
import { userHome } from '@main/adapters/sandboxes/environment'
import type { SandboxSession } from '@main/adapters/sandboxes/sandbox'
import { runInTerminal } from '@main/adapters/terminal/pty'
import { Watchdog } from './watchdog'

/** Some CLIs retry a refused login for minutes, and a dead network for ever. */
const RETRIES_WITH_WAY_OUT = 3

/** Why Nightloop ended the process. */
export type Cut = 'stopped' | 'timeout' | 'silent' | 'subagents' | 'retries' | 'lingered'

export interface AgentCall {
  session: SandboxSession
  settings: RepoSettings
  hostEnv: Environment
  choice: AgentChoice
  prompt: string
  request: Pick<AgentRequest, 'readOnly' | 'budgetUsd' | 'stopHook' | 'resume'>
  env?: Environment
  signal: AbortSignal
  /** Terminal output, with the events that were read from it. */
  onOutput(text: string, events: AgentEvent[]): void
}

export interface Turn {
  report: AgentReport
  exit: Exit
  cut: Cut | null
}

/** Runs one agent process under the watchdogs. When it returns, nothing that the agent started is left. */
export async function runAgent(call: AgentCall): Promise<Turn> {
  const { session, settings, choice, prompt } = call
  const scratchDir = await mkdtemp(join(session.tmpDir, 'agent-'))
  try {
    const request: AgentRequest = {
      ...call.request,
      model: choice.model,
      // Extra arguments are written for the agent of choice, and would break another CLI.
      args: choice.agent === settings.agent || agents[choice.agent].binary === null ? settings.agentArgs : [],
      scratchDir,
      homeDir: session.homeDir,
      sandboxed: settings.sandbox !== 'none',
      maxSubagents: settings.maxSubagents,
      namedVariables: settings.env,
      userHome: settings.shareAgentConfig && settings.sandbox !== 'none' ? userHome(call.hostEnv) : undefined,
    }
    const stdinFile = join(scratchDir, 'prompt.md')
    await writeFile(stdinFile, prompt)
    return await supervise(call, request, stdinFile)
  } finally {
    await rm(scratchDir, { recursive: true, force: true })
  }
}

async function supervise(call: AgentCall, request: AgentRequest, stdinFile: string): Promise<Turn> {
  const { session, settings, choice, signal } = call
  const agent = agents[choice.agent]
  const command = await agent.prepare(request)
  const launch = await session.launch(
    { ...command, env: { ...command.env, ...call.env } },
    { stdinFile, agent: agent.id },
  )
  const reader = agent.createReader(call.prompt, request)

  let cut: Cut | null = null
  let ending: Promise<void> | undefined
  let lingering: Watchdog | undefined
  let subagents = 0
  let retries = 0

  const terminal = runInTerminal(launch, {
    onData(text) {
      silence.feed()
      const events = reader.push(text)
      call.onOutput(text, events)
      events.forEach(watch)
    },
  })
  const end = (): Promise<void> => (ending ??= terminal.end(settings.stopGraceMs))
  const cutFor = (reason: Cut) => (): void => {
    cut ??= reason
    // A failure to end it is met again below, where `end` is awaited.
    end().catch(() => {})
  }
  const silence = new Watchdog(settings.idleTimeoutMs, cutFor('silent'))
  const timeout = new Watchdog(settings.timeoutMs, cutFor('timeout'))
  const stop = cutFor('stopped')
  signal.addEventListener('abort', stop)
  if (signal.aborted) stop()

  function watch(event: AgentEvent): void {
    if (event.type === 'finished' || event.type === 'text' || event.type === 'tool-call') {
      retries = 0
      lingering?.cancel()
      if (event.type === 'finished') lingering = new Watchdog(settings.resultGraceMs, cutFor('lingered'))
    } else if (event.type === 'subagent-started') {
      if (++subagents > settings.maxSubagents) cutFor('subagents')()
    } else if (event.type === 'retry') {
      const wayOut = settings.fallbacks.length > 0 || ['login', 'account', 'usage-limit'].includes(event.error.kind)
      if (++retries >= RETRIES_WITH_WAY_OUT && wayOut) cutFor('retries')()
    }
  }

  const exit = await terminal.exited
  const ended = ending !== undefined
  for (const watchdog of [silence, timeout, lingering]) watchdog?.cancel()
  signal.removeEventListener('abort', stop)
  await end()
  // A program that catches TERM may well exit with 0, which then says nothing about its work.
  const { events, report } = reader.finish(ended ? { code: null, signal: exit.signal ?? 'SIGTERM' } : exit)
  call.onOutput('', events)
  return { report, exit, cut }
}
