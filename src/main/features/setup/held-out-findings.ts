import type { PreflightFinding } from '@shared/contract/setup'
import { heldOutFolder, heldOutProblem } from '@main/engine'
import type { SandboxSession } from '@main/adapters/sandboxes/sandbox'
import { explained, ok, warning } from './findings'
import { failingInside } from './look-inside'
import type { Target } from './target'

const TOPIC = 'Held-out tests'

/** Whether the held-out tests are there, and out of the agent's sight. */
export async function heldOutFindings(target: Target, session: SandboxSession): Promise<PreflightFinding[]> {
  const { checkout, settings, hostEnv } = target
  const folder = heldOutFolder(checkout, settings, hostEnv)
  if (folder === null) return []
  const problem = heldOutProblem(checkout, folder)
  if (problem) return [explained(TOPIC, 'error', problem, 'Correct held-out.')]
  const hidden = await failingInside(session, 'test -n "$(ls -A "$value")"', [folder])
  if (hidden.length > 0) return [ok(TOPIC, `The agent cannot read ${folder}.`)]
  const fix = settings.sandbox === 'none' ? 'Only a sandbox can hide it.' : 'Move it out of the folders in allow-read.'
  return [warning(TOPIC, `The agent can read ${folder}.`, fix)]
}
