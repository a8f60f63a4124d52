import { setTimeout as delay } from 'node:timers/promises'
import { isRunning, listProcesses, type ProcessRow } from './process-table'
import { systemOutput } from './system-program'

export interface Tree {
  /** A child of this process that leads its own process group. It may have exited already. */
  pid?: number
  /** From `withMarks`. */
  mark?: string
  /** Our own children are wrappers whose exit kills the rest outright, so they are held still and ended last. */
  wrapped?: boolean
}

const FIRST_POLL_MS = 5
const LAST_POLL_MS = 100
/** A process stuck in the kernel, or one that became another user's, outlasts KILL. */
const MAX_KILL_ROUNDS = 50

/** TERM, the grace time, KILL. Resolves when the tree has gone, after one look if it already has. */
export async function endTree(tree: Tree, graceMs: number): Promise<void> {
  if (process.platform === 'win32') return endWindowsTree(tree)
  const known = new Set<string>()
  const look = async (): Promise<ProcessRow[]> => {
    const members = membersOf(await listProcesses(), tree, known, process.pid)
    for (const row of members) known.add(idOf(row))
    return members
  }
  const members = await look().catch((error: unknown) => killGroup(tree, error))
  if (!tree.wrapped || members.length === 0) return endAll(members, look, graceMs)

  const isInner = (row: ProcessRow): boolean => row.parent !== process.pid
  for (const row of members) if (!isInner(row)) signal(row.pid, 'SIGSTOP')
  await endAll(members.filter(isInner), async () => (await look()).filter(isInner), graceMs)
  await endAll(await look(), look, graceMs)
}

/** Inside the sandbox on macOS, `ps` cannot be run. The process group is then all that is known of the tree. */
function killGroup({ pid }: Tree, error: unknown): ProcessRow[] {
  if (pid === undefined || pid <= 1) throw error
  signal(-pid, 'SIGKILL')
  return []
}

async function endAll(first: ProcessRow[], look: () => Promise<ProcessRow[]>, graceMs: number): Promise<void> {
  // Only these get TERM: what starts later may be their clean-up. CONT lets a stopped process act on it.
  for (const name of ['SIGTERM', 'SIGCONT'] as const) for (const row of first) signal(row.pid, name)
  const killAt = performance.now() + graceMs
  let members = first
  for (let pollMs = FIRST_POLL_MS, kills = 0; members.length > 0 && kills < MAX_KILL_ROUNDS; pollMs *= 2) {
    if (performance.now() >= killAt) {
      for (const row of members) signal(row.pid, 'SIGKILL')
      kills++
    }
    await delay(Math.min(pollMs, LAST_POLL_MS))
    members = await look()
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
    // The pid may have been freed and given to a stranger, or to a child of ours that has another tree's mark.
    const root = byPid.get(tree.pid)
    const inherited = byPid.get(self)?.marks ?? []
    if (!root || (root.parent === self && root.marks.every((mark) => inherited.includes(mark)))) pids.add(tree.pid)
  }
  const belongs = (row: ProcessRow): boolean =>
    row.marks.some((mark) => mark === tree.mark) || known.has(idOf(row)) || pids.has(row.parent) || pids.has(row.group)
  for (let before = -1; before !== pids.size;) {
    before = pids.size
    for (const row of table) if (!spared.has(row.pid) && belongs(row)) pids.add(row.pid)
  }
  return table.filter((row) => pids.has(row.pid))
}

function signal(pid: number, name: NodeJS.Signals): void {
  try {
    process.kill(pid, name)
  } catch {
    // It has gone since it was listed.
  }
}

/** Windows has no TERM and shows no process's environment, so ancestry is all there is. */
async function endWindowsTree({ pid }: Tree): Promise<void> {
  // The number of a process that has exited soon goes to a stranger.
  if (pid === undefined || !isRunning(pid)) return
  await systemOutput('taskkill.exe', ['/pid', String(pid), '/t', '/f']).catch(() => undefined)
}
