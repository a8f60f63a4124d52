import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { startingFiles } from '@main/adapters/plans'
import { testRepo } from '../../support/engine'

const prd = (branchName, ...priorities) => {
  const userStories = priorities.map((priority, n) => ({
    id: `US-00${n + 1}`,
    title: `${branchName} ${n}`,
    priority,
    passes: false,
  }))
  return JSON.stringify({ branchName, userStories }, null, 2)
}

/** As that format's own prompt asks: the commit comes first, and the tick and the log are left uncommitted. */
const finishStory = (agent) => {
  const file = 'scripts/ralph/prd.json'
  agent.write(`src/${agent.call}.js`, 'exports.done = true\n')
  agent.commit()
  agent.write(file, agent.read(file).replace(new RegExp(`(${agent.taskId}.*?)false`, 's'), '$1true'))
  agent.fs.appendFileSync('scripts/ralph/progress.txt', `did ${agent.taskId}\n`)
}

test('.agent: a loop completes and adds its transcript to those of the old script', async () => {
  const old = 'ITERATION-20260102-030405-1.txt'
  const step = (agent) => {
    agent.say('\u001b[32mgreen\u001b[0m words')
    agent.write('.agent/screenshots/TASK-1-1.png', 'picture')
    agent.finish()
  }
  const files = { ...startingFiles('agent'), [`.agent/history/${old}`]: 'from the script' }
  const { repo, client } = await testRepo({ tasks: null, files, steps: [step] })
  expect(await repo.run()).toMatchObject({ outcome: 'complete', iterations: 1, unverified: 0 })

  const [ours] = readdirSync(join(repo.dir, '.agent/history')).filter((name) => name.endsWith('.txt') && name !== old)
  expect(repo.read(`.agent/history/${ours}`)).toContain('green words')
  expect(repo.status()).toEqual([])
  const repoId = repo.id
  expect(await client.call('plan.oldHistory', { repoId })).toEqual([
    { name: old, iteration: 1, runStartedAt: new Date(2026, 0, 2, 3, 4, 5).toISOString() },
  ])
  expect(await client.call('plan.oldTranscript', { repoId, name: old })).toEqual({
    text: 'from the script',
    cut: false,
  })
  await expect(client.call('plan.oldTranscript', { repoId, name: '../PROMPT.md' })).rejects.toThrow('no transcript')
  expect(await client.call('plan.screenshots', { repoId, taskId: 'TASK-1' })).toEqual([
    { name: 'TASK-1-1.png', url: `data:image/png;base64,${btoa('picture')}` },
  ])
})

test('prd.json: stories go by priority on their branch, and a new branch archives the finished plan', async () => {
  const files = { 'scripts/ralph/prd.json': prd('ralph/one', 2, 1), 'scripts/ralph/prompt.md': 'Our own words' }
  const { repo } = await testRepo({ tasks: null, files, steps: [finishStory] })
  expect(await repo.run()).toMatchObject({ outcome: 'complete', unverified: 0 })
  expect(repo.history().map(({ taskId }) => taskId)).toEqual(['US-002', 'US-001'])
  expect(repo.prompts()[0]).toContain('Our own words')
  expect([repo.git('branch', '--show-current'), repo.git('rev-list', '--count', 'main')]).toEqual(['ralph/one', '1'])

  const finished = repo.read('scripts/ralph/prd.json')
  repo.write({ 'scripts/ralph/prd.json': prd('ralph/two', 1) })
  expect(await repo.run()).toMatchObject({ outcome: 'complete', iterations: 1, unverified: 0 })
  expect(repo.git('branch', '--show-current')).toBe('ralph/two')
  const archives = readdirSync(join(repo.dir, 'scripts/ralph/archive'))
  expect(archives).toEqual([expect.stringMatching(/^\d{4}-\d\d-\d\d-one$/)])
  expect(repo.read(`scripts/ralph/archive/${archives[0]}/prd.json`)).toBe(finished)
  expect(repo.read(`scripts/ralph/archive/${archives[0]}/progress.txt`)).toBe('did US-002\ndid US-001\n')
  expect(repo.read('scripts/ralph/progress.txt')).toMatch(/---\ndid US-001\n$/)
})

test('feature list: the initializer runs once, and a feature may go back to failing', async () => {
  const step = (agent) => {
    const passing = [[], ['a'], ['b'], ['a', 'b']][agent.call - 1]
    const list = ['a', 'b'].map((name) => ({
      description: `Feature ${name}`,
      steps: ['Try it'],
      passes: passing.includes(name),
    }))
    agent.write('feature_list.json', JSON.stringify(list, null, 2))
    agent.write(agent.call === 1 ? 'init.sh' : `src/${agent.call}.js`, 'true\n')
    agent.commit('Work')
  }
  const { repo } = await testRepo({ tasks: null, files: { 'app_spec.txt': 'A notes app' }, steps: [step] })
  expect(await repo.run()).toMatchObject({ outcome: 'complete', iterations: 4, unverified: 0 })
  expect(repo.prompts().map((prompt) => prompt.includes('Write feature_list.json'))).toEqual([
    true,
    false,
    false,
    false,
  ])
  expect(repo.prompts()[3]).toMatch(/Smoke-test.*Feature a/s)
  expect(repo.verdicts().slice(1)).toEqual(['verified', 'verified', 'verified'])
})

test('checklist: a reworded tick is credited, and optional tasks do not block completion', async () => {
  const step = (agent) => {
    agent.write(`src/${agent.call}.js`, 'true\n')
    agent.write('.ralph/fix_plan.md', agent.read('.ralph/fix_plan.md').replace(/\[ \] (.*)/, '[x] $1 (done, see src)'))
    agent.commit('Work')
  }
  const files = {
    '.ralph/fix_plan.md': '## High Priority\r\n- [ ] Parse\r\n- [ ] Print\r\n## Optional\r\n- [ ] Polish\r\n',
  }
  const { repo } = await testRepo({ tasks: null, files, steps: [step] })
  expect(await repo.run()).toMatchObject({ outcome: 'complete', iterations: 2, unverified: 0 })
  expect(await repo.state()).toMatchObject({ done: 2, verified: 2, total: 2 })
})

test("prompt: the plugin's loop is taken over, with its phrase once that is accepted", async () => {
  const file = '.claude/ralph-loop.local.md'
  const step = (agent) => {
    agent.write(`src/${agent.call}.js`, 'true\n')
    agent.git('add', 'src')
    agent.git('commit', '-qm', 'Work')
    if (agent.call === 2) agent.say('<promise>ALL GREEN</promise>')
  }
  const files = {
    [file]: '---\nactive: true\nmax_iterations: 5\ncompletion_promise: "ALL GREEN"\n---\nPaint the fence\n',
  }
  const { repo, client } = await testRepo({ tasks: null, files, steps: [step] })
  const settings = await client.call('plan.suggestedSettings', { repoId: repo.id })
  await client.call('settings.set', { repoId: repo.id, settings })
  expect(await client.call('plan.suggestedSettings', { repoId: repo.id })).toEqual({})

  expect(await repo.run()).toMatchObject({ outcome: 'complete', iterations: 2 })
  expect(repo.prompts()[0]).toContain('Paint the fence')
  expect(repo.prompts()[0]).not.toContain('max_iterations')
  expect(repo.read(file)).toContain('session_id: nightloop')
})
