import { sentences } from '@shared/format'
import type { Iteration } from '@shared/model/iteration'
import type { Plan, Task } from '@shared/model/plan'
import type { LineComment } from '@shared/model/review'
import type { Project } from '@main/engine'
import type { GitReader } from '@main/adapters/git'
import { workOf } from '../diffs/diff-files'

const MAX_QUOTED_CHARS = 200

/** Each comment quotes its line, since the code that it is about will be gone. */
export async function composeNote(
  reader: GitReader,
  iteration: Iteration,
  note: string,
  comments: LineComment[],
): Promise<string> {
  const work = comments.length > 0 ? await workOf(reader, iteration, 'before') : null
  const paths = comments.map(({ file }) => file)
  const read = async (tree?: string | null): Promise<Map<string, string>> =>
    tree ? reader.readFiles(tree, paths) : new Map()
  const sides = { old: await read(work?.from), new: await read(work?.to) }
  const lines = comments.map(({ file, line, side, text }) => {
    const code = sides[side].get(file)?.split('\n')[line - 1]?.trim().slice(0, MAX_QUOTED_CHARS)
    return `- ${file}:${line}${side === 'old' ? ', a removed line' : ''}${code ? ` (\`${code}\`)` : ''}: ${text}`
  })
  return [note, lines.join('\n')].filter(Boolean).join('\n\n')
}

/** `own` are the iteration's tasks in today's plan. With none, the next iteration is told, whatever its task. */
export function tellNextAttempt(project: Project, plan: Plan | null, own: Task[], number: number, note: string): void {
  const { tasks, steering, main } = project
  const text = sentences(`The user rejected the work of iteration ${number} in review.`, note)
  if (!plan || own.length === 0) return steering.setRemark(sentences(steering.remark, text))
  for (const { id, done } of own) {
    tasks.addNote(plan, id, { question: null, text })
    if (done) continue
    tasks.update(plan, id, { attempts: 0, parked: null, verified: false, unmergedIn: undefined })
    main.services.inbox.resolve((item) => project.owns(item) && item.taskId === id && item.kind === 'parked')
  }
}
