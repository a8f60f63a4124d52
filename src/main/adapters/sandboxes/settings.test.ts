import { execFileSync } from 'node:child_process'
import fc from 'fast-check'
import { expect, it } from 'vitest'
import { userFlags } from './container/engine'
import { parseHost } from './hosts'
import { sandboxName } from './name'
import { parsePorts } from './ports'
import { RUN_SCRIPT, scriptVariable } from './script'

it.each([
  ['/Users/dev/My App', 'ralph-claude-my-app-35f52391'],
  ['/home/dev/my_app.v2/', 'ralph-claude-my-app-v2-6db30ac2'],
  ['/home/dev/日本語', 'ralph-claude-sandbox-60c79526'],
  ['/home/dev/Café-Ünï', 'ralph-claude-caf-n-471c799b'],
])('names the sandbox of %s as ralph.sh does', (path, name) => {
  expect(sandboxName('claude', path)).toBe(name)
})

it('gives every folder a name that sbx accepts', () => {
  const valid = (folder: string) => /^(?=.{2,63}$)ralph-claude(-[a-z0-9]+)+$/.test(sandboxName('claude', `/${folder}`))
  fc.assert(fc.property(fc.string({ maxLength: 200, size: 'max' }), valid), { seed: 1 })
})

it.each([
  [' Example.COM. ', 'example.com'],
  ['https://example.com:8443/v1/2', 'example.com:8443'],
  ['**.example.com', '*.example.com'],
  ['bücher.example', 'xn--bcher-kva.example'],
  ['[::1]:8080', '[::1]:8080'],
  ['**', '*'],
])('reads the host %j', (typed, host) => {
  expect(parseHost(typed)).toBe(host)
})

it.each(['a.test,b.test', 'a b', '--sandbox', '10.0.0.0/8', 'a.*.test', 'a.test:0', 'a.test:70000'])(
  'refuses the host %j',
  (typed) => {
    expect(() => parseHost(typed)).toThrow('is not a host')
  },
)

it('reads ports, and refuses those out of range', () => {
  expect(parsePorts(['3000', '8080:80', '3000:3000'])).toEqual([
    { host: 3000, sandbox: 3000 },
    { host: 8080, sandbox: 80 },
  ])
  expect(() => parsePorts(['70000'])).toThrow('is not a port')
})

it("makes a container's files the user's under each kind of engine", () => {
  expect(userFlags('{"SecurityOptions":["name=seccomp"]}', 501, 20)).toEqual(['--user', '501:20'])
  expect(userFlags('{"SecurityOptions":["name=rootless"]}', 501, 20)).toEqual(['--user', '0:0'])
  expect(userFlags('{"host":{"security":{"rootless":true}}}', 501, 20)).toEqual([
    '--userns=keep-id',
    '--user',
    '501:20',
  ])
})

it('carries any argument and value into a sandbox as text, up to a limit', () => {
  const text = fc.string({ unit: fc.constantFrom(...`'"\\$\`(){};&|*!#~ \né-a`) })
  const inside = (word: string, value: string) => ({
    argv: ['/bin/sh', '-c', 'printf %s "$1|$VALUE"', 'sh', word],
    cwd: '/',
    env: { VALUE: value },
    setUp: [],
  })
  const arrives = (word: string, value: string) =>
    execFileSync('/bin/sh', ['-c', RUN_SCRIPT], { env: scriptVariable(inside(word, value)) }).toString() ===
    `${word}|${value}`
  fc.assert(fc.property(text, text, arrives), { seed: 1, numRuns: 30 })
  expect(() => scriptVariable(inside('x'.repeat(200_000), ''))).toThrow('pass 127 KB')
})
