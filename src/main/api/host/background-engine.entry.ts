import { failureOf } from '@shared/errors'
import { hostEngine } from './host-engine'
import type { StartReport } from './start-engine'
import { onStopSignal } from './stop-signals'

/** The command may be gone by now, which is no reason to fail. */
function report(message: StartReport): Promise<unknown> {
  return new Promise((resolve) => process.send?.(message, resolve))
}

async function main(home: string): Promise<void> {
  const engine = await hostEngine(home, 'background')
  if (engine.hosted) onStopSignal(() => void engine.close())
  await report({ failure: null })
  if (engine.hosted) await engine.closed
}

// The command reads standard error only until it has its report.
process.stderr.on('error', () => {})
// Set only to get this process started from Electron; editors and other Electron programs must not inherit it.
delete process.env.ELECTRON_RUN_AS_NODE

void main(process.argv[2] ?? '')
  .catch((error: unknown) => report({ failure: failureOf(error) }))
  .finally(() => process.exit())
