import { z } from 'zod'
import { AgentId } from '../model/agent'
import { Done } from './define'
import { SetupTarget } from './setup'

const size = { cols: z.number().int().min(2).max(1000), rows: z.number().int().min(2).max(1000) }
const OfConsole = z.object({ consoleId: z.string() })

export const consoleCalls = {
  'console.write': { input: OfConsole.extend({ text: z.string().max(1_000_000) }), output: Done },
  'console.resize': { input: OfConsole.extend(size), output: Done },
}

export const consoleTopics = {
  /** An interactive terminal in the sandbox, for as long as the subscription: an agent's login, or else a shell. */
  console: {
    input: SetupTarget.extend({ login: AgentId.nullable(), ...size }),
    event: z.discriminatedUnion('type', [
      OfConsole.extend({ type: z.literal('opened') }),
      z.object({ type: z.literal('data'), text: z.string() }),
      z.object({ type: z.literal('exited'), code: z.number().nullable() }),
    ]),
  },
}
