import { chmodSync, existsSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import which from 'which'
import { openPullRequest } from '@main/features/review/actions/pull-request'
import { testRepo } from '../../support/engine'
import { hostOnStandIn } from '../../support/forge-repo'
import { githubStandIn } from '../../support/github-stand-in'

function script(file: string, body: string) {
  writeFileSync(file, `#!/bin/sh\n${body}\n`)
  chmodSync(file, 0o755)
  return file
}

test('a draft pull request carries the evidence, and nothing that the repository names is run', async () => {
  const { engine, client, repo, scratch, env } = await testRepo()
  const [bare, ran, asked] = ['remote.git', 'ran', 'asked'].map((name) => join(scratch, name)) as [
    string,
    string,
    string,
  ]
  repo.git('init', '--bare', bare)
  await expect(client.call('handoff.preview', { repoId: repo.id })).rejects.toThrow('no remote')
  repo.git('remote', 'add', 'origin', bare)
  repo.git('push', 'origin', 'main')
  await expect(client.call('handoff.preview', { repoId: repo.id })).rejects.toThrow('not an https or ssh address')
  await repo.run()

  // The user's own settings lead this address to the local remote, and git may use no other kind.
  const url = 'https://me:hunter2@forge.invalid/team/shop.git'
  writeFileSync(join(env.HOME, '.gitconfig'), `[url "${bare}"]\ninsteadOf = ${url}\n`)
  const userEnv = { ...env, GIT_ALLOW_PROTOCOL: 'file' }
  repo.git('remote', 'set-url', 'origin', url)
  const marker = script(join(scratch, 'marker'), `touch ${ran}`)
  for (const key of ['remote.origin.receivepack', 'core.sshCommand', 'credential.helper', 'core.fsmonitor'])
    repo.git('config', key, marker)
  for (const hook of ['pre-push', 'reference-transaction']) script(join(repo.dir, '.git/hooks', hook), `touch ${ran}`)
  script(join(scratch, 'bin/gh'), `{ echo "$@"; cat; } > ${asked}; echo https://forge.invalid/team/shop/pull/7`)

  const preview = await client.call('handoff.preview', { repoId: repo.id })
  expect(preview).toMatchObject({ remote: 'https://forge.invalid/team/shop.git', title: 'Part 1, and 1 more' })
  expect(preview.body).toMatch(/2 verified[^]*TASK-1 · Part 1[^]*Criterion: Part 1 returns its number[^]*Check passed/)
  const open = (change = {}) => openPullRequest(engine, { repoId: repo.id, ...preview, ...change }, userEnv)
  const branches = () => repo.git('--git-dir', bare, 'for-each-ref', '--format=%(refname:short) %(subject)').split('\n')
  await expect(open({ remote: 'https://forge.invalid/other' })).rejects.toThrow('Nothing was pushed')
  await expect(open({ remoteBranch: 'main' })).rejects.toThrow('default branch')
  expect(branches()).toEqual(['main Start'])

  expect(await open()).toEqual({ url: 'https://forge.invalid/team/shop/pull/7' })
  expect(branches()).toEqual(['main Start', `${preview.remoteBranch} Do TASK-2`])
  expect(readFileSync(asked, 'utf8')).toBe(
    `pr create --draft --repo=forge.invalid/team/shop --head=${preview.remoteBranch} --title=${preview.title} --body-file=-\n${preview.body}`,
  )
  expect(await engine.checkouts.get(repo.id).reader.anyPushed(repo.history()[1]!.commits)).toBe(true)
  expect(existsSync(ran)).toBe(false)

  script(join(scratch, 'bin/gh'), 'echo "run gh auth login" >&2; exit 4')
  await expect(open()).rejects.toThrow('was pushed, but gh opened no pull request: run gh auth login')
})

test('without gh, the forge’s API opens it, and every ending says what left the machine', async () => {
  const { engine, client, repo, scratch, env } = await testRepo()
  const hub = await hostOnStandIn(repo, scratch, env.HOME)
  const repoId = repo.id
  await repo.run()
  await client.call('review.reject', { repoId, iteration: 2, note: 'No' })
  const preview = await client.call('handoff.preview', { repoId })
  expect(preview.body).toMatch(/1 verified.*1 reverted[^]*Part 2\n\n- \*\*Reverted\.\*\*.*\n- Commits/)
  const userEnv = { ...env, PATH: dirname(await which('git')), GH_TOKEN: hub.token }
  const open = (change = {}) => openPullRequest(engine, { repoId, ...preview, ...change }, userEnv)

  hub.behaviour.intercept = async () => void (await client.call('handoff.cancel', { repoId }))
  await expect(open()).rejects.toThrow('You cancelled it. Nothing was pushed.')
  expect(hub.branches()).toEqual(['main'])
  hub.behaviour.intercept = (request) => (request.startsWith('POST') ? [422, { message: 'No drafts' }] : undefined)
  await expect(open()).rejects.toThrow(/^nightloop\S+ was pushed, but the forge opened no pull request: .*No drafts$/)

  hub.behaviour.intercept = undefined
  const url = `${hub.address}/pull/1`
  expect([await open(), await open({ body: 'New' })]).toEqual([{ url }, { url, keptDescription: true }])
  expect(hub.pulls).toMatchObject([{ draft: true, branch: preview.remoteBranch, body: preview.body }])
  await open({ body: 'New', replaceDescription: true })
  expect(hub.pulls).toMatchObject([{ body: 'New' }])

  const other = await githubStandIn()
  repo.git('remote', 'set-url', 'origin', other.address)
  await expect(open({ remote: other.address })).rejects.toThrow('since an agent first ran here')
  expect(other.requests).toEqual([])
})

test('a worktree is merged unless that conflicts, and its history outlives it', async () => {
  const { client, repo, overview } = await testRepo({ tasks: 1 })
  await repo.run({ worktree: true })
  const worktree = (await overview()).repos.find(({ parentId }) => parentId === repo.id)!
  const ofWorktree = { repoId: worktree.id }
  repo.write({ 'src/TASK-1.js': 'mine\n' })
  await expect(client.call('worktrees.merge', ofWorktree)).rejects.toMatchObject({ code: 'conflict' })
  const head = repo.commit('Mine')
  await expect(client.call('worktrees.merge', ofWorktree)).rejects.toThrow('conflicts in src/TASK-1.js')
  expect([repo.git('rev-parse', 'HEAD'), repo.status(), repo.read('src/TASK-1.js')]).toEqual([head, [], 'mine\n'])

  repo.git('mv', 'src/TASK-1.js', 'mine.js')
  repo.commit('Move mine')
  expect((await client.call('worktrees.merge', ofWorktree)).message).toContain('Merged 1 commit')
  expect([repo.ticked(), repo.read('mine.js'), repo.status()]).toEqual([['TASK-1'], 'mine\n', []])

  writeFileSync(join(worktree.path, 'draft'), 'unsaved')
  const { message } = await client.call('worktrees.remove', ofWorktree)
  expect(repo.git('show', `${/refs\/\S+worktree/.exec(message)![0]}:draft`)).toBe('unsaved')
  expect([existsSync(worktree.path), (await overview()).repos.length]).toEqual([false, 1])
  expect((await client.call('history.list', { repoId: repo.id, withWorktrees: true })).rows).toMatchObject([
    { repoId: worktree.id },
  ])
  expect(
    (await client.call('diff.files', { ...ofWorktree, target: { kind: 'iteration', iteration: 1 } })).files,
  ).toHaveLength(2)
  await expect(client.call('worktrees.remove', { repoId: repo.id })).rejects.toMatchObject({ code: 'usage' })
})
