import { addUsage, UNKNOWN_USAGE, type AgentEvent, type Usage } from '@shared/model/agent'
import type { DraftBrief, DraftProblem, DraftProgress, DraftReply, DraftResult } from '@shared/model/draft'
import { type RepoSettings, withOverrides } from '@shared/model/settings'
import { consult, endingOfError, endOf, requireTools, type Checkout, type Engine, type Turn } from '@main/engine'
import type { Environment } from '@main/adapters/process/command'
import { loginEnvironment } from '@main/adapters/process/login-environment'
import { allowanceOf, budgetMessage, isUsedUp } from './allowance'
import { draftPrompt, secondTryPrompt } from './prompt'
import { readReply, type Reading } from './read-reply'

const TRIES = 2
const STEPS_KEPT = 8
const MAX_STEP_CHARS = 200
const MAX_SHOWN_ANSWER_CHARS = 20_000

/** What the agent is asked, and how its answer is read. */
export interface Inquiry<Reply> {
  prompt: string
  read(answer: string): Reading<Reply>
}

export type Answered<Reply> = Omit<DraftResult, 'reply'> & { reply: Reply | null }

export function draftInquiry(checkout: Checkout, brief: DraftBrief): Inquiry<DraftReply> {
  return { prompt: draftPrompt(brief, checkout.plan.shown), read: (answer) => readReply(answer, brief.mayAsk) }
}

export interface DraftRequest<Reply = unknown> {
  checkout: Checkout
  inquiry: Inquiry<Reply>
  /** By this draft's earlier calls. */
  spent: Usage
  overrides?: Partial<RepoSettings>
  /** The calling command's variables; the app uses the login shell's. */
  env?: Environment
  signal: AbortSignal
  onProgress(progress: DraftProgress): void
}

function settingsFor({ checkout, overrides = {} }: DraftRequest): RepoSettings {
  return { ...withOverrides(checkout.savedSettings(), overrides), fallbacks: [], secondOpinion: null }
}

function stepOf(event: AgentEvent): DraftProgress['steps'] {
  if (event.type === 'tool-call') return [{ tool: event.tool, text: event.summary.slice(0, MAX_STEP_CHARS) }]
  if (event.type === 'retry') return [{ tool: 'Retry', text: event.error.message.slice(0, MAX_STEP_CHARS) }]
  const line = event.type === 'text' || event.type === 'output' ? event.text.trim().split('\n')[0] : undefined
  // Sentences are shown, and the JSON of the answer is not.
  return line && /^\p{L}/u.test(line) ? [{ tool: '', text: line.slice(0, MAX_STEP_CHARS) }] : []
}

function problemOf(turn: Turn, settings: RepoSettings): Omit<DraftProblem, 'answer'> {
  const end = endOf(turn, { kind: null, text: '', ralphStatus: null }, settings, false)
  const message = 'reason' in end ? end.reason : 'The agent gave no answer.'
  return { outcome: ['login', 'account'].includes(turn.report.error?.kind ?? '') ? 'login-needed' : 'stalled', message }
}

/** Has the agent read the repository and answer. An answer that cannot be used gets one more try. Never throws. */
export async function askAgent<Reply>(engine: Engine, request: DraftRequest<Reply>): Promise<Answered<Reply>> {
  const { checkout, inquiry, signal } = request
  const settings = settingsFor(request)
  let usage = request.spent
  let steps: DraftProgress['steps'] = []
  let answer: string | null = null
  const failed = (problem: Omit<DraftProblem, 'answer'>): Answered<Reply> => ({
    usage,
    reply: null,
    problem: { ...problem, answer: answer?.slice(-MAX_SHOWN_ANSWER_CHARS) || null },
  })

  /** Null when the budget allowed no answer. */
  async function call(prompt: string, hostEnv: Environment): Promise<Turn | null> {
    const allowance = allowanceOf(engine, settings, usage)
    if (isUsedUp(allowance, UNKNOWN_USAGE)) return null
    const before = usage
    const cutOff = new AbortController()
    const cut = (): void => cutOff.abort()
    signal.throwIfAborted()
    signal.addEventListener('abort', cut)
    const turn = await consult({
      checkout,
      settings,
      hostEnv,
      choice: { agent: settings.agent, model: settings.model },
      prompt,
      budgetUsd: Number.isFinite(allowance.dollars) ? allowance.dollars : null,
      signal: cutOff.signal,
      onEvents(events) {
        for (const event of events) {
          if (event.type !== 'usage') continue
          usage = addUsage(before, event.usage)
          if (isUsedUp(allowance, event.usage)) cut()
        }
        steps = [...steps, ...events.flatMap(stepOf)].slice(-STEPS_KEPT)
        if (events.length > 0) request.onProgress({ usage, steps })
      },
    }).finally(() => signal.removeEventListener('abort', cut))
    usage = addUsage(before, turn.report.usage)
    engine.night.addAside(turn.report.usage)
    engine.changes.send()
    signal.throwIfAborted()
    const ranOut = cutOff.signal.aborted || turn.report.error?.kind === 'budget'
    return ranOut && !turn.report.clean ? null : turn
  }

  try {
    const hostEnv = request.env ?? (await loginEnvironment())
    await requireTools(checkout.path, settings, hostEnv)
    const { maxCostUsd, maxTokens } = engine.settings.value
    // Last night's spending must not count against today's draft.
    if ((maxCostUsd ?? maxTokens) !== null && !engine.checkouts.all().some(({ run }) => run))
      engine.night.beginIfRested()

    for (let tries = 1, prompt = inquiry.prompt; ; tries++) {
      const turn = await call(prompt, hostEnv)
      if (!turn) return failed({ outcome: 'budget', message: budgetMessage(usage) })
      if (!turn.report.clean) return failed(problemOf(turn, settings))
      answer = turn.report.finalMessage
      const reading = inquiry.read(answer)
      if ('reply' in reading) return { usage, reply: reading.reply, problem: null }
      if (tries === TRIES) {
        const message = `The agent’s answer could not be used, twice. ${reading.fault} Try again, or choose another model.`
        return failed({ outcome: 'plan-error', message })
      }
      prompt = secondTryPrompt(inquiry.prompt, answer, reading.fault)
      steps = [{ tool: 'Retry', text: `The answer could not be used. ${reading.fault}` }]
      request.onProgress({ usage, steps })
    }
  } catch (error) {
    return failed(signal.aborted ? { outcome: 'stopped', message: 'Drafting was cancelled.' } : endingOfError(error))
  }
}
