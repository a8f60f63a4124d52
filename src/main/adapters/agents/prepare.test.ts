import { execFile } from 'node:child_process'
import { mkdir, mkdtemp, readdir, readFile, rm, symlink, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { beforeEach, describe, expect, it } from 'vitest'
import { agentRequest, readOutput } from '../../../../test/support/agent-output'
import { writeStopHook, writeSubagentHook } from './launch/hook-scripts'
import { agents } from './registry'

let scratchDir: string
beforeEach(async () => {
  scratchDir = await mkdtemp(join(tmpdir(), "nightloop agent's "))
  return () => rm(scratchDir, { recursive: true })
})

async function runHook(command: string, input = {}) {
  const running = promisify(execFile)('sh', ['-c', command], { cwd: scratchDir, env: { PATH: process.env.PATH } })
  running.child.stdin?.end(JSON.stringify(input))
  const { stdout } = await running
  return stdout ? JSON.parse(stdout) : null
}

describe('the stop hook', () => {
  const hookFor = async (...checks: string[]) =>
    (await writeStopHook(agentRequest({ scratchDir, stopHook: { checks, rounds: 2, timeoutMs: 1000 } })))!.command

  it('sends the failing output back, a bounded number of times', async () => {
    const hook = await hookFor('true', String.raw`seq 5000; printf '"é" \\ $HOME\t\001\n'; exit 1`)
    const [first, second, third] = [await runHook(hook), await runHook(hook), await runHook(hook)]
    expect(first.decision).toBe('block')
    expect(first.reason).toMatch(/^This check fails: seq 5000.*\n5000\n"é" \\ \$HOME \n$/s)
    expect(first.reason.length).toBeLessThan(7000)
    expect([second, third]).toEqual([first, null])
  })

  it('lets the agent stop once the checks pass', async () => {
    const hook = await hookFor('test -e fixed && test "$CI" = true')
    expect(await runHook(hook)).not.toBeNull()
    await writeFile(join(scratchDir, 'fixed'), '')
    expect(await runHook(hook)).toBeNull()
  })

  it('lets an agent stop that needs the user, whatever the prompt says', async () => {
    const hook = await hookFor('false')
    const tag = 'A "word".\n<promise>DECIDE:A or B?</promise>'
    expect(await runHook(hook, { last_assistant_message: tag })).toBeNull()
    expect(await runHook(hook, { prompt_response: 'Done.', prompt: tag })).not.toBeNull()
  })
})

it('admits exactly the budget of subagents when all ask at once', async () => {
  const hook = await writeSubagentHook(agentRequest({ scratchDir, maxSubagents: 3 }), (reason) => ({ reason }))
  const answers = await Promise.all(Array.from({ length: 10 }, () => runHook(hook.command)))
  expect(answers.filter((answer) => answer === null)).toHaveLength(3)
})

it.each(Object.values(agents).filter(({ binary }) => binary))('$id gets its model and arguments', async (agent) => {
  const resume = { id: 'earlier', usage: { tokens: null, costUsd: null } }
  const { argv } = await agent.prepare(agentRequest({ scratchDir, model: 'a model', args: ['--extra', 'x y'], resume }))
  expect(argv[0]).toBe(agent.binary)
  expect(argv).toEqual(expect.arrayContaining(['a model', '--extra', 'x y', expect.stringContaining('earlier')]))
})

it('tells Claude that it is sandboxed only when it is', async () => {
  const envOf = async (sandboxed: boolean) =>
    (await agents.claude.prepare(agentRequest({ scratchDir: await mkdtemp(join(scratchDir, 'run-')), sandboxed }))).env
  expect(await envOf(true)).toHaveProperty('IS_SANDBOX')
  expect(await envOf(false)).not.toHaveProperty('IS_SANDBOX')
})

it('says how to give a custom agent its command', async () => {
  await expect(agents.custom.prepare(agentRequest())).rejects.toMatchObject({ code: 'usage', message: /after --/ })
})

it.each(['.gemini', '.gemini/settings.json'])("follows no link left at the home's %s", async (link) => {
  const [homeDir, outside] = [join(scratchDir, 'home'), join(scratchDir, 'outside')]
  await mkdir(outside)
  await mkdir(join(homeDir, link, '..'), { recursive: true })
  await symlink(link === '.gemini' ? outside : join(outside, 'file'), join(homeDir, link))
  await agents.gemini.prepare(agentRequest({ scratchDir, homeDir }))
  expect(await readdir(outside)).toEqual([])
  expect(await readFile(join(homeDir, '.gemini/settings.json'), 'utf8')).toContain('BeforeTool')
})

it("reads Copilot's tokens from its usage file", async () => {
  const usage = { inputTokens: 2400, outputTokens: 100, cacheReadTokens: 400 }
  await writeFile(join(scratchDir, 'copilot-usage.json'), JSON.stringify({ modelMetrics: { m: { usage } } }, null, 2))
  const { report } = readOutput('copilot', [], { request: agentRequest({ scratchDir }) })
  expect(report.usage).toEqual({ tokens: 2500, costUsd: null })
})

it("brings the user's MCP servers to Claude, and nothing else of that file", async () => {
  const mcpServers = { docs: { command: 'docs-server' } }
  await writeFile(join(scratchDir, '.claude.json'), JSON.stringify({ mcpServers, primaryApiKey: 'dummy' }))
  const configOf = async (userHome?: string) => {
    const request = agentRequest({ scratchDir: await mkdtemp(join(scratchDir, 'run-')), userHome })
    return (await agents.claude.prepare(request)).argv.find((arg) => arg.startsWith('--mcp-config='))?.split('=')[1]
  }
  expect(await configOf()).toBeUndefined()
  expect(JSON.parse(await readFile((await configOf(scratchDir))!, 'utf8'))).toEqual({ mcpServers })
})
