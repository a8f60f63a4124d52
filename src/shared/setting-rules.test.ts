import { expect, test } from 'vitest'
import { patternProblem, problemsInSettings, refuseNewProblems } from './setting-rules'

const place = { root: '/srv/shop/web', prefix: 'web' }

test.each([
  ['/srv/shop/web/config/app.json', 'top: config/app.json'],
  ['/etc/passwd', 'absolute'],
  ['~/secrets', 'absolute'],
  ['C:\\code\\shop', 'absolute'],
  ['config/, .github/**', 'several patterns'],
  ['../../outside', 'outside the repository'],
  ['[[[', 'never closed'],
  ['*.{js,ts', 'never closed'],
])('the pattern %s is refused', (pattern, cause) => {
  expect(patternProblem(pattern, place)).toContain(cause)
})

test.each(['/config', '/tmp/', '.github/**', '*.{js,ts}', 'app/[id]/page.tsx', '../shared', '!a.md', '# a, b'])(
  'the pattern %s is taken',
  (pattern) => expect(patternProblem(pattern, place)).toBeNull(),
)

test('each entry that cannot work is named, and no webhook’s path is', () => {
  const hook = { kind: 'ntfy', url: 'https://ntfy.test/secret' } as const
  const problems = problemsInSettings({
    ports: ['99999', '0', '80:0', '3000'],
    allowHosts: ['not a host!', '*.example.com'],
    machines: ['not a host!', 'me@box'],
    webhooks: [hook, { ...hook, url: 'https://NTFY.test/secret' }],
  })
  expect(problems).toHaveLength(6)
  expect(problems.join()).not.toContain('secret')
})

test('a stored bad entry may stay, and no further one may join it', () => {
  const stored = { ports: ['0'] }
  expect(() => refuseNewProblems({ ports: ['0', '3000'] }, stored)).not.toThrow()
  expect(() => refuseNewProblems({ ports: ['0', '99999'] }, stored)).toThrow(/^"99999" is not a port/)
  expect(() => refuseNewProblems({ ports: ['0', '0'] }, stored)).toThrow('is not a port')
})
