import { mkdir, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { messageOf } from '@shared/errors'
import { DAY_MS } from '@shared/format'
import type { AgentEvent } from '@shared/model/agent'
import type { Iteration } from '@shared/model/iteration'
import type { AgentRequest } from '../../agents/agent'
import { agents } from '../../agents/registry'
import type { Assignment } from '../../loop/assignment'
import { failingChecks } from '../../loop/verdict'
import { renderEvent } from '../../terminal/render-event'
import { openTranscript } from '../../terminal/transcript'
import { PROMPT_FILE } from '../folders'
import { checkCommands } from './checking'
import { promptFor } from './prompt'
import { takePulse } from './pulse'
import { runAgent, type Turn } from './run-agent'
import type { Shift } from './shift'

const CONVERSATION_LIFE_MS = DAY_MS

/** The agent's part of an iteration: its prompt, its process, and its output on disk and on screen. */
export async function work(
  shift: Shift,
  iteration: Iteration,
  assignment: Assignment,
  budgetUsd: number | null,
): Promise<Turn> {
  const { repo, settings, session, signal } = shift
  const commands = checkCommands(repo, settings)
  const prompt = promptFor(repo, settings, repo.plan.lastRead(), assignment, commands)
  const dir = repo.services.folders.transcript(repo.id, iteration.iteration)
  await mkdir(dir, { recursive: true })
  await writeFile(join(dir, PROMPT_FILE), prompt)

  const { conversation } = repo.ledger.value
  const keepsContext = settings.keepContext && agents[iteration.agent].canResume
  const resumable =
    conversation?.agent === iteration.agent && Date.now() - conversation.startedAt < CONVERSATION_LIFE_MS
  const resume = keepsContext && resumable ? conversation : null

  const transcript = openTranscript(dir)
  shift.show('Working')
  const pulse = takePulse(shift)
  try {
    const turn = await runAgent({
      session,
      settings,
      hostEnv: shift.hostEnv,
      choice: { agent: iteration.agent, model: iteration.model },
      prompt,
      request: { readOnly: false, budgetUsd, resume, stopHook: stopHookFor(shift, assignment, commands) },
      env: { NIGHTLOOP_ITERATION: String(iteration.iteration), NIGHTLOOP_TASK_ID: iteration.taskId ?? '' },
      signal,
      onOutput(text, events) {
        transcript.writeOutput(text)
        transcript.writeEvents(events)
        repo.screens.raw.write(text)
        const now = new Date()
        pulse.beat(now)
        for (const event of events) {
          repo.screens.readable.write(renderEvent(event, now))
          follow(shift, iteration, event)
        }
      },
    })
    const next = keepsContext && turn.report.error?.kind !== 'crash' ? (turn.report.conversation ?? resume) : null
    const startedAt = resume?.startedAt ?? Date.now()
    repo.ledger.update({ conversation: next && { ...next, agent: iteration.agent, startedAt } })
    return turn
  } finally {
    pulse.stop()
    await transcript.close().catch((error: unknown) => repo.warn(messageOf(error)))
  }
}

/** The agent is held only to checks that it can be blamed for, unless repairing the others is its job. */
function stopHookFor({ repo, settings }: Shift, assignment: Assignment, commands: string[]): AgentRequest['stopHook'] {
  const excused = assignment.kind === 'repair' ? [] : failingChecks(repo.ledger.value.accepted?.checks ?? [])
  const checks = commands.filter((command) => !excused.some((check) => check.command === command))
  if (settings.stopHookRounds === 0 || checks.length === 0) return null
  return { checks, rounds: settings.stopHookRounds, timeoutMs: settings.checkTimeoutMs }
}

function follow(shift: Shift, iteration: Iteration, event: AgentEvent): void {
  const { store, fleet, night, changes, log } = shift.repo.services
  try {
    if (event.type === 'tool-call') shift.show(event.activity)
    else if (event.type === 'retry') shift.show('Retrying')
    else if (event.type === 'quota') {
      const until = event.resetsAt ?? Date.now() + shift.settings.limitWaitMs
      fleet.setGate(iteration.agent, { quota: { used: event.used, resetsAt: event.resetsAt, until } })
    } else if (event.type === 'usage') {
      // Saved as it comes, so that the shared budget sees it and a crash does not forget it.
      store.iterations.update(iteration.repoId, iteration.iteration, event.usage)
      night.recount()
      changes.send()
    }
  } catch (error) {
    log.error({ err: error }, 'Usage could not be saved')
  }
}
