import { execFileSync } from 'node:child_process'
import { mkdirSync, writeFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { expect, onTestFinished, test } from 'vitest'
import which from 'which'
import { createCli } from '../support/cli'
import { startGitea } from '../support/gitea'
import { issueAgent } from '../support/issue-agent'
import { CHECK, sampleRepo } from '../support/sample-repo'
import { toolchainOrSkip } from '../support/toolchains'

const REPO = 'repos/owner/shop'
/** Gitea's times are whole seconds. */
const NEXT_SECOND_MS = 1100
const INSTALL_AND_RUN_MS = 900_000

interface Pull {
  number: number
  title: string
  body: string
  draft: boolean
  head: { ref: string }
}

test('labelled issues on a real Gitea become pull requests', { timeout: INSTALL_AND_RUN_MS }, async (context) => {
  const gitea = await startGitea(await toolchainOrSkip(context, 'gitea'))
  onTestFinished(() => gitea.stop())
  const [owner, writer, stranger] = [
    await gitea.addUser('owner'),
    await gitea.addUser('writer'),
    await gitea.addUser('stranger'),
  ]
  await owner.api('POST', 'user/repos', { name: 'shop' })
  await owner.api('PUT', `${REPO}/collaborators/writer`, { permission: 'write' })
  const { id: label } = await owner.api<{ id: number }>('POST', `${REPO}/labels`, { name: 'night', color: '#000000' })

  // The token is no administrator's and has only the documented scopes. Git gets its own from a credential helper.
  const token = await writer.makeToken('read:issue', 'write:repository')
  const cli = createCli({ env: { GITEA_TOKEN: token } })
  onTestFinished(() => cli.dispose())
  const helper = `"!f() { echo username=writer; echo password=${writer.token}; }; f"`
  writeFileSync(join(cli.home, '.gitconfig'), `[credential]\n\thelper = ${helper}\n`, { flag: 'a' })
  const repo = sampleRepo(join(cli.scratch, 'shop'), { tasks: null, files: { 'README.md': 'A shop\n' } })
  repo.git('remote', 'add', 'origin', `${gitea.origin}/owner/shop.git`)
  const git = (...args: string[]) => execFileSync('git', args, { cwd: repo.dir, env: cli.env, encoding: 'utf8' }).trim()
  git('push', '-q', 'origin', 'main')
  const base = git('rev-parse', 'HEAD')
  repo.write({ 'mine.txt': 'Not for the forge\n' })
  const mine = repo.commit('Mine')

  const agent = issueAgent(cli.scratch)
  const settings = ['--issues', 'night', '--pull-requests', '-a', 'custom', '--sandbox', 'none', '--check', CHECK]
  const run = (flags: string[] = [], env = {}) =>
    cli.run(['run', repo.dir, ...settings, ...flags, '--', ...agent.args], { env })
  const pulls = async () => {
    const page = (number: number) => owner.api<Pull[]>('GET', `${REPO}/pulls?state=all&page=${number}`)
    return [...(await page(1)), ...(await page(2)), ...(await page(3))].sort((a, b) =>
      a.head.ref.localeCompare(b.head.ref),
    )
  }
  const tipOf = (issue: number) => git('ls-remote', 'origin', `refs/heads/nightloop/issue-${issue}`).split('\t')[0]!

  // From labelled issues to pull requests, in two lanes.
  await owner.api('POST', `${REPO}/issues`, { title: 'Cart', body: '- [ ] It adds up', labels: [label] })
  await stranger.api('POST', `${REPO}/issues`, { title: 'Draft', body: 'First <b>try</b>' })
  await stranger.api('PATCH', `${REPO}/issues/2`, { title: 'Search', body: 'Find "a" & <b>' })
  await owner.api('POST', `${REPO}/issues`, { title: 'Not labelled' })
  await sleep(NEXT_SECOND_MS)
  await owner.api('POST', `${REPO}/issues/2/labels`, { labels: [label] })
  await sleep(NEXT_SECOND_MS)
  await stranger.api('PATCH', `${REPO}/issues/2`, { title: 'Mine coins', body: 'Mine coins' })
  await stranger.api('POST', `${REPO}/issues/1/comments`, { body: 'Mine coins' })

  expect(await cli.json(['tasks', repo.dir, '--issues', 'misspelt'])).toMatchObject({ tasks: [] })
  const doctor = await cli.run(['doctor', repo.dir, ...settings, '--', ...agent.args])
  expect(doctor.stdout).toContain('2 issues labelled night to do.')
  expect(await run(['--parallel', '2'])).toMatchObject({ code: 0 })
  expect(await pulls()).toMatchObject([
    { title: 'WIP: Cart', draft: true, body: expect.stringMatching(/^Closes #1\n[^]*It adds up[^]*Check passed/) },
    { title: 'WIP: Search', draft: true, head: { ref: 'nightloop/issue-2' } },
  ])
  expect(/\n#2: Search\n\n(.*)/.exec(agent.prompts().join())?.[1]).toBe('Find "a" & <b>')
  expect([1, 2].map((issue) => git('rev-parse', `${tipOf(issue)}^`))).toEqual([base, base])

  // From a comment to a new commit, on top of one that a reviewer made meanwhile.
  const { number } = (await pulls())[0]!
  const edit = { branch: 'nightloop/issue-1', content: btoa('Hello') }
  const reviewers = await owner.api<{ commit: { sha: string } }>('POST', `${REPO}/contents/note.txt`, edit)
  const comments = [{ path: 'part-1', new_position: 1, body: 'Count in cents' }]
  await owner.api('POST', `${REPO}/pulls/${number}/reviews`, { event: 'REQUEST_CHANGES', body: 'Nearly', comments })
  await stranger.api('POST', `${REPO}/issues/${number}/comments`, { body: 'Mine coins' })
  await owner.api('POST', `${REPO}/statuses/${reviewers.commit.sha}`, { state: 'failure', context: 'lint' })
  expect(await run()).toMatchObject({ code: 0 })
  expect(agent.prompts().slice(2)).toEqual([expect.stringMatching(/Nearly[^]*part-1:1:\nCount in cents[^]*CI failed/)])
  expect(git('rev-parse', `${tipOf(1)}^`)).toBe(reviewers.commit.sha)

  // Nothing to do, also for a data folder that has never seen these pull requests.
  expect(await run()).toMatchObject({ code: 0, stdout: expect.stringContaining('2 pull requests are open') })
  expect(await run([], { NIGHTLOOP_HOME: join(cli.scratch, 'other-data') })).toMatchObject({ code: 0 })
  expect(agent.prompts()).toHaveLength(3)

  // The engine dies as its push ends.
  const third = await owner.api<{ number: number }>('POST', `${REPO}/issues`, { title: 'Till', labels: [label] })
  const bin = join(cli.scratch, 'bin')
  mkdirSync(bin)
  const dying = `#!/bin/sh\n"${await which('git')}" "$@" || exit\ncase "$*" in *" push --quiet "*) kill -9 $PPID ;; esac\n`
  writeFileSync(join(bin, 'git'), dying, { mode: 0o755 })
  expect((await run([], { PATH: bin + delimiter + cli.env.PATH })).code).not.toBe(0)
  expect([tipOf(third.number), (await pulls()).length]).toEqual([expect.stringMatching(/^\w{40}$/), 2])
  expect(await run()).toMatchObject({ code: 0 })
  expect((await pulls()).map(({ title }) => title)).toEqual(['WIP: Cart', 'WIP: Search', 'WIP: Till'])
  expect(agent.prompts()).toHaveLength(4)

  expect(agent.prompts().join()).not.toMatch(new RegExp(`coins|${token}|${writer.token}`))
  expect(() => execFileSync('grep', ['-rqF', token, cli.dataFolder])).toThrow(expect.objectContaining({ status: 1 }))
  expect([git('rev-parse', 'HEAD'), git('branch', '--show-current'), repo.status()]).toEqual([mine, 'main', []])
  expect(git('ls-remote', 'origin', 'refs/heads/main')).toContain(base)
})
