import { cpSync, existsSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { addWorktree, backUp, findHazards, locateRepository, removeWorktree, restoreBackUp } from '@main/adapters/git'
import { sandboxes } from '@main/adapters/sandboxes/registry'
import { versionOf } from '@main/features/setup/agent-status'
import { gitRepo, type GitRepo } from '../../support/git-repo'

const HOOKS = [
  'reference-transaction',
  'post-checkout',
  'post-index-change',
  'pre-commit',
  'post-commit',
  'pre-auto-gc',
]
const PROGRAMS = [
  'core.fsmonitor',
  'core.pager',
  'core.sshCommand',
  'core.alternateRefsCommand',
  'diff.external',
  'gpg.program',
]
const DRIVERS = ['filter.x.clean', 'filter.x.smudge', 'diff.x.textconv', 'diff.x.command', 'remote.origin.uploadpack']

function plantHooks(repo: GitRepo) {
  mkdirSync(join(repo.dir, '.git/hooks'))
  for (const hook of HOOKS) repo.script(join(repo.dir, '.git/hooks', hook), `touch ${repo.root}/ran`)
}

function plantSettings(repo: GitRepo, config = '.git/config') {
  const marker = repo.script(join(repo.root, 'marker'), `touch ${repo.root}/ran; exit 1`)
  for (const key of [...PROGRAMS, ...DRIVERS]) repo.git('config', '--file', config, key, marker)
  // A partial clone fetches a missing object by itself.
  repo.git('config', '--file', config, 'remote.origin.url', repo.dir)
  repo.git('config', '--file', config, 'remote.origin.promisor', 'true')
}

const TRAPS: Record<string, (repo: GitRepo) => void> = {
  'git-hook': plantHooks,
  'git-setting': plantSettings,
  'git-pointer': (repo) => {
    cpSync(join(repo.dir, '.git'), join(repo.root, 'other'), { recursive: true })
    plantSettings(repo, '../other/config')
    repo.write({ '.git/commondir': join(repo.root, 'other') })
  },
  'nested-repository': (repo) => plantSettings(repo, 'nested/.git/config'),
}

test.each(Object.keys(TRAPS))('a %s is reported and runs nothing on the host', async (kind) => {
  const repo = await gitRepo({ '.gitattributes': '* filter=x diff=x\n', a: '1\n', 'nested/file': '1' })
  const { location, reader } = repo
  repo.git('rm', '-r', '--cached', 'nested')
  repo.git('init', 'nested')
  repo.git('-C', 'nested', 'add', '.')
  repo.git('-C', 'nested', '-c', 'user.name=a', '-c', 'user.email=a@example.com', 'commit', '-m', 'x')
  const head = repo.commit({ a: '2\n' })
  repo.write({ a: '3\n' })
  const snapshot = await repo.snapshot()
  const known = await findHazards(location, snapshot.tree, reader)
  TRAPS[kind]!(repo)

  const hazards = Object.entries(await findHazards(location, snapshot.tree, reader))
  const fresh = hazards.filter(([key, { digest }]) => known[key]?.digest !== digest)
  expect(new Set(fresh.map(([, { finding }]) => finding.kind))).toEqual(new Set([kind]))
  await locateRepository(repo.dir)
  await Promise.all([reader.head(), reader.changes(null, snapshot.tree), reader.readFiles(snapshot.tree, ['a'])])
  await Promise.all([reader.commitsBetween(null, head), reader.anyPushed([head]), reader.hasObject('1'.repeat(40))])
  const [[before], [after]] = await Promise.all([reader.entries(head, ['a']), reader.entries(snapshot.tree, ['a'])])
  expect(await reader.hunks(before!.id, after!.id, 3)).toHaveLength(1)
  expect(await reader.commitsTouching(null, head, ['a'])).toHaveLength(2)
  await backUp(location, snapshot, join(repo.root, 'pack'))
  await restoreBackUp(location, join(repo.root, 'pack'))
  if (kind !== 'git-pointer') await removeWorktree(await addWorktree(location, join(repo.root, 'tree'), 'work'))
  expect(existsSync(join(repo.root, 'ran'))).toBe(false)

  // The trap is real: plain git springs it.
  repo.tryGit('status')
  repo.tryGit('branch', 'plain')
  expect(existsSync(join(repo.root, 'ran'))).toBe(true)
})

test.each([
  ['a virtualenv', '.venv/bin', (repo: GitRepo) => join(repo.dir, '.venv/bin')],
  ['a relative entry', '.git', () => '.'],
  ['a link, to a folder that comes later', 'later', (repo: GitRepo) => join(repo.root, 'link/later')],
])('the host runs no program that the agent put on its PATH through %s', async (_, folder, entryFor) => {
  const repo = await gitRepo()
  symlinkSync(repo.dir, join(repo.root, 'link'))
  const PATH = `${entryFor(repo)}:${process.env.PATH}`
  vi.stubEnv('PATH', PATH)
  onTestFinished(() => void vi.unstubAllEnvs())
  await repo.reader.head()
  mkdirSync(join(repo.dir, folder), { recursive: true })
  for (const name of ['git', 'bwrap', 'sbx', 'claude'])
    repo.script(join(repo.dir, folder, name), `touch ${repo.root}/ran`)

  expect(await repo.reader.head()).toMatchObject({ branch: 'main' })
  await Promise.all([sandboxes.builtin.probe({ PATH }), sandboxes.sbx.probe({ PATH })])
  await versionOf('claude', { PATH: entryFor(repo), HOME: repo.root })
  expect(existsSync(join(repo.root, 'ran'))).toBe(false)
})

test.each(['..hooks/pre-commit', '.hooks/pre-commit.exe'])('the hook %s is reported', async (hook) => {
  const repo = await gitRepo({ [hook]: '' })
  repo.git('config', 'core.hooksPath', hook.split('/')[0]!)
  expect(await findHazards(repo.location, 'HEAD', repo.reader)).toHaveProperty([`git-hook:${hook}`])
})

test('our commands in the sandbox run no hooks either', async () => {
  const repo = await gitRepo()
  plantHooks(repo)
  const before = await repo.snapshot()
  repo.write({ b: 'b' })
  await repo.workspace.commitChanges({ since: before, now: await repo.snapshot(), message: 'Work' })
  await repo.workspace.rollBack(await repo.snapshot(), before)
  await repo.workspace.switchBranch('other')
  expect(existsSync(join(repo.root, 'ran'))).toBe(false)
})

test('a worktree is made empty, filled from its workspace, and leaves its branch behind', async () => {
  const repo = await gitRepo()
  const dir = join(repo.root, 'trees/one')
  const worktree = await addWorktree(repo.location, dir, 'night/one')
  expect([worktree.commonGitDir, existsSync(join(dir, 'a.txt'))]).toEqual([repo.location.gitDir, false])
  await repo.workspaceAt(worktree).checkOut()
  expect([readFileSync(join(dir, 'a.txt'), 'utf8'), repo.git('-C', dir, 'status', '-sb')]).toEqual([
    'a\n',
    '## night/one',
  ])
  await expect(addWorktree(repo.location, `${dir}-again`, 'night/one')).rejects.toMatchObject({ code: 'conflict' })
  await expect(removeWorktree(repo.location)).rejects.toMatchObject({ code: 'usage' })
  await removeWorktree(worktree)
  expect(repo.git('worktree', 'list').split('\n')).toHaveLength(1)
  await addWorktree(repo.location, dir, 'night/one')
  expect(repo.git('-C', dir, 'branch', '--show-current')).toBe('night/one')
  expect(repo.git('branch', '--show-current')).toBe('main')
})
