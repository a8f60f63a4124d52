import type { AgentError } from '@shared/model/agent'
import type { Exit } from '../../process/command'

const MESSAGE_CHARS = 2000

/** No reset mends these. */
const ACCOUNT =
  /credit balance|(out of|insufficient) (credits|balance|funds)|insufficient_quota|(organi[sz]ation|account) (has been|is|was) (disabled|suspended|deactivated)|disabled organi[sz]ation/i
const NAMES_A_RESET = /try again (at|in)|resets? /i
const PASSING_LIMIT = /not your usage limit/i
const USAGE_LIMIT = /usage limit|hit your .{0,30}limit|quota|billing/i
const NETWORK =
  /ECONN|ENOTFOUND|ETIMEDOUT|EAI_AGAIN|fetch failed|(not|unable to) connect|connection (failed|refused|error|reset|blocked)|waiting for network|stream disconnected|error sending request|proxy refused|allow ?list/i
const LOGIN =
  /not (logged|signed) in|(log|sign) ?in again|unauthori[sz]ed|unauthenticated|authenticat|auth method|(invalid|missing|no) api key|api key (is )?(not valid|missing)|token.{0,30}(expired|revoked)/i
const OVERLOAD = /overloaded|rate limit|too many requests|high demand|at capacity|server error|unavailable/i

export function agentError(kind: AgentError['kind'], message: string, resetsAt: number | null = null): AgentError {
  return { kind, message: message.trim().slice(0, MESSAGE_CHARS), resetsAt }
}

/** For the text and HTTP status of a CLI's own error event. Never give it the model's or a tool's words. */
export function providerError(message: string, status: number | null): AgentError {
  return agentError(kindOf(message.trim().split('\n', 1)[0] ?? '', status ?? 0), message)
}

function kindOf(headline: string, status: number): AgentError['kind'] {
  if (PASSING_LIMIT.test(headline)) return 'overload'
  if (ACCOUNT.test(headline)) return NAMES_A_RESET.test(headline) ? 'usage-limit' : 'account'
  if (USAGE_LIMIT.test(headline)) return 'usage-limit'
  if (status === 402) return 'account'
  if (status === 401) return 'login'
  if (status === 408 || status === 429 || status >= 500) return 'overload'
  // The sandbox's proxy refuses a host with 403, which must not read as a lost login.
  if (NETWORK.test(headline)) return 'network'
  if (status === 403 || LOGIN.test(headline)) return 'login'
  return OVERLOAD.test(headline) ? 'overload' : 'crash'
}

/** For a process that ended with no result and no error event. */
export function crashError(exit: Exit, lastOutput: string): AgentError {
  const cause = exit.signal
    ? `The agent was ended by ${exit.signal}`
    : exit.code === 0
      ? 'The agent exited without a result'
      : `The agent exited with code ${exit.code}`
  const words = lastOutput.trim().slice(-MESSAGE_CHARS / 4)
  return agentError('crash', words ? `${cause}: ${words}` : `${cause}.`)
}
