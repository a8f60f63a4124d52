import type { PreflightFinding } from '@shared/contract/setup'
import { readContextOf } from '@main/engine'
import { resolveRead, whyNotShown } from '@main/adapters/sandboxes/allow-read'
import type { SandboxSession } from '@main/adapters/sandboxes/sandbox'
import { warning } from './findings'
import { failingInside } from './look-inside'
import type { Target } from './target'

/** The entries of `allow-read` that have no effect. */
export async function readFindings(target: Target, session: SandboxSession): Promise<PreflightFinding[]> {
  const { checkout, settings, hostEnv } = target
  if (settings.sandbox === 'none') return []
  const context = readContextOf(checkout, hostEnv)
  const paths = settings.allowRead.map((typed) => resolveRead(typed, context))
  const unreadable = await failingInside(session, 'test -r "$value"', paths)
  const otherFix =
    settings.sandbox === 'sbx'
      ? 'A VM gets its folders when it is made. Reset the sandbox, in the settings.'
      : 'Check its permissions, or name it by its real path.'
  return paths.flatMap((path) => {
    const reason = whyNotShown(path, context)
    if (reason)
      return warning('Folders', `${path} is not shown: it ${reason}.`, 'Correct it in allow-read, or remove it.')
    return unreadable.includes(path) ? warning('Folders', `${path} cannot be read in the sandbox.`, otherFix) : []
  })
}
