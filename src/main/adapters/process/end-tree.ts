import { setTimeout as delay } from 'node:timers/promises'
import { recordedMembers } from './descendants'
import { isRunning, listProcesses, type ProcessRow } from './process-table'
import { systemOutput } from './system-program'
import { idOf, membersOf, type Tree } from './tree-members'

const FIRST_POLL_MS = 5
const LAST_POLL_MS = 100
/** A process stuck in the kernel, or one that became another user's, outlasts KILL. */
const MAX_KILL_ROUNDS = 50

/** TERM, the grace time, KILL. Resolves when the tree has gone, after one look if it already has. */
export async function endTree(tree: Tree, graceMs: number): Promise<void> {
  if (process.platform === 'win32') return endWindowsTree(tree)
  const known = new Set(recordedMembers(tree.mark))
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
