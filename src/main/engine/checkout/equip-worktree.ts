import { writeFile } from 'node:fs/promises'
import { randomUUID } from 'node:crypto'
import { join } from 'node:path'
import { z } from 'zod'
import { NightloopError } from '@shared/errors'
import { formatDuration } from '@shared/format'
import type { CheckResult } from '@shared/model/iteration'
import { runCommand } from '@main/adapters/checks/run-checks'
import { placeSubmodules } from '@main/adapters/git/submodules'
import { readPlainFile } from '@main/adapters/process/plain-file'
import { typedLine } from '@main/adapters/process/shell'
import type { SandboxSession } from '@main/adapters/sandboxes/sandbox'
import type { Checkout } from './checkout'
import { copyIgnored } from './copy-ignored'
import { copyVirtualenvs } from './copy-virtualenvs'
import type { SandboxedCheckout } from './sandboxed'
import { lockfileStamp, setUpCommandOf } from './set-up-command'

const OUTPUT_CHARS = 2000

/** The set-up command that last passed in a worktree, and the lockfiles as they were then. */
const Installed = z.object({ command: z.string(), stamp: z.string() })

/** What has been tried or said in a session, so that it is not repeated before every iteration. */
const doneIn = new WeakMap<SandboxSession, Set<string>>()

/** Hears of the set-up. A run shows it in its activity and inbox, and Preflight in its findings. */
export interface SetUpListener {
  doing(activity: string): void
  problem(text: string): void
}

export class SetUpFailed extends NightloopError {
  constructor(readonly result: CheckResult) {
    const how = result.status === 'timed-out' ? 'timed out' : 'failed'
    super(
      'usage',
      `The set-up command \`${result.command}\` ${how}. Mend it, or choose another with --setup-command.\n${result.output.slice(-OUTPUT_CHARS)}`.trim(),
    )
  }
}

/** Gives a filled worktree what git does not: ignored files, submodules and installed packages. */
export async function equipWorktree(
  sandboxed: SandboxedCheckout,
  parent: Checkout,
  signal: AbortSignal,
  listener: SetUpListener,
): Promise<void> {
  const { checkout, settings, session } = sandboxed
  const done = doneIn.get(session) ?? new Set()
  doneIn.set(session, done)
  const isNew = (key: string): boolean => !done.has(`${checkout.id} ${key}`) && !!done.add(`${checkout.id} ${key}`)

  const problems = await placeSubmodules(session.execQuick, checkout.location, parent.location)
  if (isNew('copy')) {
    problems.push(...(await copyIgnored(sandboxed, parent)))
    if (settings.setupCommand === null) await copyVirtualenvs(checkout, parent)
  }
  for (const problem of problems.filter(isNew)) listener.problem(problem)

  const command = setUpCommandOf(checkout, settings)
  if (command === null) return
  const slot = checkout.services.store.documents.slot(`installed:${checkout.id}`, Installed)
  const last = slot.load()
  const stamp = lockfileStamp(checkout)
  // Unaccepted work may hold a lockfile that is half done.
  const upToDate = last?.stamp === stamp || checkout.state.value.kind !== 'clean' || done.has(`failed ${stamp}`)
  if (last?.command === command && upToDate) return

  listener.doing(`Setting up the worktree: ${command}`)
  // A command that is cut short may leave half an install.
  if (last) slot.save({ ...last, stamp: '' })
  const result = await runSetUp(sandboxed, command, signal)
  signal.throwIfAborted()
  if (result.status === 'passed') {
    checkout.say('Set-up', `${command} ✓ ${formatDuration(result.durationMs)}`, 'good')
    return slot.save({ command, stamp: lockfileStamp(checkout) })
  }
  if (last?.command !== command) throw new SetUpFailed(result)
  // The command has worked, so the lockfile is at fault, and the agent can mend that.
  done.add(`failed ${lockfileStamp(checkout)}`)
  listener.problem(`A lockfile changed. ${new SetUpFailed(result).message}`)
}

async function runSetUp(
  { checkout, settings, session }: SandboxedCheckout,
  command: string,
  signal: AbortSignal,
): Promise<CheckResult> {
  // Install scripts such as husky's call `git config`. The real file is the user's, and read-only in a sandbox.
  const config = join(session.tmpDir, `config-${randomUUID()}`)
  await writeFile(config, readPlainFile(join(checkout.location.commonGitDir, 'config'))?.content ?? '', { flag: 'wx' })
  const env = command.includes('git config') ? undefined : { GIT_CONFIG: config }
  const options = { exec: session.exec, timeoutMs: settings.checkTimeoutMs, signal }
  return { command, ...(await runCommand({ argv: typedLine(command), env }, options)) }
}
