import { isAbsolute, resolve } from 'node:path'
import type { PreflightFinding } from '@shared/contract/setup'
import { besideWorktree, readContextOf } from '@main/engine'
import { isWithin, realPaths } from '@main/adapters/process/paths'
import { resolveRead, whyNotShown } from '@main/adapters/sandboxes/allow-read'
import type { SandboxSession } from '@main/adapters/sandboxes/sandbox'
import { warning } from './findings'
import { failingInside } from './look-inside'
import type { Target } from './target'

/** The entries of `allow-read` that have no effect. */
export async function readFindings(target: Target, session: SandboxSession): Promise<PreflightFinding[]> {
  const { checkout, settings, hostEnv } = target
  if (settings.sandbox === 'none') return worktreeFindings(target, session)
  const context = readContextOf(checkout, hostEnv)
  const paths = settings.allowRead.map((typed) => resolveRead(typed, context))
  const unreadable = await failingInside(session, 'test -r "$value"', paths)
  const otherFix =
    settings.sandbox === 'sbx'
      ? 'A VM gets its folders when it is made. Reset the sandbox, in the settings.'
      : 'Check its permissions, or name it by its real path.'
  const findings = paths.flatMap((path) => {
    const reason = whyNotShown(path, context)
    if (reason)
      return warning('Folders', `${path} is not shown: it ${reason}.`, 'Correct it in allow-read, or remove it.')
    return unreadable.includes(path) ? warning('Folders', `${path} cannot be read in the sandbox.`, otherFix) : []
  })
  return findings.length > 0 ? findings : worktreeFindings(target, session)
}

/** A worktree lies elsewhere, so a relative path leads to the same folder only through a link beside it. */
async function worktreeFindings(
  { checkout, settings, hostEnv }: Target,
  session: SandboxSession,
): Promise<PreflightFinding[]> {
  const { parent } = checkout
  if (!parent) return []
  const findings: PreflightFinding[] = []
  for (const typed of settings.allowRead) {
    const path = resolveRead(typed, readContextOf(checkout, hostEnv))
    const beside = besideWorktree(checkout, path)
    if (!beside && (isAbsolute(typed) || typed.startsWith('~') || isWithin(path, parent.location.topDir))) continue
    const seen = beside?.path ?? resolve(checkout.path, typed)
    const linked = realPaths([seen])[0] === realPaths([path])[0]
    if (linked && (await failingInside(session, 'test -r "$value"', [seen])).length === 0) continue
    const cause = linked
      ? 'a VM or a container does not get the link that leads there'
      : 'only what lies directly beside the repository is linked beside a worktree'
    const message = `From a worktree, no relative path reaches ${path}: ${cause}.`
    findings.push(warning('Folders', message, 'Have the project name it by that absolute path, or run in place.'))
  }
  return findings
}
