import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { NightloopError } from '@shared/errors'
import { usesLanes } from '@shared/lanes'
import { runChecks } from '@main/adapters/checks'
import { checkCommands, detectedChecks, readProjectPlan, type SandboxedCheckout, withTrialWorktree } from '@main/engine'
import { openWorkspace } from '@main/adapters/git'
import { openWorkTree } from '@main/adapters/git/work-tree'
import type { SandboxSession } from '@main/adapters/sandboxes/sandbox'
import { tryDownloads } from './downloads'
import { type Cause, causeOf } from './failure-causes'
import { explained, ok, type Progress } from './findings'
import { globalRuleFindings, tryHooks } from './hook-findings'
import {
  baselineFindings,
  changesFinding,
  commitFinding,
  lockFinding,
  NO_CHECKS,
  writtenFinding,
} from './project-findings'
import { heldOutFindings } from './held-out-findings'
import { readFindings } from './read-findings'
import { allowHosts } from './remedies'
import { selfTest } from './self-test'
import { type Target, withSession } from './target'
import { copyFindings, setUpPreview, trySetUp } from './worktree-findings'

interface Options {
  quick: boolean
  signal: AbortSignal
}

/** Looks from inside the sandbox, as a run will: git and the checks can behave differently there. */
export async function inspectCheckout(target: Target, progress: Progress, options: Options): Promise<void> {
  if (options.signal.aborted) return
  const { checkout, settings } = target
  const getsWorktree = settings.worktree || usesLanes(settings)
  try {
    if (getsWorktree || checkout.parent)
      progress.found(...(await copyFindings(target)), ...(options.quick ? setUpPreview(target) : []))
    if (!getsWorktree || checkout.parent || options.quick) return await inspectInside(target, progress, options)
    const { plan } = readProjectPlan(checkout.path, settings.plan)
    const pinned = { ...settings, plan: plan?.file ?? null }
    await withTrialWorktree(checkout, plan, (trial) =>
      inspectInside({ ...target, checkout: trial, settings: pinned }, progress, options, true),
    )
  } catch (error) {
    if (!(error instanceof NightloopError)) throw error
    const topic = error.code === 'sandbox-error' ? 'Sandbox' : 'Checkout'
    progress.found(explained(topic, 'error', error.message, 'Mend that, then try again.'))
  }
}

async function inspectInside(target: Target, progress: Progress, options: Options, disposable = false): Promise<void> {
  // Whatever names a host in a finding of its own takes it out.
  const refused: string[] = []
  const listeners = {
    onHostRefused: (host: string) => void refused.push(host),
    onWarning: (message: string) =>
      progress.found(explained('Sandbox', 'warning', message, 'See the sandbox settings.')),
  }
  await withSession(target, listeners, async (session) => {
    const { quick, signal } = options
    const { location, parent } = target.checkout
    const workspace = openWorkspace({ location, exec: session.execQuick, tmpDir: session.tmpDir })
    const sandboxed: SandboxedCheckout = { ...target, session, workspace, close: () => Promise.resolve() }
    if (!quick && target.settings.sandbox === 'builtin') {
      progress.doing('Testing the sandbox')
      progress.found(...(await selfTest(session, target.hostEnv, signal)))
    }
    progress.found(...(await readFindings(target, session)), ...(await heldOutFindings(target, session)))
    const runnable = quick || !parent || (await trySetUp(sandboxed, progress, { signal, refused }))
    await inspectGit(sandboxed, progress)
    progress.found(...(await globalRuleFindings(sandboxed)))
    if (!quick && runnable) await tryHooks(sandboxed, progress, { signal, refused, disposable })
    if (!quick) await tryDownloads(target, session, progress, { signal, refused })
    if (runnable) await inspectChecks(target, session, progress, { ...options, refused })
  })
  if (refused.length === 0) return
  const message = `Something in the sandbox tried to reach ${refused.join(', ')}, and was refused.`
  progress.found({ topic: 'Network', level: 'warning', message, ...allowHosts(target.settings, refused) })
}

async function inspectGit(
  { checkout, settings, session, workspace }: SandboxedCheckout,
  progress: Progress,
): Promise<void> {
  if (settings.worktree) {
    progress.found(ok('Changes', 'The run gets a worktree of its own, so your uncommitted changes stay out of it.'))
  } else if (usesLanes(settings)) {
    progress.found(
      ok('Changes', 'Lanes start from the last commit. They neither see nor overwrite your uncommitted changes.'),
    )
  } else {
    progress.found(changesFinding(await uncommitted(checkout, session)))
  }
  progress.doing('Seeing whether git can commit')
  // With no operation to report, `obstacle` goes on to remove stale locks, and looking must change nothing.
  progress.found(commitFinding(await (workspace.isMidOperation() ? workspace.obstacle() : workspace.commitProblem())))
  const lock = join(checkout.location.gitDir, 'index.lock')
  if (existsSync(lock)) progress.found(lockFinding(lock))
}

async function uncommitted({ location }: Target['checkout'], session: SandboxSession): Promise<string[]> {
  const { git } = openWorkTree({ location, exec: session.execQuick, tmpDir: session.tmpDir })
  const entries = await git.fields(['--no-optional-locks', 'status', '--porcelain', '--no-renames', '-z'])
  return entries.map((entry) => entry.slice('XY '.length))
}

async function inspectChecks(
  target: Target,
  session: SandboxSession,
  progress: Progress,
  { quick, signal, refused }: Options & { refused: string[] },
): Promise<void> {
  const { checkout, settings } = target
  const commands = settings.checks ?? [
    ...new Set([...checkCommands(checkout, settings), ...detectedChecks(checkout, settings, target.hostEnv)]),
  ]
  if (commands.length === 0) return progress.found(NO_CHECKS)
  if (quick) return progress.found(ok('Checks', `Each iteration will be checked with: ${commands.join('; ')}`))
  const before = new Set(await uncommitted(checkout, session))
  const refusedTo = new Map<string, string[]>()
  const results = await runChecks(commands, {
    exec: session.exec,
    timeoutMs: settings.checkTimeoutMs,
    signal,
    onStart: (command) => progress.doing(`Running ${command}`),
    onResult: ({ command }) => void refusedTo.set(command, refused.splice(0)),
  })
  const causes = new Map<string, Cause | null>()
  for (const result of results) {
    const hosts = refusedTo.get(result.command) ?? []
    const cause = result.status === 'passed' ? null : await causeOf(result, hosts, target, session)
    causes.set(result.command, cause)
    refused.push(...hosts.filter((host) => !cause?.cause.includes(host)))
  }
  const written = (await uncommitted(checkout, session)).filter((path) => !before.has(path))
  progress.found(...baselineFindings(results, causes), ...(written.length > 0 ? [writtenFinding(written)] : []))
}
