import type { PreflightFinding, SandboxStatus } from '@shared/contract/setup'
import { formatDuration, listed, plural, SECOND_MS } from '@shared/format'
import { SANDBOX_LABELS } from '@shared/labels'
import type { CheckResult } from '@shared/model/iteration'
import type { Plan } from '@shared/model/plan'
import { planWarnings } from '@main/adapters/plans'
import type { Cause } from './failure-causes'
import { explained, ok, outputEnd, warning } from './findings'

const SLOW_CHECKS_MS = 30 * SECOND_MS
const NAMED_WARNINGS = 5
const NAMED_FILES = 3

export function sandboxFinding({ kind, problem, confines }: SandboxStatus): PreflightFinding {
  if (problem) return explained('Sandbox', 'error', problem, 'Mend that, or choose another sandbox.')
  if (kind !== 'none') return ok('Sandbox', `${SANDBOX_LABELS[kind]}. ${confines}`)
  const message = 'There is no sandbox: the agent can read, change and reach all that you can.'
  return warning('Sandbox', message, 'Choose a sandbox, unless this machine is itself disposable.')
}

export function planFindings(plan: Plan): PreflightFinding[] {
  const open = plan.tasks.filter((task) => !task.done && !task.optional).length
  if (plan.tasks.length === 0) return [ok('Plan', `The agent works from ${plan.file}, with no list of tasks.`)]
  if (open === 0) return [warning('Plan', `Every task in ${plan.file} is done.`, 'Add a task, or reopen one.')]

  const warnings = [...new Set(planWarnings(plan).map(({ message }) => message))]
  const more = warnings.length - NAMED_WARNINGS
  return [
    ok('Plan', `${plan.file} has ${plural(open, 'open task')}.`),
    ...warnings.slice(0, NAMED_WARNINGS).map((text) => explained('Plan', 'warning', text, 'Edit it on the board.')),
    ...(more > 0 ? [warning('Plan', `It has ${plural(more, 'more warning')}.`, 'See them on the board.')] : []),
  ]
}

export function changesFinding(paths: string[]): PreflightFinding {
  if (paths.length === 0) return ok('Changes', 'Everything is committed.')
  const named = paths.slice(0, NAMED_FILES).join(', ') + (paths.length > NAMED_FILES ? ', …' : '')
  return warning(
    'Changes',
    `${plural(paths.length, 'file has', 'files have')} uncommitted changes: ${named}`,
    'Commit or stash them, or run in a worktree. Nightloop keeps them safe, but the agent may commit them.',
  )
}

export function writtenFinding(paths: string[]): PreflightFinding {
  const fix = 'Add them to .gitignore. Otherwise an agent may commit them, or a run may take them for your changes.'
  return warning('Changes', `The checks wrote ${listed(paths)}, which git does not ignore.`, fix)
}

export function commitFinding(problem: string | null): PreflightFinding {
  return problem ? explained('Commits', 'error', problem, 'Mend that in git.') : ok('Commits', 'Git can commit here.')
}

export function lockFinding(lock: string): PreflightFinding {
  const fix = 'Let any git command that is at work here finish. A run removes a lock that none holds.'
  return warning('Commits', `Git is locked by ${lock}.`, fix)
}

export const NO_CHECKS = warning(
  'Checks',
  'No checks are set or detected, so no iteration can be verified.',
  'Add a command that fails when the work is wrong, such as your tests.',
)

/** `causes` holds, by command, what the sandbox kept from a check. */
export function baselineFindings(results: CheckResult[], causes = new Map<string, Cause | null>()): PreflightFinding[] {
  const totalMs = results.reduce((sum, { durationMs }) => sum + durationMs, 0)
  const findings = results.map(({ command, status, durationMs, output }): PreflightFinding => {
    if (status === 'passed') return ok('Checks', `${command} passes in ${formatDuration(durationMs)}.`)
    const found = causes.get(command)
    if (found) {
      const { cause, ...fix } = found
      const message = `${command} fails in the sandbox. ${cause}\n${outputEnd(output)}`.trim()
      return { topic: 'Checks', level: 'warning', message, ...fix }
    }
    if (status === 'timed-out') {
      const message = `${command} did not end within ${formatDuration(durationMs)}.`
      return warning('Checks', message, 'Turn its watch mode off, or raise the timeout for checks.')
    }
    const fix =
      'Mend it first. While it fails, work is verified only if Nightloop can read its tests one by one. If it passes for you, it may need a host, a variable or a folder.'
    return warning('Checks', `${command} already fails.\n${outputEnd(output)}`.trim(), fix)
  })
  if (totalMs <= SLOW_CHECKS_MS) return findings
  const message = `The checks take ${formatDuration(totalMs)}, and run after every iteration.`
  return [...findings, warning('Checks', message, 'Aim for 30 s or less: name a faster set of them.')]
}
