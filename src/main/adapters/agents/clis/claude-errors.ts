import type { AgentError } from '@shared/model/agent'
import { agentError, providerError } from '../output/errors'

type Kind = AgentError['kind']

export const TOKEN_VARIABLE = 'CLAUDE_CODE_OAUTH_TOKEN'

/** What the stream says about one failed request. */
export interface ClaudeFailure {
  /** `error` of the assistant or retry event. */
  type: string
  /** `api_error` of the result, which is narrower and often absent. */
  cause: string
  status: number | null
  message: string
  /** The subscription's last refusal. One that names no window is the server shedding load. */
  limit: { resetsAt: number | null; hasWindow: boolean } | null
  /** The CLI has retried this request, or is about to. */
  retried: boolean
  /** It logs in with a token that the user passes. */
  usesToken: boolean
}

const BY_CAUSE = new Map<string, Kind>([
  ['usage_limit_reached', 'usage-limit'],
  ['connection_failed', 'network'],
  ['network_edge_blocked', 'network'],
  ['no_credential', 'login'],
  ['org_disabled_credential', 'account'],
  ['oauth_refresh_lock_timeout', 'overload'],
])
const BY_TYPE = new Map<string, Kind>([
  ['authentication_failed', 'login'],
  ['billing_error', 'account'],
  ['oauth_org_not_allowed', 'account'],
  ['account_on_hold', 'account'],
  ['verification_required', 'account'],
  ['cloud_credential_error', 'account'],
  ['overloaded', 'overload'],
  ['server_error', 'overload'],
])
const REFRESH_IN_HAND = /another Claude Code process is refreshing/i

export function claudeError(failure: ClaudeFailure): AgentError {
  const { cause, message, limit, usesToken } = failure
  const kind = kindOf(failure)
  if (kind === 'usage-limit') return agentError(kind, message, limit?.resetsAt)
  if (kind !== 'login' || !usesToken || cause === 'no_credential') return agentError(kind, message)
  // The token outranks any login, so logging in would not help.
  const advice = `The token in ${TOKEN_VARIABLE} has expired or was revoked. Make another with "claude setup-token", export it, and start the run again from that shell.`
  return agentError('account', `${advice} (${message})`)
}

/** The typed fields decide. The words count only where those are absent or too broad. */
function kindOf({ type, cause, status, message, limit, retried }: ClaudeFailure): Kind {
  const byCause = BY_CAUSE.get(cause)
  if (byCause) return byCause
  if (limit?.hasWindow) return 'usage-limit'
  if (REFRESH_IN_HAND.test(message)) return 'overload'
  const byWords = providerError(message, status).kind
  if (type === 'rate_limit' || status === 429) {
    if (limit || /not your usage limit/i.test(message)) return 'overload'
    // With an API key, a spent quota differs from a passing rate limit only in that the CLI does not retry it.
    return retried ? (byWords === 'usage-limit' ? byWords : 'overload') : 'usage-limit'
  }
  // The CLI types the 403 of the sandbox's proxy as a failed login, and a dead connection as a server's error.
  return byWords === 'network' ? byWords : (BY_TYPE.get(type) ?? byWords)
}
