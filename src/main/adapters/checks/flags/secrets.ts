const KNOWN_SECRETS: [string, RegExp][] = [
  ['a private key', /-----BEGIN [A-Z ]{0,20}PRIVATE KEY/],
  ['an AWS access key', /\b(?:AKIA|ASIA)[A-Z0-9]{16}\b/],
  ['a GitHub or GitLab token', /\b(?:gh[pousr]_[A-Za-z0-9]{36}|github_pat_\w{40}|glpat-[\w-]{20})/],
  ['an API key', /\b(?:sk-(?=[\w-]{0,60}\d)[\w-]{32}|[sr]k_live_\w{20}|AIza[\w-]{35}|npm_[A-Za-z0-9]{36})/],
  ['a Slack token', /\bxox[abprs]-[\w-]{20}/],
]
const ASSIGNED_SECRET =
  /(?:secret|token|passw(?:or)?d|api[_-]?key|access[_-]?key)\w{0,20}["']?\s{0,4}(?::=|=>|[:=])\s{0,4}(?:["']([\w+/=.!@#%^&*-]{12,200})["']|([\w+/=-]{20,200})$)/i
const ADDRESS_PASSWORD = /:\/\/[\w.-]{1,60}:([^\s@/:$<{]{8,100})@(?!localhost|127\.)/
const MADE_UP = /example|dummy|fake|sample|placeholder|changeme|your|xxxx|test|passw|secret/i

/** What kind of secret the line seems to hold. Tests are full of made-up passwords, so there only known formats count. */
export function secretIn(line: string, isTest: boolean): string | undefined {
  const known = KNOWN_SECRETS.find(([, pattern]) => !/example|xxxx/i.test(pattern.exec(line)?.[0] ?? 'example'))
  if (known || isTest) return known?.[0]
  const match = ASSIGNED_SECRET.exec(line) ?? ADDRESS_PASSWORD.exec(line)
  const value = match?.[1] ?? match?.[2] ?? ''
  const isRandom = /\d/.test(value) && /[a-z]/i.test(value) && new Set(value).size >= 8
  return isRandom && !MADE_UP.test(value) ? 'a password or a key' : undefined
}
