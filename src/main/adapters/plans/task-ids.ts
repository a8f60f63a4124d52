import { createHash } from 'node:crypto'
import type { Task } from '@shared/model/plan'
import { MADE_ID } from '@shared/task-names'

/** A task as its file has it, perhaps without an id. */
export type ReadTask = Omit<Task, 'id'> & {
  id: string | null
  /** The place of its parent in the list, where that may have no id yet. */
  parentIndex?: number
}

export function readTask(known: Pick<ReadTask, 'id' | 'title' | 'done' | 'line'> & Partial<ReadTask>): ReadTask {
  const { id, title, done, line, ...rest } = known
  return {
    id,
    title,
    description: '',
    criteria: [],
    steps: [],
    priority: null,
    dependsOn: [],
    done,
    optional: false,
    section: null,
    specFile: null,
    line,
    parent: null,
    stage: null,
    parallel: null,
    details: '',
    ...rest,
  }
}

/** The share of letter pairs that a reworded title must keep. */
const MIN_LIKENESS = 0.6
/** How far apart a title and its rewording are looked for among the unmatched, which keeps matching linear. */
const SEARCH_REACH = 10
const COMPARED_CHARS = 200

/** Without case, emphasis, punctuation or emoji, which agents add when they tick. */
export const wordsOf = (title: string): string =>
  title
    .normalize('NFC')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, ' ')
    .trim()

const placeOf = (task: ReadTask): string => `${task.title}\n${wordsOf(task.section ?? '')}`

function pairsOf(words: string): Set<string> {
  const length = Math.min(words.length, COMPARED_CHARS)
  return new Set(Array.from({ length: Math.max(length - 1, 0) }, (_, at) => words.slice(at, at + 2)))
}

interface Wording {
  words: string
  pairs: Set<string>
}

function wordingOf(task: ReadTask): Wording {
  const words = wordsOf(task.title)
  return { words, pairs: pairsOf(words) }
}

function likeness(before: Wording, after: Wording): number {
  let shared = 0
  for (const pair of before.pairs) if (after.pairs.has(pair)) shared++
  const score = (2 * shared) / (before.pairs.size + after.pairs.size || 1)
  const noteAppended = after.words.startsWith(`${before.words} `)
  return noteAppended ? 1 + score : score
}

/** Pairs tasks with those of the last reading: by the same title first, then by the most alike. */
function inheritIds(tasks: ReadTask[], previous: Task[]): Map<ReadTask, string> {
  const ids = new Map<ReadTask, string>()
  const unclaimed = new Set(previous)
  const claim = (task: ReadTask, earlier: Task | undefined): void => {
    if (earlier && !ids.has(task) && unclaimed.delete(earlier)) ids.set(task, earlier.id)
  }
  const unmatched = (): ReadTask[] => tasks.filter((task) => !ids.has(task))

  for (const keyOf of [placeOf, (task: ReadTask) => wordsOf(task.title)]) {
    const byKey = new Map<string, Task[]>()
    for (const earlier of [...unclaimed].reverse()) {
      const key = keyOf(earlier)
      if (!byKey.get(key)?.push(earlier)) byKey.set(key, [earlier])
    }
    for (const task of unmatched()) claim(task, byKey.get(keyOf(task))?.pop())
  }

  const left = [...unclaimed].map((earlier) => ({ earlier, wording: wordingOf(earlier) }))
  if (left.length === 0) return ids
  const candidates = unmatched().flatMap((task, index, all) => {
    const wording = wordingOf(task)
    const middle = Math.floor((index * left.length) / all.length)
    return left
      .slice(Math.max(0, middle - SEARCH_REACH), middle + SEARCH_REACH + 1)
      .map((other) => ({ task, earlier: other.earlier, score: likeness(other.wording, wording) }))
      .filter(({ score }) => score >= MIN_LIKENESS)
  })
  for (const { task, earlier } of candidates.sort((a, b) => b.score - a.score)) claim(task, earlier)
  return ids
}

/** Gives every task an id of its own. A repeated id in the file becomes `ID#2`, `ID#3` and so on. */
export function assignIds(tasks: ReadTask[], previous: Task[] = []): Task[] {
  const written = new Set(tasks.map((task) => task.id))
  const nameless = tasks.filter((task) => task.id === null)
  const inherited = inheritIds(
    nameless,
    previous.filter(({ id }) => MADE_ID.test(id) && !written.has(id)),
  )

  const titleCounts = new Map<string, number>()
  for (const words of nameless.map((task) => wordsOf(task.title))) {
    titleCounts.set(words, (titleCounts.get(words) ?? 0) + 1)
  }
  const madeId = (task: ReadTask): string => {
    const words = wordsOf(task.title)
    const key = titleCounts.get(words) === 1 ? words : [placeOf(task), task.description, ...task.steps].join('\n')
    return `t-${createHash('sha256').update(key).digest('hex').slice(0, 6)}`
  }

  const taken = new Set(inherited.values())
  const repeats = new Map<string, number>()
  const unique = (base: string, separator: string): string => {
    let id = base
    while (taken.has(id)) {
      repeats.set(base, (repeats.get(base) ?? 1) + 1)
      id = `${base}${separator}${repeats.get(base)}`
    }
    taken.add(id)
    return id
  }
  const ids = tasks.map(
    (task) => inherited.get(task) ?? (task.id === null ? unique(madeId(task), '-') : unique(task.id, '#')),
  )
  return tasks.map(({ parentIndex = -1, ...task }, index) => ({
    ...task,
    id: ids[index] ?? '',
    parent: ids[parentIndex] ?? task.parent,
  }))
}

/** The first id after this one, in its series and of its width, that is not taken. */
export function idAfter(id: string, taken: ReadonlySet<string>): string {
  const [, prefix = `${id}-`, digits = '1'] = /^(.*?)(\d{1,12})$/.exec(id) ?? []
  for (let number = Number(digits) + 1; ; number++) {
    const next = prefix + String(number).padStart(digits.length, '0')
    if (!taken.has(next)) return next
  }
}
