import { join } from 'node:path'
import type { PreflightFinding } from '@shared/contract/setup'
import { listed } from '@shared/format'
import { untrackedMatching } from '@main/adapters/git/ignored-files'
import { lstatOf } from '@main/adapters/process/paths'
import { filesToCopy, setUpCommandOf, SetUpFailed, setUpWorktree, type SandboxedCheckout } from '@main/engine'
import { causeOf } from './failure-causes'
import { error, explained, ok, outputEnd, type Progress, warning } from './findings'
import { addToSetting } from './remedies'
import type { Target } from './target'

const TOPIC = 'Worktree'
/** Untracked files that a project seldom runs without. */
const LOCAL_SETTINGS = ['.env', '.env.*', '!.env.example', '!.env.prod*']

/** What a worktree will and will not get from the user's checkout. */
export async function copyFindings({ checkout, settings }: Target): Promise<PreflightFinding[]> {
  const home = checkout.parent ?? checkout
  const [copied, local] = await Promise.all([
    filesToCopy(home, settings.copy),
    untrackedMatching(home.location, LOCAL_SETTINGS),
  ])
  const findings = copied.length > 0 ? [ok(TOPIC, `It gets a copy of ${listed(copied)}.`)] : []
  if (copied.length === 0 && settings.copy.length > 0) {
    const message = `No ignored file matches ${listed(settings.copy)}.`
    findings.push(warning(TOPIC, message, 'Correct the copy setting. It takes patterns as .gitignore does.'))
  }
  const left = local.filter(
    (path) => !copied.includes(path) && !(checkout.parent && lstatOf(join(checkout.location.topDir, path))),
  )
  if (left.length === 0) return findings
  const patterns = left.map((path) => path.slice(home.location.prefix.length))
  const fix = addToSetting(settings, 'copy', patterns, listed(patterns))
  const message = `Your checkout has ${listed(left)}, which a worktree does not get. The agent can read what is copied.`
  return [...findings, { topic: TOPIC, level: 'warning', message, ...fix }]
}

export function setUpPreview({ checkout, settings }: Target): PreflightFinding[] {
  const command = setUpCommandOf(checkout, settings)
  return command === null ? [] : [ok(TOPIC, `It will be set up with ${command}${originOf(settings.setupCommand)}.`)]
}

const originOf = (own: string | null): string => (own === null ? ', proposed from the lockfiles' : '')

/** Sets the worktree up as a run would. False if that fails, in which case the checks would say nothing new. */
export async function trySetUp(
  sandboxed: SandboxedCheckout,
  progress: Progress,
  { signal, refused }: { signal: AbortSignal; refused: string[] },
): Promise<boolean> {
  const { checkout, settings, session } = sandboxed
  progress.doing('Making a worktree')
  try {
    await setUpWorktree(sandboxed, signal, {
      doing: (activity) => progress.doing(activity),
      problem: (text) => progress.found(explained(TOPIC, 'warning', text, 'Mend that, then try again.')),
    })
  } catch (failure) {
    if (signal.aborted) return false
    if (!(failure instanceof SetUpFailed)) throw failure
    const { command, status, output } = failure.result
    const found = await causeOf(failure.result, refused.splice(0), sandboxed, session)
    const how = `${status === 'timed-out' ? 'times out' : 'fails'} in a worktree.${found ? ` ${found.cause}` : ''}`
    const message = `The set-up command ${command} ${how}\n${outputEnd(output)}`.trim()
    const fix = found?.fix ?? 'Mend it, or choose another in the settings or with --setup-command.'
    progress.found({ ...error(TOPIC, message, fix), ...(found?.remedy && { remedy: found.remedy }) })
    return false
  }
  const command = setUpCommandOf(checkout, settings)
  const how =
    command === null
      ? 'No set-up command is set or proposed'
      : `Set up with ${command}${originOf(settings.setupCommand)}`
  progress.found(ok(TOPIC, `${how}. The checks below ran in a worktree.`))
  return true
}
