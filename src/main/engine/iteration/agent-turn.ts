import { mkdir, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { messageOf } from '@shared/errors'
import { DAY_MS } from '@shared/format'
import type { AgentEvent } from '@shared/model/agent'
import type { Iteration } from '@shared/model/iteration'
import type { AgentRequest } from '@main/adapters/agents/agent'
import { declaresDone } from '@main/adapters/agents/claims'
import { agents } from '@main/adapters/agents/registry'
import type { Assignment } from '@main/rules/assignment'
import { failingChecks } from '@main/rules/verdict'
import { renderEvent } from '@main/adapters/terminal/render-event'
import { openTranscript } from '@main/adapters/terminal/transcript'
import { HEARTBEAT_FILE, PROMPT_FILE } from '../folders'
import { checkCommands } from '../checkout/checks'
import { markingVariables } from '../checkout/ownership'
import { promptFor } from './prompt'
import { startHeartbeat } from './heartbeat'
import { runAgent, type Turn } from './run-agent'
import type { RunContext } from '../run/context'

const CONVERSATION_LIFE_MS = DAY_MS
const LAST_WORDS_CHARS = 2000

/** The agent's part of an iteration: its prompt, its process, and its output on disk and on screen. */
export async function runAgentTurn(
  context: RunContext,
  iteration: Iteration,
  assignment: Assignment,
  budgetUsd: number | null,
): Promise<{ turn: Turn; iteration: Iteration }> {
  const { checkout, settings, session, signal } = context
  const commands = checkCommands(checkout, settings)
  const prompt = promptFor(checkout, settings, checkout.plan.lastRead(), assignment, commands, context.lane?.beside())
  const dir = checkout.services.folders.transcript(iteration.repoId, iteration.iteration)
  await mkdir(dir, { recursive: true })
  await writeFile(join(dir, PROMPT_FILE), prompt)

  const { conversation } = checkout.facts.value
  const keepsContext = settings.keepContext && agents[iteration.agent].canResume
  const resumable =
    conversation?.agent === iteration.agent && Date.now() - conversation.startedAt < CONVERSATION_LIFE_MS
  const resume = keepsContext && resumable ? conversation : null

  const transcript = openTranscript(dir)
  context.activity.show('Working')
  const heartbeat = startHeartbeat(context.activity, settings.idleTimeoutMs, join(dir, HEARTBEAT_FILE))
  try {
    const turn = await runAgent({
      session,
      settings,
      hostEnv: context.hostEnv,
      choice: { agent: iteration.agent, model: iteration.model },
      prompt,
      request: { readOnly: false, budgetUsd, resume, stopHook: stopHookFor(context, assignment, commands) },
      env: {
        ...markingVariables(checkout),
        NIGHTLOOP_ITERATION: String(iteration.iteration),
        NIGHTLOOP_TASK_ID: iteration.taskId ?? '',
      },
      signal,
      onOutput(text, events) {
        transcript.writeOutput(text)
        transcript.writeEvents(events)
        checkout.screens.raw.write(text)
        const now = new Date()
        heartbeat.beat(now)
        for (const event of events) {
          checkout.screens.readable.write(renderEvent(event, now))
          follow(context, iteration, event)
        }
      },
    })
    const next = keepsContext && turn.report.error?.kind !== 'crash' ? (turn.report.conversation ?? resume) : null
    const startedAt = resume?.startedAt ?? Date.now()
    checkout.facts.update({ conversation: next && { ...next, agent: iteration.agent, startedAt } })
    const spent = {
      ...iteration,
      ...turn.report.usage,
      lastWords: turn.report.finalMessage.trim().slice(-LAST_WORDS_CHARS),
      ...(settings.issues !== null && { declaredDone: declaresDone(turn.report, iteration.taskId ?? '') }),
    }
    checkout.history.save(spent)
    // A git command that was ended in the middle leaves its lock behind.
    if (!turn.report.clean) await context.workspace.obstacle()
    return { turn, iteration: spent }
  } finally {
    heartbeat.stop()
    await transcript.close().catch((error: unknown) => checkout.warn(messageOf(error)))
  }
}

/** The agent is held only to checks that it can be blamed for, unless repairing the others is its job. */
function stopHookFor(
  { checkout, settings }: RunContext,
  assignment: Assignment,
  commands: string[],
): AgentRequest['stopHook'] {
  const excused = assignment.kind === 'repair' ? [] : failingChecks(checkout.state.value.accepted?.checks ?? [])
  const checks = commands.filter((command) => !excused.some((check) => check.command === command))
  if (settings.stopHookRounds === 0 || checks.length === 0) return null
  return { checks, rounds: settings.stopHookRounds, timeoutMs: settings.checkTimeoutMs }
}

function follow(context: RunContext, iteration: Iteration, event: AgentEvent): void {
  const { store, fleet, log } = context.checkout.services
  try {
    if (event.type === 'tool-call') context.activity.show(event.activity)
    else if (event.type === 'retry') context.activity.show('Retrying')
    else if (event.type === 'quota') {
      const until = event.resetsAt ?? Date.now() + context.settings.limitWaitMs
      fleet.setGate(iteration.agent, { quota: { used: event.used, resetsAt: event.resetsAt, until } })
    } else if (event.type === 'usage') {
      // Saved as it comes, so that the shared budget sees it and a crash does not forget it.
      store.iterations.update(iteration.repoId, iteration.iteration, event.usage)
    }
  } catch (error) {
    log.error({ err: error }, 'Usage could not be saved')
  }
}
