import { expect, it } from 'vitest'
import { agentRequest, jsonLines, readOutput } from '../../../../../test/support/agent-output'
import { providerError } from '../output/errors'

const REJECTED = { type: 'rate_limit_event', rate_limit_info: { status: 'rejected', isUsingOverage: false } }

function errorOf(
  error: string,
  status: number | null,
  result: string,
  more = {},
  before: object[] = [],
  namedVariables: string[] = [],
) {
  const lines = jsonLines(
    ...before,
    { type: 'assistant', error },
    { type: 'result', subtype: 'success', is_error: true, api_error_status: status, result, ...more },
  )
  return readOutput('claude', lines, { request: agentRequest({ namedVariables }) }).report.error!
}

// The fields of the first five are those that Claude Code 2.1.358 printed against a mock.
it.each<[string, Parameters<typeof errorOf>]>([
  ['account', ['billing_error', 400, 'Credit balance is too low']],
  ['account', ['invalid_request', 400, 'Update the variable', { api_error: 'org_disabled_credential' }]],
  ['account', ['unknown', 400, 'API Error: 400 This organization has been disabled.']],
  [
    'account',
    ['oauth_org_not_allowed', 403, "Claude Code can't use your Claude subscription · Pay or renew at /billing"],
  ],
  [
    'overload',
    ['rate_limit', 429, 'API Error: Server is temporarily limiting requests (not your usage limit)', {}, [REJECTED]],
  ],
  ['overload', ['rate_limit', 429, 'Reworded', {}, [REJECTED]]],
  [
    'overload',
    ['authentication_failed', null, 'Failed to refresh OAuth token: another Claude Code process is refreshing it'],
  ],
  [
    'usage-limit',
    [
      'billing_error',
      429,
      'Out of extra usage',
      {},
      [{ ...REJECTED, rate_limit_info: { status: 'rejected', resetsAt: 5 } }],
    ],
  ],
  ['login', ['authentication_failed', null, 'Check your billing quota']],
  ['network', ['authentication_failed', 403, 'Connection blocked by network allowlist']],
  ['crash', ['invalid_request', 400, 'Prompt is too long']],
])('is %s for %j', (kind, failure) => expect(errorOf(...failure).kind).toBe(kind))

it('says that a passed token has expired, unless a key was used in its place', () => {
  const refused = (apiKeySource: string) =>
    errorOf(
      'authentication_failed',
      401,
      'Failed to authenticate.',
      {},
      [{ type: 'system', subtype: 'init', apiKeySource }],
      ['CLAUDE_CODE_OAUTH_TOKEN'],
    )
  expect(refused('none')).toMatchObject({
    kind: 'account',
    message: expect.stringMatching(/expired.*claude setup-token/),
  })
  expect(refused('ANTHROPIC_API_KEY').kind).toBe('login')
})

it("tells another provider's empty account from a limit that resets", () => {
  const kinds = [
    providerError('Insufficient credits', null),
    providerError('Payment required', 402),
    providerError('You are out of credits. Try again at 1:38 PM.', null),
    providerError('You exceeded your current quota, please check your plan and billing details', 429),
  ]
  expect(kinds.map(({ kind }) => kind)).toEqual(['account', 'account', 'usage-limit', 'usage-limit'])
})
