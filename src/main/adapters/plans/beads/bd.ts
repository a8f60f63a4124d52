import { isDeepStrictEqual } from 'node:util'
import { NightloopError } from '@shared/errors'
import type { Task } from '@shared/model/plan'
import type { Exec } from '../../process/command'
import { issueKeys } from '../formats/beads'

const TIMEOUT_MS = 60_000
const FLAGS: Record<string, string> = { acceptance_criteria: 'acceptance' }

/** `exec` must be a sandbox's: `bd` runs hooks that the repository holds. `--sandbox` keeps it from syncing with a remote. */
async function bd(exec: Exec, args: string[], signal?: AbortSignal): Promise<string> {
  const { code, stdout, stderr, timedOut } = await exec(
    { argv: ['bd', '--sandbox', ...args] },
    { timeoutMs: TIMEOUT_MS, signal },
  )
  if (code === 0) return stdout.toString()
  const cause = timedOut ? 'it did not answer in a minute' : (stderr.trim().split('\n')[0] ?? '') || `exit code ${code}`
  throw new NightloopError(
    'plan-error',
    `bd ${args[0]} failed: ${cause}. Check that Beads is installed and works in this project.`,
  )
}

/** The issues as the database has them now: the text for the plan's file. */
export function exportBeads(exec: Exec, signal?: AbortSignal): Promise<string> {
  return bd(exec, ['export'], signal)
}

/** Makes in the database the changes from `before` to `after`. It never creates or deletes an issue. */
export async function pushToBeads(exec: Exec, before: Task[], after: Task[], signal?: AbortSignal): Promise<void> {
  const earlier = new Map(before.map((task) => [task.id, task]))
  for (const task of after) {
    const old = earlier.get(task.id)
    if (!old) continue
    const was = issueKeys(old)
    const flags = Object.entries(issueKeys(task))
      .filter(([key, value]) => !isDeepStrictEqual(value, was[key]))
      .map(([key, value]) => `--${FLAGS[key] ?? key}=${value}`)
    if (flags.length > 0) await bd(exec, ['update', ...flags, '--', task.id], signal)
    if (task.done !== old.done)
      await bd(exec, [...(task.done ? ['close', '--force'] : ['reopen']), '--', task.id], signal)
  }
}
