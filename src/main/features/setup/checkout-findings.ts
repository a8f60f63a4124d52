import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { NightloopError } from '@shared/errors'
import { runChecks } from '@main/adapters/checks'
import { checkCommands, detectedChecks } from '@main/engine'
import { openWorkspace } from '@main/adapters/git'
import { openWorkTree } from '@main/adapters/git/work-tree'
import type { SandboxSession } from '@main/adapters/sandboxes/sandbox'
import { explained, ok, type Progress, warning } from './findings'
import { baselineFindings, changesFinding, commitFinding, lockFinding, NO_CHECKS } from './project-findings'
import { type Target, withSession } from './target'

interface Options {
  quick: boolean
  signal: AbortSignal
}

/** Looks from inside the sandbox, as a run will: git and the checks can behave differently there. */
export async function inspectCheckout(target: Target, progress: Progress, options: Options): Promise<void> {
  if (options.signal.aborted) return
  const refused = new Set<string>()
  const listeners = {
    onHostRefused: (host: string) => void refused.add(host),
    onWarning: (message: string) =>
      progress.found(explained('Sandbox', 'warning', message, 'See the sandbox settings.')),
  }
  try {
    await withSession(target, listeners, async (session) => {
      await inspectGit(target, session, progress)
      await inspectChecks(target, session, progress, options)
    })
  } catch (error) {
    if (!(error instanceof NightloopError)) throw error
    const topic = error.code === 'sandbox-error' ? 'Sandbox' : 'Checkout'
    progress.found(explained(topic, 'error', error.message, 'Mend that, then try again.'))
  }
  if (refused.size === 0) return
  const message = `The checks tried to reach ${[...refused].join(', ')}, and were refused.`
  progress.found(warning('Network', message, 'Add what they need to the allowed hosts.'))
}

async function inspectGit({ checkout, settings }: Target, session: SandboxSession, progress: Progress): Promise<void> {
  const inside = { location: checkout.record.location, exec: session.execQuick, tmpDir: session.tmpDir }
  if (settings.worktree && !checkout.parent) {
    progress.found(ok('Changes', 'The run gets a worktree of its own, so your uncommitted changes stay out of it.'))
  } else {
    const entries = await openWorkTree(inside).git.fields([
      '--no-optional-locks',
      'status',
      '--porcelain',
      '--no-renames',
      '-z',
    ])
    progress.found(changesFinding(entries.map((entry) => entry.slice('XY '.length))))
  }
  progress.doing('Seeing whether git can commit')
  const workspace = openWorkspace(inside)
  // With no operation to report, `obstacle` goes on to remove stale locks, and looking must change nothing.
  progress.found(commitFinding(await (workspace.isMidOperation() ? workspace.obstacle() : workspace.commitProblem())))
  const lock = join(inside.location.gitDir, 'index.lock')
  if (existsSync(lock)) progress.found(lockFinding(lock))
}

async function inspectChecks(
  { checkout, settings }: Target,
  session: SandboxSession,
  progress: Progress,
  { quick, signal }: Options,
): Promise<void> {
  const commands = settings.checks ?? [...new Set([...checkCommands(checkout, settings), ...detectedChecks(checkout)])]
  if (commands.length === 0) return progress.found(NO_CHECKS)
  if (quick) return progress.found(ok('Checks', `Each iteration will be checked with: ${commands.join('; ')}`))
  const results = await runChecks(commands, {
    exec: session.exec,
    timeoutMs: settings.checkTimeoutMs,
    signal,
    onStart: (command) => progress.doing(`Running ${command}`),
  })
  progress.found(...baselineFindings(results))
}
