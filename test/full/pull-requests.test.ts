import { join } from 'node:path'
import { expect, test } from 'vitest'
import { loginEnvironment } from '@main/adapters/process/login-environment'
import { formatClock, HOUR_MS } from '@shared/format'
import { issueRepo } from '../support/forge-repo'
import { FINISH, issueAgent } from '../support/issue-agent'

const PULLS = { pullRequests: true }
const BRANCH = 'nightloop/issue-1'

test('on GitHub: failed CI and a conflict each add judged commits to the same pull request', async () => {
  const { hub, agent, repo, run, client } = await issueRepo('echo ours > shared.txt; commit; tick')
  hub.addIssue('Add a cart', '- [ ] Fixes #9 too')
  expect(await run(PULLS)).toMatchObject({ outcome: 'complete', iterations: 1 })
  expect(hub.pulls).toMatchObject([{ draft: true, branch: BRANCH, title: 'Add a cart', base: { ref: 'main' } }])
  expect(hub.pulls[0]!.body.match(/\b(closes|fixes) #\d/gi)).toEqual(['Closes #1'])
  const rejection = client.call('review.reject', { repoId: repo.id, iteration: 1, note: '' })
  await expect(rejection).rejects.toThrow('Comment on its pull request')

  const first = hub.remoteGit('rev-parse', BRANCH)
  const output = { title: 'Lint', summary: 'Line too long', text: null }
  hub.listAt(`commits/${first}/check-runs`).push({ name: 'ci', conclusion: 'failure', output })
  hub.add('pulls/2/reviews', 'writer', { state: 'PENDING', body: 'Half a thought' })
  hub.pulls[0]!.body += 'A note of my own\n'
  agent.behave(FINISH)
  expect(await run(PULLS)).toMatchObject({ outcome: 'complete', iterations: 1 })
  expect(agent.prompts()[1]).toContain('Line too long')
  expect(agent.prompts()[1]).not.toContain('Half a thought')
  expect(hub.pulls).toMatchObject([{ body: expect.stringMatching(/A note of my own[^]*Follow-up/) }])

  const second = hub.remoteGit('rev-parse', BRANCH)
  repo.write({ 'shared.txt': 'theirs\n', locked: 'Changed on the base, by a person\n' })
  const base = repo.commit('Move on')
  repo.git('push', '-q', hub.bare, 'main')
  agent.behave(`case $call in
    3) tick ;;
    4) echo both > shared.txt; touch broken; commit; tick ;;
    *) rm broken; commit; tick ;; esac`)
  expect(await run({ ...PULLS, protect: ['locked'] })).toMatchObject({ outcome: 'complete' })
  expect(repo.verdicts().slice(2)).toEqual(['rejected', 'rejected', 'verified'])
  expect(hub.remoteGit('log', '-1', '--format=%P', BRANCH)).toBe(`${second} ${base}`)
  expect(hub.remoteGit('show', `${BRANCH}:shared.txt`)).toBe('both')
  expect(await run(PULLS)).toMatchObject({ outcome: 'complete', iterations: 0 })
})

test('a secret, an agent’s own branch and a forge in trouble each hold back only what they must', async () => {
  const { hub, repo, run, client } = await issueRepo(`case $n in
    1) git branch nightloop/issue-2 "$(git commit-tree -p HEAD -m Unjudged 'HEAD^{tree}')"; echo A=1 > .env ;; esac
    ${FINISH}`)
  for (const title of ['Secret', 'Planted', 'Plain']) hub.addIssue(title)
  hub.behaviour.intercept = (request) => (request.startsWith('POST') ? [502, {}] : undefined)
  expect(await run(PULLS)).toMatchObject({ outcome: 'blocked', iterations: 2 })
  expect(repo.inbox().map(({ text }) => text)).toEqual(
    expect.arrayContaining(
      [/#1 .* not pushed.*secret/, /issue-2 has commits that Nightloop did not judge/, /#3 .* was pushed, but/].map(
        (pattern) => expect.stringMatching(pattern),
      ),
    ),
  )
  expect([hub.branches(), hub.pulls]).toEqual([['main', 'nightloop/issue-3'], []])

  hub.behaviour.intercept = undefined
  await client.call('review.accept', { items: [{ repoId: repo.id, iteration: 1 }] })
  expect(await run(PULLS)).toMatchObject({ iterations: 0 })
  expect(hub.pulls.map(({ title }) => title)).toEqual(['Secret', 'Plain'])
})

test.each([{ parallel: 2 }, { worktree: true }])('in the built-in sandbox, with %j, no token gets in', async (more) => {
  const { hub, repo, run } = await issueRepo()
  const agent = issueAgent(join(repo.dir, '.git'))
  for (const title of ['Cart', 'Tax']) hub.addIssue(title)
  const ending = await run({ ...PULLS, ...more, sandbox: 'builtin', agentArgs: agent.args })
  expect(ending).toMatchObject({ outcome: 'complete', iterations: 2 })
  expect(hub.pulls.map(({ title }) => title).sort()).toEqual(['Cart', 'Tax'])
  expect(agent.prompts()).toHaveLength(2)
  expect(agent.prompts().join()).not.toContain(hub.token)
})

test('a schedule opens a pull request, and work that a clone would lack gets none', async () => {
  const body = `case $n in 1) mkdir -p lib; echo > lib/needed; echo > uses-lib ;; esac; ${FINISH}`
  const { hub, repo, agent, client, env } = await issueRepo(body, { files: { '.gitignore': 'lib/\n' } })
  // A schedule has no command to take variables from.
  Object.assign(await loginEnvironment(), env)
  for (const title of ['Needs an ignored file', 'Plain']) hub.addIssue(title)
  const schedule = {
    days: [0, 1, 2, 3, 4, 5, 6],
    from: formatClock(Date.now() - HOUR_MS),
    to: formatClock(Date.now() + HOUR_MS),
  }
  const checks = ['test ! -e uses-lib || test -e lib/needed']
  const settings = { ...PULLS, issues: 'night', agentArgs: agent.args, checks, maxAttempts: 1, schedule }
  await client.call('settings.set', { repoId: repo.id, settings })
  await expect.poll(async () => (await repo.state()).lastEnding).not.toBeNull()
  expect(hub.pulls.map(({ title }) => title)).toEqual(['Plain'])
})
