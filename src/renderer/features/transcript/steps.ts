import type { AgentEvent } from '@shared/model/agent'
import type { TranscriptEntry } from '@shared/model/transcript'

export type EntryOf<Type extends AgentEvent['type']> = TranscriptEntry & { event: Extract<AgentEvent, { type: Type }> }

/** `cursor` is that of its first entry. Only part of a transcript is held, so either half of a tool's use may be absent. */
export type Step = { cursor: number } & (
  | { kind: 'said'; entry: EntryOf<'text' | 'output' | 'retry' | 'error'> }
  | { kind: 'tool'; call?: EntryOf<'tool-call'>; result?: EntryOf<'tool-result'> }
  | { kind: 'subagent'; description: string; steps: Step[] }
)

type StepOf<Kind extends Step['kind']> = Extract<Step, { kind: Kind }>

/** Joins each tool call with its result, and gathers what a subagent did under it. */
export function stepsOf(entries: TranscriptEntry[]): Step[] {
  const top: Step[] = []
  const subagents = new Map<string, StepOf<'subagent'>>()
  const unanswered = new Map<string, StepOf<'tool'>>()
  const subagentOf = (id: string, cursor: number, description = ''): StepOf<'subagent'> => {
    const known = subagents.get(id)
    if (known) return known
    const step = { kind: 'subagent' as const, cursor, description, steps: [] }
    subagents.set(id, step)
    top.push(step)
    return step
  }
  for (const entry of entries) {
    const { cursor, event } = entry
    const add = (step: Step): unknown =>
      ('subagent' in event && event.subagent !== null ? subagentOf(event.subagent, cursor).steps : top).push(step)
    switch (event.type) {
      case 'subagent-started':
        subagentOf(event.id, cursor, event.description)
        break
      case 'tool-call': {
        const step = { kind: 'tool' as const, cursor, call: { ...entry, event } }
        unanswered.set(event.id, step)
        add(step)
        break
      }
      case 'tool-result': {
        const step = unanswered.get(event.id)
        if (step) step.result = { ...entry, event }
        else add({ kind: 'tool', cursor, result: { ...entry, event } })
        unanswered.delete(event.id)
        break
      }
      case 'text':
      case 'output':
      case 'retry':
      case 'error':
        add({ kind: 'said', cursor, entry: { ...entry, event } })
        break
      default:
        break
    }
  }
  return top
}

/** Whether the entry at `cursor` is shown by this step, or by one within it. */
export function holds(step: Step, cursor: number | null): boolean {
  if (step.cursor === cursor) return true
  if (step.kind === 'tool') return step.result?.cursor === cursor
  return step.kind === 'subagent' && step.steps.some((inner) => holds(inner, cursor))
}
