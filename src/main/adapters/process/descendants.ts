import type { Launch } from './command'
import { MARKS_VARIABLE } from './marks'
import { listProcesses } from './process-table'
import { idOf, membersOf, type Tree } from './tree-members'

// An orphan is found by the mark in its environment, but macOS hides that of its own programs, shells included, and
// any program can clear it. So trees are also looked at while their parents live.

export const RECORD_EVERY_MS = 1000

interface Recording {
  tree: Tree
  marks: string[]
  members: Set<string>
}

const recordings = new Set<Recording>()
let timer: NodeJS.Timeout | undefined

/** Remembers what the process spawned as `pid` starts, for as long as any of it lives. */
export function recordDescendants(pid: number, { env, contained }: Pick<Launch, 'env' | 'contained'>): void {
  const marks = env[MARKS_VARIABLE]?.split(',')
  if (!marks || contained || process.platform === 'win32') return
  recordings.add({ tree: { pid, mark: marks.at(-1) }, marks, members: new Set() })
  timer ??= setTimeout(() => void look(), RECORD_EVERY_MS).unref()
}

/** The processes last seen in the trees that were launched with this mark. */
export function recordedMembers(mark: string | undefined): string[] {
  return [...recordings].flatMap(({ marks, members }) => (mark && marks.includes(mark) ? [...members] : []))
}

async function look(): Promise<void> {
  // One that starts during the listing is not in it, and would be taken for ended.
  const listed = [...recordings]
  const table = await listProcesses().catch(() => null)
  for (const recording of listed) {
    if (table) recording.members = new Set(membersOf(table, recording.tree, recording.members, process.pid).map(idOf))
    if (table && recording.members.size === 0) recordings.delete(recording)
  }
  timer = recordings.size > 0 ? setTimeout(() => void look(), RECORD_EVERY_MS).unref() : undefined
}
