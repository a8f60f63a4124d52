import { endTree } from '../process/end-tree'
import { EXEC_GRACE_MS } from '../process/exec'
import { checkoutMark } from './environment'
import type { SandboxTarget } from './sandbox'
import { removeSessionFolders } from './session-folder'

/** Ends the checkout's processes on the host and removes their temporary folders. */
export async function endHostSurvivors(checkout: SandboxTarget): Promise<void> {
  await endTree({ mark: checkoutMark(checkout) }, EXEC_GRACE_MS)
  await removeSessionFolders(checkout)
}
