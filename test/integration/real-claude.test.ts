import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { agentProject } from '../support/agent-project'
import { TOKENS_PER_REPLY } from '../support/mock-model'

it('has the real Claude Code finish a three-task plan, unprivileged, in the built-in sandbox', async () => {
  const project = await agentProject({ agents: ['claude'], tasks: 3 })
  const { code, end, history, verdicts, output } = await project.run('--sandbox', 'builtin')

  expect(code, output).toBe(0)
  expect(end).toMatchObject({ type: 'run-ended', outcome: 'complete', iterations: 3, unverified: 0 })
  expect(verdicts).toEqual(['verified', 'verified', 'verified'])
  expect(project.git('log', '--reverse', '--format=%s')).toBe('Start\nDo TASK-1\nDo TASK-2\nDo TASK-3')
  expect(history.flatMap((row) => row.commits)).toEqual(project.git('rev-list', '--reverse', 'HEAD~3..').split('\n'))
  expect(project.git('status', '--porcelain')).toBe('')
  for (const row of history) {
    expect(row).toMatchObject({ agent: 'claude', tokens: 2 * TOKENS_PER_REPLY })
    expect(row.costUsd).toBeGreaterThan(0)
  }

  const [uid, home] = readFileSync(join(project.dir, 'src/TASK-1.txt'), 'utf8').trim().split(' ')
  expect(uid).not.toBe('0')
  expect(home).not.toBe(project.cli.home)
  // Each iteration starts afresh.
  const opening = project.model.requests.filter(({ messages }) => messages.every(({ role }) => role === 'user'))
  expect(opening).toHaveLength(3)
})
