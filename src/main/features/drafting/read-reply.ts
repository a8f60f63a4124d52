import { getNodeValue, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser'
import { z } from 'zod'
import { type DraftReply, MAX_DRAFT_TASKS } from '@shared/model/draft'
import { explainIssues, parsePlainly } from '@shared/plain-issues'

const MAX_QUESTIONS = 10
/** Prose can hold any number of braces. */
const MAX_OBJECTS_TRIED = 200

const Words = z.string().trim().min(1)
export const Key = z.union([z.string(), z.number()]).transform(String)
export const listOf = <T extends z.ZodType>(item: T): z.ZodType<z.infer<T>[]> =>
  z
    .array(item)
    .nullish()
    .transform((items) => items ?? [])

const Question = z.union([
  z.object({ question: Words, options: listOf(Words) }),
  Words.transform((question) => ({ question, options: [] })),
])
const Asked = z.object({ questions: z.array(Question).min(1).max(MAX_QUESTIONS) })

const DraftedTask = z.object({
  id: Key.optional(),
  title: Words,
  description: z.string().trim().default(''),
  criteria: z.array(Words).min(1),
  dependsOn: listOf(Key),
})
const Drafted = z.object({
  title: z.string().trim().default(''),
  summary: z.string().trim().default(''),
  prd: Words,
  assumptions: listOf(Words),
  tasks: z.array(DraftedTask).min(1).max(MAX_DRAFT_TASKS),
})

/** `fault` is a sentence, for the agent's second try and for the user. */
export type Reading<Reply = DraftReply> = { reply: Reply } | { fault: string }

/** The last object in the text that has tasks or questions, whatever prose or fences stand around it. */
export function findAnswer(text: string): { answer: Record<string, unknown> } | { fault: string } {
  let found: ReturnType<typeof findAnswer> = { fault: 'It holds no JSON object with tasks or questions.' }
  let end = 0
  let tried = 0
  for (const { index } of text.matchAll(/\{\s*"/g)) {
    if (index < end) continue
    if (++tried > MAX_OBJECTS_TRIED) break
    const errors: ParseError[] = []
    const node = parseTree(text.slice(index), errors, { allowTrailingComma: true })
    if (!node) continue
    const value = getNodeValue(node) as Record<string, unknown>
    if (!('tasks' in value || 'questions' in value || 'prd' in value)) continue
    // Whatever follows a whole object is reported as an error too, and is none.
    const code = errors.flatMap(({ error, offset }) => {
      const name = printParseErrorCode(error)
      return offset < node.length || name.startsWith('Close') ? name : []
    })[0]
    found = code ? { fault: `Its JSON is broken or cut short (${code}).` } : { answer: value }
    end = index + node.length
  }
  return found
}

export function faultOf(error: z.ZodError): { fault: string } {
  return { fault: `Its JSON has the wrong shape. ${explainIssues(error, (path) => path.join('.'))}` }
}

function proposalOf({ title, summary, prd, assumptions, tasks: drafted }: z.infer<typeof Drafted>): Reading {
  const tasks = drafted.map(({ id, ...task }, index) => ({ key: id ?? String(index + 1), ...task }))
  const earlier = new Set<string>()
  for (const { key, dependsOn } of tasks) {
    const unknown = dependsOn.find((other) => !earlier.has(other))
    if (unknown !== undefined) return { fault: `Task ${key} depends on ${unknown}, which is not an earlier task.` }
    if (earlier.has(key)) return { fault: `Two tasks have the id ${key}.` }
    earlier.add(key)
  }
  const unstated = assumptions.filter((assumption) => !prd.includes(assumption))
  const appendix = unstated.length > 0 ? `\n\n## Assumptions\n\n- ${unstated.join('\n- ')}` : ''
  return { reply: { kind: 'proposal', proposal: { title, summary, prd: `${prd}${appendix}\n`, tasks }, assumptions } }
}

export function readReply(text: string, mayAsk: boolean): Reading {
  const found = findAnswer(text)
  if ('fault' in found) return found
  const { answer } = found
  const hasTasks = Array.isArray(answer.tasks) && answer.tasks.length > 0
  if (hasTasks || !('questions' in answer)) {
    const { data, error } = parsePlainly(Drafted, answer)
    return data ? proposalOf(data) : faultOf(error)
  }
  if (!mayAsk) return { fault: 'It asks questions, and a draft was needed.' }
  const { data, error } = parsePlainly(Asked, answer)
  return data ? { reply: { kind: 'questions', questions: data.questions } } : faultOf(error)
}
