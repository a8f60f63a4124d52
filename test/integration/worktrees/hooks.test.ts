import { chmodSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { testRepo } from '../../support/engine'
import { numbered } from '../../support/git-repo'
import { preflightProject } from '../../support/preflight-project'
import type { SampleRepo } from '../../support/sample-repo'

/** It commits nothing. */
const agent = (work: string) => ['sh', '-ec', `${work}\nsed -i "0,/false/s//true/" .agent/tasks.json`]

function hook(repo: SampleRepo, name: string, script: string) {
  repo.write({ [`.git/hooks/${name}`]: `#!/bin/sh\n${script}\n` })
  chmodSync(join(repo.dir, '.git/hooks', name), 0o755)
}

test('a refusal goes to the next attempt, and what a hook reformats is committed and checked', async () => {
  const { repo } = await testRepo({
    tasks: 1,
    files: { '.commitlintrc.json': '{}' },
    settings: { checks: ['! grep -s ugly work.js'] },
  })
  // As the pre-commit framework does, it fails when it has changed a file.
  hook(
    repo,
    'pre-commit',
    'touch litter; ! grep debugger work.js && ! { grep -q ugly work.js && sed -i s/ugly/neat/ work.js; }',
  )
  hook(repo, 'prepare-commit-msg', String.raw`printf '\nVia: %s%s\n' "$2" "$CI" >> "$1"`)
  const work =
    'cat > .git/prompt; if [ -e work.js ]; then echo ugly; else echo debugger 42; fi > .git/next; cp .git/next work.js'
  await repo.run({ agentArgs: agent(work) })

  expect(repo.history()).toMatchObject([
    { verdict: 'rejected', commits: [], checks: [{ command: 'pre-commit hook', status: 'failed' }] },
    { verdict: 'verified' },
  ])
  expect(repo.read('.git/prompt')).toContain('debugger 42')
  expect(repo.git('log', '-1', '--format=%B')).toMatch(/^feat: part 1 \(TASK-1\)\n.*Via: message$/s)
  expect([repo.git('show', 'HEAD:work.js'), repo.status()]).toEqual(['neat', ['?? litter']])
})

test('a hook that sweeps and resets the work tree never meets the user’s work', async () => {
  const { repo } = await testRepo({
    tasks: 1,
    files: { 'shared.txt': numbered(), 'staged.txt': 'old\n', '.gitignore': 'tools/\n' },
  })
  repo.write({ 'shared.txt': numbered({ 1: 'ugly of mine' }), 'staged.txt': 'ugly\n', 'draft.txt': 'ugly\n' })
  repo.write({ 'tools/format': 'sed -i s/ugly/neat/ *.txt' })
  repo.git('add', 'staged.txt')
  const status = repo.status()
  hook(repo, 'pre-commit', 'git checkout -- . && sh tools/format && git add -A')
  await repo.run({ agentArgs: agent('sed -i "s/line 20/ugly/" shared.txt') })

  expect(repo.history()).toMatchObject([{ verdict: 'unverified', reason: expect.stringContaining('mixed with your') }])
  expect(`${repo.git('show', 'HEAD:shared.txt')}\n`).toBe(numbered({ 20: 'neat' }))
  expect(repo.git('show', '--format=', '--name-only')).toBe('.agent/tasks.json\nshared.txt')
  expect(['shared.txt', 'staged.txt', 'draft.txt'].map(repo.read)).toEqual([
    numbered({ 1: 'ugly of mine', 20: 'neat' }),
    'ugly\n',
    'ugly\n',
  ])
  expect(repo.status()).toEqual(status)
})

test('what a hook does to a protected file is a violation', async () => {
  const { repo } = await testRepo({ tasks: 1, files: { 'rules.txt': '' }, settings: { protect: ['rules.txt'] } })
  hook(repo, 'pre-commit', 'echo changed > rules.txt')
  await repo.run({ agentArgs: agent('touch work.js'), maxIterations: 1 })
  expect([repo.verdicts(), repo.subjects(), repo.read('rules.txt')]).toEqual([['rejected'], ['Start'], ''])
})

test('Preflight names a hook that refuses and global signing, and changes nothing', async () => {
  const { repo, findings, write } = await preflightProject({ checks: [] }, { 'a.txt': 'a' })
  hook(repo, 'commit-msg', 'echo changed > a.txt; echo A ticket is missing; false')
  write('home/.gitconfig', '[commit]\ngpgSign = true\n')
  expect(await findings('Hooks')).toMatchObject([
    { level: 'warning', message: expect.stringMatching(/^The commit-msg hook refuses.*\nA ticket is missing$/) },
  ])
  expect((await findings('Commits', true)).at(-1)?.message).toContain('will be unsigned')
  expect(repo.status()).toEqual([])
})
