import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { openWorkTree } from '@main/adapters/git/work-tree'
import { Committer } from '@main/adapters/git/identity'
import { gitRepo, numbered } from '../../support/git-repo'

test("commits the agent's changes and none of the user's, even within one file", async () => {
  const repo = await gitRepo({ shared: numbered(), staged: numbered(), gone: 'x', '.gitignore': '.env\n.agent/\n' })
  repo.write({ staged: numbered({ 1: 'user' }) })
  repo.git('add', 'staged')
  repo.write({ shared: numbered({ 1: 'user' }), notes: 'mine\n', '.env': 'secret', '.agent/plan': '1' })
  const since = await repo.snapshot('.agent')
  const both = numbered({ 1: 'user', 15: 'agent' })
  repo.write({
    shared: both,
    staged: both,
    notes: 'mine\nmore\n',
    new: 'n',
    '.gitignore': '.agent/\n',
    '.agent/new': '2',
  })
  repo.remove('gone')

  const commit = await repo.workspace.commitChanges({
    since,
    now: await repo.snapshot('.agent'),
    message: 'Finish the task',
  })
  expect(commit).toBe(repo.git('rev-parse', 'main'))
  expect(repo.git('show', '--name-status', '--format=%s %an').split(/\s+/).join(' ')).toBe(
    'Finish the task Test M .gitignore D gone A new M shared M staged',
  )
  expect(`${repo.git('show', 'HEAD:shared')}\n`).toBe(numbered({ 15: 'agent' }))
  expect(repo.status()).toEqual([' M shared', 'M  staged', '?? .env', '?? notes'])
})

test('commits nothing when the agent committed it all, and the rest when it committed a part', async () => {
  const repo = await gitRepo({ a: numbered() })
  repo.write({ a: numbered({ 1: 'user' }) })
  const since = await repo.snapshot()
  repo.commit({ a: numbered({ 1: 'user', 9: 'first' }) })
  expect(await repo.workspace.commitChanges({ since, now: await repo.snapshot(), message: 'Rest' })).toBeNull()
  repo.write({ a: numbered({ 1: 'user', 9: 'second' }) })
  expect(await repo.workspace.commitChanges({ since, now: await repo.snapshot(), message: 'Rest' })).not.toBeNull()
  expect(repo.status()).toEqual([])
})

test('makes a first commit with no identity, and one on a detached HEAD', async () => {
  const repo = await gitRepo(null)
  repo.git('config', '--remove-section', 'user')
  repo.git('config', 'user.useConfigOnly', 'true')
  expect(await repo.workspace.commitProblem()).toContain('user.name')
  for (const name of ['a', 'b']) {
    const since = await repo.snapshot()
    repo.write({ [name]: name })
    await repo.workspace.commitChanges({ since, now: await repo.snapshot(), message: name })
    repo.git('checkout', '--detach')
  }
  expect([repo.git('log', '--format=%s %an'), repo.git('log', '--format=%s', 'main')]).toEqual([
    'b Nightloop\na Nightloop',
    'a',
  ])
})

test('signs when asked, and names a signer that waits without hanging on it', async () => {
  const repo = await gitRepo()
  const key = join(repo.root, 'key')
  const signer = repo.script(join(repo.root, 'signer'), 'for last; do :; done; echo signed-by-test > "$last.sig"')
  repo.write({ '../key': '' })
  const settings = { 'commit.gpgSign': 'true', 'gpg.format': 'ssh', 'user.signingKey': key, 'gpg.ssh.program': signer }
  for (const setting of Object.entries(settings)) repo.git('config', ...setting)
  const { git } = openWorkTree(repo)
  const tree = repo.git('rev-parse', 'HEAD^{tree}')
  expect(await repo.workspace.commitProblem()).toBeNull()
  expect(repo.git('cat-file', 'commit', await new Committer(git).commit(tree, [], 'x'))).toContain('signed-by-test')

  repo.script(signer, 'sleep 600')
  expect(await new Committer(git, 100).problem()).toContain('signer waits')
  expect(repo.git('cat-file', 'commit', await new Committer(git, 100).commit(tree, [], 'x'))).not.toContain('gpgsig')
  expect(repo.git('config', 'commit.gpgSign')).toBe('true')
})

test('a lock is left while a git is at work, and removed once it is stale', async () => {
  const repo = await gitRepo()
  const lock = join(repo.dir, '.git/index.lock')
  const live = spawn('git', ['update-index', '--stdin'], { cwd: repo.dir, env: repo.env })
  await expect.poll(() => existsSync(lock)).toBe(true)
  utimesSync(lock, 1, 1)
  expect(await repo.workspace.obstacle()).toContain('index.lock')
  live.kill('SIGKILL')
  await once(live, 'exit')
  expect([await repo.workspace.obstacle(), existsSync(lock)]).toEqual([null, false])
})

test('switches branch unless that would lose an edit', async () => {
  const repo = await gitRepo()
  await repo.workspace.switchBranch('ralph/work')
  repo.commit({ 'a.txt': 'branch\n' })
  repo.write({ 'a.txt': 'edit\n' })
  await expect(repo.workspace.switchBranch('main')).rejects.toMatchObject({ code: 'conflict' })
  await expect(repo.workspace.switchBranch('--force')).rejects.toMatchObject({ code: 'usage' })
  expect([repo.git('branch', '--show-current'), repo.read('a.txt')]).toEqual(['ralph/work', 'edit\n'])
})
