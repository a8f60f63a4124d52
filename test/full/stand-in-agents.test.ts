import { cpSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { agentProject } from '../support/agent-project'

describe.each([
  { agent: 'cursor', binary: 'cursor-agent', key: 'CURSOR_API_KEY', tokens: null },
  { agent: 'amp', binary: 'amp', key: 'AMP_API_KEY', tokens: 2100 },
])('a stand-in for $agent', ({ agent, binary, key, tokens }) => {
  async function install() {
    const project = await agentProject({ tasks: 2 })
    cpSync('test/fixtures/stand-ins/stand-in.cjs', join(project.bin, binary))
    project.cli.env[key] = 'dummy-key'
    return project
  }

  it('finishes a plan in the built-in sandbox, keeping its context', async () => {
    const project = await install()
    const { code, history, output } = await project.run('--agent', agent, '--env', key, '--keep-context')
    expect(code, output).toBe(0)
    expect(history).toMatchObject(Array(2).fill({ agent, verdict: 'verified', tokens, costUsd: null }))
    expect(output).toContain('Done again.')
  })

  it('needs a login when its key is not named', async () => {
    const { end, output } = await (await install()).run('--agent', agent)
    expect(end.outcome, output).toBe('login-needed')
  })
})
