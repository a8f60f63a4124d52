import { NightloopError } from '@shared/errors'
import { MINUTE_MS, SECOND_MS } from '@shared/format'
import { entryCommand } from '../../process/entries'
import { acpProtocol } from '../acp/acp-stream'
import type { BridgeOptions } from '../acp/bridge-events'
import { accountOf } from '../acp/known-agents'
import type { Agent, AgentRequest } from '../agent'
import { createStreamReader } from '../output/stream-reader'
import { custom } from './custom'

/** Long enough for `npx` to download the agent. */
const START_MS = 3 * MINUTE_MS
const STRAY_MS = 30 * SECOND_MS
const LOOKING = ['read', 'search', 'think', 'fetch']

function loginAdvice({ args: [program], sandboxed }: AgentRequest): string {
  const account = accountOf('acp', program)
  if (account !== 'acp') return `Log in with: nightloop run --login --agent ${account}.`
  const where = sandboxed ? "in a shell in the repository's sandbox, which the app opens" : 'in a terminal'
  return `Log in ${where}, or pass its key with --env.`
}

export const acp: Agent = {
  ...custom,
  id: 'acp',
  label: 'ACP agent',
  needsHostRuntime: true,
  // Reported usage is counted, but ACP makes it optional, which is too little to rest a cap on.
  reportsCost: false,
  reportsTokens: false,

  prepare({ args, model, readOnly, sandboxed }) {
    if (!args[0]) {
      const message = 'The ACP agent has no command. Give it after --, as in: nightloop run -a acp -- gemini --acp'
      return Promise.reject(new NightloopError('usage', message))
    }
    // A reader gets a shell only where writes fail anyway.
    const allowedKinds = readOnly ? [...LOOKING, ...(sandboxed ? ['execute'] : [])] : null
    const options: BridgeOptions = { model, allowedKinds, startMs: START_MS, strayMs: STRAY_MS }
    return Promise.resolve(entryCommand('acp-bridge', [JSON.stringify(options), ...args]))
  },
  createReader: (_prompt, request) => createStreamReader(request, (turn) => acpProtocol(turn, loginAdvice(request))),
}
