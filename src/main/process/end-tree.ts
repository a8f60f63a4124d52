import { execFile } from 'node:child_process'
import { setTimeout as delay } from 'node:timers/promises'
import { listProcesses, type ProcessRow } from './process-table'

export interface Tree {
  /** A child of this process that leads its own process group. It may have exited already. */
  pid?: number
  /** From `withMarks`. */
  mark: string
}

const FIRST_POLL_MS = 5
const LAST_POLL_MS = 100
/** A process stuck in the kernel, or one that became another user's, outlasts KILL. */
const KILL_WAIT_MS = 5000

/** TERM, the grace time, KILL. Resolves when the tree has gone, after one look if it already has. */
export async function endTree(tree: Tree, graceMs: number): Promise<void> {
  if (process.platform === 'win32') return endWindowsTree(tree)
  const known = new Set<string>()
  const killAt = performance.now() + graceMs
  for (let pollMs = FIRST_POLL_MS, first = true; ; pollMs = Math.min(pollMs * 2, LAST_POLL_MS), first = false) {
    const members = membersOf(await listProcesses(), tree, known, process.pid)
    const overdueMs = performance.now() - killAt
    if (members.length === 0 || (!first && overdueMs > KILL_WAIT_MS && members.every((row) => known.has(idOf(row)))))
      return
    for (const row of members) {
      known.add(idOf(row))
      if (graceMs === 0 || (!first && overdueMs >= 0)) signal(row.pid, 'SIGKILL')
      // Only at first: what starts later may be the clean-up that TERM set off. CONT lets a stopped process act on it.
      else if (first) for (const name of ['SIGTERM', 'SIGCONT'] as const) signal(row.pid, name)
    }
    await delay(pollMs)
  }
}

const idOf = (row: ProcessRow): string => `${row.pid} ${row.started}`

/** `known` holds earlier members, which stay members after the parent that linked them has died. */
export function membersOf(table: ProcessRow[], tree: Tree, known: Set<string>, self: number): ProcessRow[] {
  const byPid = new Map(table.map((row) => [row.pid, row]))
  const spared = new Set<number>()
  for (let row = byPid.get(self); row && !spared.has(row.pid); row = byPid.get(row.parent)) spared.add(row.pid)

  const pids = new Set<number>()
  if (tree.pid !== undefined && tree.pid > 1 && !spared.has(tree.pid)) {
    // A live process of that number that is not our child is a stranger that was given a freed pid.
    const root = byPid.get(tree.pid)
    if (!root || root.parent === self) pids.add(tree.pid)
  }
  const belongs = (row: ProcessRow): boolean =>
    row.marks.includes(tree.mark) || known.has(idOf(row)) || pids.has(row.parent) || pids.has(row.group)
  for (let before = -1; before !== pids.size;) {
    before = pids.size
    for (const row of table) if (!spared.has(row.pid) && belongs(row)) pids.add(row.pid)
  }
  return table.filter((row) => pids.has(row.pid))
}

export function signal(pid: number, name: NodeJS.Signals): void {
  try {
    process.kill(pid, name)
  } catch {
    // It has gone since it was listed.
  }
}

/** Windows has no TERM and shows no process's environment, so ancestry is all there is. */
function endWindowsTree({ pid }: Tree): Promise<void> {
  return new Promise((resolve) => {
    if (pid === undefined) resolve()
    else execFile('taskkill', ['/pid', String(pid), '/t', '/f'], { windowsHide: true }, () => resolve())
  })
}
