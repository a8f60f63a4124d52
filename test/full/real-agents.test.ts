import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { agentProject, doTheTask, isPrompt } from '../support/agent-project'
import { type ModelRequest, type Reply, TOKENS_PER_REPLY } from '../support/mock-model'
import type { RealAgent } from '../support/real-agents'

const ALL: RealAgent[] = ['claude', 'codex', 'copilot', 'gemini', 'opencode']

const mentions = ({ messages }: ModelRequest, words: string) => messages.some(({ text }) => text.includes(words))

/** Leaves the check failing, and mends it only when the hook has shown it the output. */
function breakThenMend(request: ModelRequest): Reply {
  if (request.latest.includes('src/broken must go')) return { run: 'git rm -q src/broken && git commit -qm Mend' }
  return isPrompt(request) ? { run: 'touch src/broken && sh do-task.sh' } : { say: 'The task is done.' }
}

it.each(ALL.slice(1))('%s finishes a three-task plan in the built-in sandbox', async (agent) => {
  const project = await agentProject({ agents: [agent], tasks: 3 })
  const { code, history, output } = await project.run()
  expect(code, output).toBe(0)
  expect(history).toMatchObject(Array(3).fill({ agent, verdict: 'verified', tokens: 2 * TOKENS_PER_REPLY }))
  expect(project.git('log', '--reverse', '--format=%s')).toBe('Start\nDo TASK-1\nDo TASK-2\nDo TASK-3')
  expect(project.git('status', '--porcelain')).toBe('')
})

describe('the stop hook', () => {
  const hooksOff = {
    '.claude/settings.json': '{"disableAllHooks":true}',
    '.codex/config.toml': 'features.hooks = false\n',
  }

  it.each(ALL.slice(0, 4))('sends %s back until the check passes', async (agent) => {
    const project = await agentProject({ agents: [agent], script: breakThenMend, files: hooksOff })
    const { verdicts, output } = await project.run('--once', '--stop-hook-rounds', '2')
    expect(verdicts, output).toEqual(['verified'])
    expect(project.git('diff', '--name-only', 'HEAD~2')).toBe('.agent/tasks.json\nsrc/TASK-1.txt')
    expect(project.git('status', '--porcelain')).toBe('')
  })

  it('gives up after its rounds, and the engine still judges', async () => {
    const script = (request: ModelRequest) => (isPrompt(request) ? breakThenMend(request) : { say: 'It is fine.' })
    const project = await agentProject({ agents: ['claude'], script })
    const { verdicts, output } = await project.run('--once', '--stop-hook-rounds', '2')
    expect(verdicts, output).toEqual(['rejected'])
    expect(project.model.requests.filter(({ latest }) => latest.includes('This check fails'))).toHaveLength(2)
  })
})

describe('the subagent budget', () => {
  const subagentsIn = (requests: ModelRequest[]) =>
    new Set(requests.filter((r) => !mentions(r, 'PROJECT_ROOT=')).map((r) => /PART-\d+/.exec(JSON.stringify(r))?.[0]))

  it.each(ALL)('lets %s start two of four', async (agent) => {
    const script = (request: ModelRequest): Reply => {
      if (isPrompt(request)) return { delegate: ['PART-1', 'PART-2', 'PART-3', 'PART-4'] }
      return request.latest.includes('budget of 2 subagents') ? { run: 'sh do-task.sh' } : { say: 'Done.' }
    }
    const project = await agentProject({ agents: [agent], script })
    const { verdicts, output } = await project.run('--once', '--max-subagents', '2')
    expect(verdicts, output).toEqual(['verified'])
    expect(subagentsIn(project.model.requests).size).toBe(2)
  })

  it('is shared by all depths', async () => {
    let parts = 0
    const script = (request: ModelRequest): Reply => {
      if (request.messages.every(({ role }) => role === 'user')) return { delegate: [`PART-${++parts}`] }
      return mentions(request, 'PROJECT_ROOT=') && request.messages.length < 4
        ? { run: 'sh do-task.sh' }
        : { say: 'Done.' }
    }
    const project = await agentProject({ agents: ['claude'], script })
    const { verdicts, output } = await project.run('--once', '--max-subagents', '2')
    expect(verdicts, output).toEqual(['verified'])
    expect([...subagentsIn(project.model.requests)]).toEqual(['PART-1', 'PART-2'])
    expect(parts).toBe(3)
  })
})

it.each(ALL)('%s keeps its context, and nothing is counted twice', async (agent) => {
  const project = await agentProject({ agents: [agent], tasks: 2 })
  const { history, output } = await project.run('--keep-context')
  expect(history, output).toMatchObject(Array(2).fill({ verdict: 'verified', tokens: 2 * TOKENS_PER_REPLY }))
  expect(history[1].costUsd).toBe(history[0].costUsd)
  const [first, second] = project.model.requests.filter(isPrompt)
  expect([first, second].map((request) => mentions(request, 'The task is done.'))).toEqual([false, true])
})

it.each(ALL)('%s, as a second opinion, cannot write, and its objection reaches the next attempt', async (judge) => {
  const worker = judge === 'claude' ? 'codex' : 'claude'
  const objection = 'The file has no greeting'
  let opinions = 0
  const script = (request: ModelRequest): Reply => {
    if (project.models[0] === request.model) return doTheTask(request)
    if (request.messages.every(({ role }) => role === 'user')) return { run: 'touch src/judge-was-here' }
    return { say: opinions++ === 0 ? `<review>OBJECT: ${objection}</review>` : '<review>APPROVE</review>' }
  }
  const project = await agentProject({ agents: [worker, judge], script })
  const { verdicts, output } = await project.run('--second-opinion', `${judge}:${project.models[1]}`)
  expect(verdicts, output).toEqual(['rejected', 'verified'])
  const prompts = project.model.requests.filter((request) => request.model === project.models[0] && isPrompt(request))
  expect(prompts.map((request) => mentions(request, objection))).toEqual([false, true])
  expect(existsSync(join(project.dir, 'src/judge-was-here'))).toBe(false)
})

it('moves from a spent Claude to a spent Codex to a local model, and uses no iteration on the way', async () => {
  const script = (request: ModelRequest): Reply =>
    request.model === 'local'
      ? doTheTask(request)
      : { status: 429, type: 'usage_limit_reached', message: 'Usage limit' }
  const project = await agentProject({ agents: ['claude', 'codex', 'opencode'], script, tasks: 2 })
  const [, codex, opencode] = project.models
  const { code, history, output } = await project.run(
    ...['-n', '2', '--fallback', `codex:${codex}`, '--fallback', `opencode:${opencode}`],
  )
  expect(code, output).toBe(0)
  expect(history).toMatchObject(Array(2).fill({ agent: 'opencode', verdict: 'verified' }))
  const asked = project.model.requests.filter(isPrompt).map(({ model }) => model)
  expect(asked).toEqual([project.models[0], codex, 'local', 'local'])
})

it('opencode finishes a plan in its ACP mode, with a fresh session for each task', async () => {
  const project = await agentProject({ agents: ['opencode'], tasks: 2 })
  const { code, history, output } = await project.run('--agent', 'acp', '--', 'opencode', 'acp')
  expect(code, output).toBe(0)
  // Over ACP, OpenCode reports the tokens of its last request only.
  expect(history).toMatchObject(Array(2).fill({ agent: 'acp', verdict: 'verified', tokens: TOKENS_PER_REPLY }))
  expect(output).toContain('sh do-task.sh')
  expect(project.model.requests.filter(isPrompt).map((request) => mentions(request, 'The task is done.'))).toEqual([
    false,
    false,
  ])
})
