import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { cpSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { expect, it } from 'vitest'
import type { AgentRequest } from '@main/adapters/agents/agent'
import { readClaim } from '@main/adapters/agents/claims'
import { agents } from '@main/adapters/agents/registry'
import { agentStatus } from '@main/features/setup/agent-status'
import { agentRequest, readOutput } from '../support/agent-output'
import { agentProject } from '../support/agent-project'

const STAND_IN = resolve('test/fixtures/stand-ins/acp-agent.cjs')

/** One turn through the built bridge. `stopAt` is output at which the bridge is told to end. */
async function turn(args: string[], { request = {} as Partial<AgentRequest>, limits = {}, stopAt = '' } = {}) {
  const asked = agentRequest({ args, ...request })
  const [node, script, options, ...command] = (await agents.acp.prepare(asked)).argv
  const bridge = spawn(node, [script, JSON.stringify({ ...JSON.parse(options), ...limits }), ...command])
  const pieces: string[] = []
  bridge.stdout.setEncoding('utf8').on('data', (piece: string) => {
    pieces.push(piece)
    if (stopAt && piece.includes(stopAt)) bridge.kill()
  })
  bridge.stdin.end('Do the task.')
  const [code, signal] = await once(bridge, 'close')
  return readOutput('acp', pieces, { exit: { code, signal }, request: asked })
}

it('gives the same events as the other agents, grants permission once, and offers no files', async () => {
  const { events, report } = await turn([STAND_IN, 'hasty'])
  expect(events.filter(({ type }) => type !== 'usage')).toMatchObject([
    { type: 'output', text: 'Stand-in agent 1.0\n' },
    { type: 'text', text: expect.stringMatching(/^Starting/) },
    { type: 'tool-call', tool: 'Run', summary: 'echo hello' },
    { type: 'tool-result', ok: true, output: 'hello\n' },
    { type: 'text', text: 'Files: -32601. <promise>COMPLETE</promise>' },
    { type: 'finished' },
  ])
  expect(report).toMatchObject({ clean: true, usage: { tokens: 1200, costUsd: 0.25 } })
  expect(readClaim(report, null).kind).toBe('complete')
})

it('refuses a reader the shell outside a sandbox', async () => {
  const { events } = await turn([STAND_IN], { request: { readOnly: true, sandboxed: false } })
  expect(events).toContainEqual(expect.objectContaining({ type: 'tool-result', ok: false, output: 'Denied' }))
})

it('cancels the turn when it is stopped, and keeps what was said and spent', async () => {
  const { report } = await turn([STAND_IN, 'waits'], { stopAt: 'Waiting' })
  expect(report).toMatchObject({ clean: false, finalMessage: 'Waiting', usage: { tokens: 7 } })
})

it.each<[string, string[], Parameters<typeof turn>[1], string, RegExp]>([
  ['needs a login', [STAND_IN, 'logged-out'], {}, 'login', /Log in .*It offers: Run agent login/],
  ['is at its limit', [STAND_IN, 'limit'], {}, 'usage-limit', /Usage limit reached/],
  ['refuses', [STAND_IN, 'refuses'], {}, 'crash', /refused to go on/],
  ['dies', [STAND_IN, 'dies'], {}, 'crash', /exited with code 3 before it finished its turn[^]*Out of memory/],
  ['is too new', [STAND_IN, 'newer'], {}, 'crash', /version 99 of ACP/],
  ['has no such model', [STAND_IN], { request: { model: 'big' } }, 'crash', /did not take the model big/],
  ['is missing', ['./no-such-agent'], {}, 'crash', /could not be started/],
  ['hangs', ['sleep', '600'], { limits: { startMs: 50 } }, 'crash', /opened no ACP session in .*ACP mode/],
  [
    'prints something else',
    ['sh', '-c', 'echo Welcome; exec sleep 600'],
    { limits: { strayMs: 0 } },
    'crash',
    /not ACP[^]*Welcome/,
  ],
])('says so when the agent %s', async (_, args, options, kind, message) => {
  const { report } = await turn(args, options)
  expect(report).toMatchObject({ clean: false, error: { kind, message: expect.stringMatching(message) } })
})

it('is found on PATH, stops at once without credit, and finishes a plan in the built-in sandbox', async () => {
  const project = await agentProject({ tasks: 2 })
  cpSync(STAND_IN, join(project.bin, 'goose'))
  const { commands } = await agentStatus(agents.acp, { PATH: project.bin }, project.cli.dataFolder)
  expect(commands).toEqual([{ label: 'Goose', command: ['goose', 'acp'] }])

  const inImage = await project.run('--sandbox', 'container', '-a', 'acp', '--', 'goose')
  expect([inImage.code, inImage.output]).toEqual([64, expect.stringContaining('Choose the built-in sandbox')])
  const refused = await project.run('-a', 'acp', '--', 'goose', 'no-credit')
  expect(refused.end, refused.output).toMatchObject({
    outcome: 'login-needed',
    message: expect.stringContaining('Credit balance is too low'),
  })
  expect(refused.history).toEqual([])
  const { code, history, output } = await project.run('-a', 'acp', '--', 'goose', 'task')
  expect(code, output).toBe(0)
  expect(history).toMatchObject(Array(2).fill({ agent: 'acp', verdict: 'verified', tokens: 1200, costUsd: 0.25 }))
})
