import { execFileSync } from 'node:child_process'
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { testRepo } from '../../support/engine'
import { preflightProject } from '../../support/preflight-project'
import { sampleRepo } from '../../support/sample-repo'

const agent = (work = '') => [
  'sh',
  '-ec',
  `touch "$NIGHTLOOP_TASK_ID.js"; ${work}\nsed -i "0,/false/s//true/" .agent/tasks.json; git add -A; git commit -qm Work`,
]

test('a sandboxed worktree gets ignored files, submodules, generated hooks and its neighbour', async () => {
  const { repo, scratch, client, overview } = await testRepo({
    tasks: 1,
    files: { '.gitignore': '.env\n*.local\nnode_modules/\n', '.worktreeinclude': '\uFEFF.env\r\nnotes\r\n' },
    settings: {
      sandbox: 'builtin',
      worktree: true,
      copy: ['config/*.local'],
      allowRead: ['../common'],
      checks: [
        'cat .env config/a.local lib/lib.txt ../common/shared.txt && test ! -e b.local -a ! -e node_modules -a ! -e notes',
      ],
    },
  })
  sampleRepo(join(scratch, 'common'), { tasks: null, files: { 'shared.txt': '' } })
  const library = sampleRepo(join(scratch, 'library'), { tasks: null, files: { 'lib.txt': '' } })
  repo.git('-c', 'protocol.file.allow=always', 'submodule', 'add', '-q', library.dir, 'lib')
  repo.commit('Add the library')
  repo.write({ '.env': '', 'config/a.local': '', 'b.local': '', 'node_modules/x/.env': '', notes: '' })
  repo.write({ '.hooks/_/.gitignore': '*', '.hooks/_/commit-msg': '#!/bin/sh\necho hooked >> "$1"\n' })
  execFileSync('chmod', ['+x', join(repo.dir, '.hooks/_/commit-msg')])
  repo.git('config', 'core.hooksPath', '.hooks/_')

  const inSubmodule = 'git -C lib -c user.name=A -c user.email=a@b commit -q --allow-empty -m Inner'
  expect(await repo.run({ agentArgs: agent(inSubmodule) })).toMatchObject({ outcome: 'complete', unverified: 0 })
  const worktree = (await overview()).repos[1]!
  expect(repo.git('log', '-1', '--format=%B', worktree.branch!)).toBe('Work\nhooked')
  expect((await overview()).inbox.map(({ text }) => text)).toContainEqual(expect.stringContaining('did not get notes'))

  await client.call('worktrees.remove', { repoId: worktree.id })
  const inner = repo.git('rev-parse', `${worktree.branch}:lib`)
  expect(repo.git('-C', 'lib', 'log', '-1', '--format=%s', inner)).toBe('Inner')
})

test('the set-up command runs again when it or a lockfile changes, and only then', async () => {
  const { repo, overview } = await testRepo({
    tasks: 4,
    files: { '.gitignore': 'ran\n.env\n', 'deps.lock': 'one\n' },
    settings: { worktree: true, copy: ['.env'], setupCommand: 'cat deps.lock >> ran' },
  })
  repo.write({ '.env': 'old' })
  const agentArgs = agent('if [ "$NIGHTLOOP_TASK_ID" = TASK-1 ]; then echo two > deps.lock; fi')
  await repo.run({ agentArgs, maxIterations: 3 })
  const { path } = (await overview()).repos[1]!
  const read = (file: string) => readFileSync(join(path, file), 'utf8')
  expect(read('ran')).toBe('one\ntwo\n')

  repo.write({ '.env': 'new' })
  const failed = await repo.run({ agentArgs, setupCommand: 'echo no such package; false' })
  expect(failed).toMatchObject({ iterations: 0, message: expect.stringMatching(/set-up command.*no such package/s) })
  await repo.run({ agentArgs, setupCommand: 'echo other >> ran' })
  expect([read('ran'), read('.env')]).toEqual(['one\ntwo\nother\n', 'new'])
})

test('no file is copied through a link in the worktree', async () => {
  const { repo, scratch, overview } = await testRepo({
    files: { '.gitignore': 'config\n' },
    settings: { worktree: true, copy: ['config/'] },
  })
  await repo.run({ agentArgs: agent(), maxIterations: 1 })
  mkdirSync(join(scratch, 'outside'))
  symlinkSync(join(scratch, 'outside'), join((await overview()).repos[1]!.path, 'config'))
  repo.write({ 'config/key': '' })
  expect(await repo.run({ agentArgs: agent() })).toMatchObject({ outcome: 'complete' })
  expect(readdirSync(join(scratch, 'outside'))).toEqual([])
})

test('a command is proposed for what the checkout has installed', async () => {
  const { repo, client } = await testRepo({
    files: { 'pnpm-lock.yaml': '', 'app/package.json': '{}', 'web/yarn.lock': '' },
  })
  const proposed = async () => (await client.call('settings.get', { repoId: repo.id })).proposedSetUp
  expect(await proposed()).toBeNull()
  repo.write({ 'node_modules/a': '', 'app/node_modules/a': '', 'web/node_modules/a': '' })
  expect(await proposed()).toBe('pnpm install --frozen-lockfile && (cd web && yarn install --frozen-lockfile)')
})

test('Preflight tries a real worktree, names what it lacks, and leaves nothing behind', async () => {
  const { repo, home, findings, save } = await preflightProject(
    { sandbox: 'none', worktree: true, checks: ['cat config/db.yml'], allowRead: ['../..'] },
    { '.gitignore': '.env\nconfig/\n' },
  )
  repo.write({ '.env': '', 'config/db.yml': '' })
  const [check] = await findings('Checks')
  expect(check).toMatchObject({ level: 'warning', remedy: { settings: { copy: ['config/db.yml'] } } })
  await save({ ...check!.remedy!.settings, setupCommand: 'test -e config/db.yml && echo no such package; false' })
  expect(await findings('Worktree')).toMatchObject([
    { message: 'It gets a copy of config/db.yml.' },
    { level: 'warning', fix: expect.stringContaining('--copy .env') },
    { level: 'error', message: expect.stringMatching(/^The set-up command .* fails.*\nno such package$/) },
  ])
  expect(await findings('Folders')).toMatchObject([{ message: expect.stringContaining('no relative path reaches') }])
  expect([repo.git('branch'), existsSync(join(repo.dir, '.git/worktrees', 'repo-1'))]).toEqual(['* main', false])
  expect(readdirSync(join(home, 'worktrees'))).toEqual([])
})

test('Preflight names what the checks write and git does not ignore', async () => {
  const { findings } = await preflightProject({ sandbox: 'none', checks: ['touch built'] })
  expect((await findings('Changes')).at(-1)?.message).toBe('The checks wrote built, which git does not ignore.')
})
