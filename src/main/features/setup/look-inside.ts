import { shell } from '@main/adapters/process/shell'
import type { SandboxSession } from '@main/adapters/sandboxes/sandbox'

const LOOK_TIMEOUT_MS = 30_000

/** The values for which a shell's test, which reads `$value`, fails in the sandbox. */
export async function failingInside(session: SandboxSession, test: string, values: string[]): Promise<string[]> {
  if (values.length === 0) return []
  const script = `for value do if ${test} > /dev/null 2>&1; then printf y; else printf n; fi; done`
  const { stdout } = await session.execQuick({ argv: shell(script, ...values) }, { timeoutMs: LOOK_TIMEOUT_MS })
  return values.filter((_, index) => stdout.toString()[index] === 'n')
}
