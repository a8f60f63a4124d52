import { forHost } from '../../process/host-path'
import { removePrivateHome } from '../home/private-home'
import type { SandboxBackend } from '../sandbox'
import { statusOf } from '../status'
import { endHostSurvivors } from '../survivors'
import { requirePrograms } from './requirements'
import { openSession } from './session'

const CONFINES =
  'The agent writes only this repository and a private home, cannot see your home, and reaches only allowed hosts.'

export const builtin: SandboxBackend = {
  usesHostAgents: true,
  probe: (hostEnv) => statusOf('builtin', CONFINES, requirePrograms(forHost(hostEnv))),
  open: openSession,
  endSurvivors: endHostSurvivors,
  remove: removePrivateHome,
}
