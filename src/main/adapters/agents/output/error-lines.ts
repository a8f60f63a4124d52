import type { AgentError } from '@shared/model/agent'
import { providerError } from './errors'
import type { Protocol } from './stream-reader'
import type { Turn } from './turn'

/** For a CLI that can report a failure on standard error, with no event, and exit. */
export function readErrorLines(turn: Turn): Omit<Protocol, 'onEvent'> {
  let last: AgentError | null = null
  return {
    onOutput(line) {
      if (/^\w*Error:/.test(line)) last = providerError(line, null)
    },
    onExit({ code }) {
      if (last && code) turn.fail(last)
    },
  }
}
