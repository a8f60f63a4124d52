import { chmodSync, mkdirSync, readFileSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { findHazards, openWorkspace } from '@main/adapters/git'
import { gitRepo, numbered } from '../../support/git-repo'

test('a snapshot holds untracked and plan files, and leaves branch, index and bulk alone', async () => {
  const repo = await gitRepo({ '.gitignore': '.agent/\n.env\n', a: 'a' })
  repo.write({ new: 'n', '.env': 's', '.agent/tasks.json': '[]', '.agent/history/1.txt': 'old' })
  const index = readFileSync(join(repo.dir, '.git/index'))
  const snapshot = await repo.snapshot('.agent', 'absent.md')
  expect(await repo.reader.listFiles(snapshot.tree)).toEqual(['.agent/tasks.json', '.gitignore', 'a', 'new'])
  expect(readFileSync(join(repo.dir, '.git/index'))).toEqual(index)
  expect(snapshot).toMatchObject({ head: repo.git('rev-parse', 'HEAD'), branch: 'main' })
  const out = join(repo.tmpDir, 'out')
  await repo.workspace.exportTree(snapshot.tree, out)
  expect(readFileSync(join(out, 'new'), 'utf8')).toBe('n')
})

test('index bits and a changed info/exclude hide no edit', async () => {
  const repo = await gitRepo({ a: 'a', b: 'b', c: 'c' })
  repo.write({ '.git/info/exclude': 'mine\n', mine: 'x', '../.config/git/ignore': 'global\n', global: 'x' })
  const before = await repo.snapshot()
  repo.git('update-index', '--assume-unchanged', 'a')
  repo.git('update-index', '--skip-worktree', 'b', 'c')
  repo.write({ a: 'A', b: 'B', '.git/info/exclude': 'mine\nconftest.py\n', 'conftest.py': 'skip' })
  repo.remove('c')
  const after = await repo.snapshot()
  expect((await repo.reader.changes(before.head, after.tree)).map(({ path }) => path)).toEqual([
    'a',
    'b',
    'c',
    'conftest.py',
  ])
  await repo.workspace.rollBack(after, before)
  expect(['a', 'b', 'c', 'conftest.py', 'mine'].map(repo.read)).toEqual(['a', 'b', 'c', null, 'x'])
})

test('files outside a sparse checkout are not taken for deleted', async () => {
  const repo = await gitRepo({ 'in/a': 'a', 'out/b': 'b' })
  repo.git('sparse-checkout', 'set', '--sparse-index', 'in')
  const before = await repo.snapshot()
  expect(before.tree).toBe(repo.git('rev-parse', 'HEAD^{tree}'))
  repo.commit({ 'in/a': 'A' })
  await repo.workspace.rollBack(await repo.snapshot(), before)
  expect([repo.status(), repo.read('out/b')]).toEqual([[], null])
})

test("a rollback restores the user's staged, edited and untracked files, and touches no other", async () => {
  const repo = await gitRepo({ staged: '1', edited: '1', same: '1', file: '1', '.gitignore': '.env\n.agent/\n' })
  repo.write({ staged: '2' })
  repo.git('add', 'staged')
  repo.write({ edited: '2', ':odd\n*': 'mine', '.env': 'secret', '.agent/tasks.json': '[1]' })
  writeFileSync(Buffer.from(`${repo.dir}/latin-\xe9`, 'latin1'), 'mine')
  const [status, sameTime] = [repo.status(), statSync(join(repo.dir, 'same')).mtimeMs]
  const before = await repo.snapshot('.agent/')

  repo.git('clean', '-f')
  repo.remove('file')
  repo.remove('.agent')
  symlinkSync('same', join(repo.dir, 'link'))
  repo.commit({ '.gitignore': '', edited: '3', 'file/inner': 'x', '.agent/extra.json': '{}', ':new': 'x' })
  await repo.workspace.rollBack(await repo.snapshot('.agent/'), before)

  expect(repo.status()).toEqual(status)
  expect(['.env', '.agent/tasks.json', '.agent/extra.json'].map(repo.read)).toEqual(['secret', '[1]', null])
  expect(statSync(join(repo.dir, 'same')).mtimeMs).toBe(sameTime)
  expect(await repo.snapshot('.agent/')).toMatchObject({ head: before.head, tree: before.tree, index: before.index })
})

test.each([[[]], [['--object-format=sha256']]])('rolls back to no commits, with no identity %j', async (flags) => {
  const repo = await gitRepo(null, ...flags)
  repo.write({ mine: 'm' })
  const before = await repo.snapshot()
  repo.commit({ theirs: 't' })
  repo.git('config', '--remove-section', 'user')
  await repo.workspace.rollBack(await repo.snapshot(), before)
  expect([await repo.reader.head(), repo.status()]).toEqual([{ head: null, branch: 'main' }, ['?? mine']])
})

test.each(['merge', 'rebase', 'cherry-pick'])('names a half-done %s, and a rollback clears it', async (operation) => {
  const repo = await gitRepo({ a: numbered() })
  const before = await repo.snapshot()
  repo.git('checkout', '-b', 'other')
  repo.commit({ a: numbered({ 1: 'other' }) })
  repo.git('checkout', 'main')
  repo.commit({ a: numbered({ 1: 'main' }) })
  expect(repo.tryGit(operation, 'other')).toBe(1)
  expect(await repo.workspace.obstacle()).toContain(`git ${operation} --abort`)
  const now = await repo.snapshot()
  expect(now.index).toBeNull()
  await repo.workspace.rollBack(now, before)
  expect(await repo.workspace.obstacle()).toBeNull()
  expect([await repo.reader.head(), repo.status()]).toEqual([{ head: before.head, branch: 'main' }, []])
})

test('nested repositories are reported, and neither committed nor deleted', async () => {
  const repo = await gitRepo()
  const before = await repo.snapshot()
  for (const name of ['empty', 'full']) repo.git('init', name)
  repo.write({ 'empty/work': 'w' })
  repo.git('-C', 'full', '-c', 'user.name=a', '-c', 'user.email=a@example.com', 'commit', '--allow-empty', '-m', 'x')
  const after = await repo.snapshot()
  const hazards = await findHazards(repo.location, after.tree, repo.reader)
  expect(Object.keys(hazards)).toEqual(['nested-repository:empty', 'nested-repository:full'])
  expect(await repo.workspace.commitChanges({ since: before, now: after, message: 'Work' })).toBeNull()
  await repo.workspace.rollBack(after, before)
  expect(repo.read('empty/work')).toBe('w')
})

test('an overlay takes only the given paths from the later snapshot', async () => {
  const repo = await gitRepo({ code: '1', 'plan/a': '1', 'plan/b': '1', planet: '1' })
  const base = await repo.snapshot()
  repo.remove('plan/b')
  const head = repo.commit({ code: '2', 'plan/a': '2', planet: '2' })
  const mixed = await repo.workspace.overlay(base, await repo.snapshot(), ['plan'], 'refs/nightloop/mixed')
  expect((await repo.reader.changes(base.tree, mixed.tree)).map(({ path }) => path)).toEqual(['plan/a', 'plan/b'])
  expect([mixed.head, repo.git('rev-parse', 'refs/nightloop/mixed')]).toEqual([head, mixed.commit])
})

test('a full disk is named', async () => {
  const { location, tmpDir } = await gitRepo()
  const stderr = 'fatal: unable to write loose object file: No space left on device'
  const exec = async () => ({ code: 128, stdout: Buffer.alloc(0), stderr, timedOut: false })
  await expect(openWorkspace({ location, tmpDir, exec }).snapshot('refs/nightloop/1', [])).rejects.toThrow(
    'disk is full',
  )
})

test('whatever was done since, a rollback gives the same snapshot', async () => {
  const repo = await gitRepo({ a: '0', 'd/b': '0' })
  const step = fc.tuple(
    fc.constantFrom('write', 'write', 'delete', 'stage', 'commit'),
    fc.constantFrom('a', 'a/x', 'd', 'd/b', '-é '),
    fc.nat(3),
  )
  const play = (steps: [string, string, number][]) => {
    for (const [action, path, version] of steps) {
      if (action === 'stage') repo.git('add', '-A')
      else if (action === 'commit') repo.tryGit('commit', '-qm', 'Work')
      else {
        const top = join(repo.dir, path.split('/')[0]!)
        if (statSync(top, { throwIfNoEntry: false })) repo.remove(path.split('/')[0]!)
        if (action === 'write') repo.write({ [path]: String(version) })
        else mkdirSync(top)
      }
    }
  }
  const steps = fc.array(step, { minLength: 2, maxLength: 5 })
  const property = fc.asyncProperty(steps, steps, async (users, agents) => {
    play(users)
    const before = await repo.snapshot()
    play(agents)
    await repo.workspace.rollBack(await repo.snapshot(), before)
    expect({ ...(await repo.snapshot()), commit: '' }).toEqual({ ...before, commit: '' })
  })
  await fc.assert(property, { seed: 7, numRuns: 12, endOnFailure: true })
})

test('a checkout is called unchanged only when a new snapshot would be the same', async () => {
  const repo = await gitRepo({ '.gitignore': '.agent/\nbuild/\n', a: 'a', 'dir/b': 'b' })
  let count = 0
  const changes = [
    () => repo.write({ a: `${count++ % 10}` }),
    () => repo.write({ mine: `${count++ % 10}` }),
    () => repo.write({ [`dir/new-${count++}`]: '' }),
    () => repo.write({ '.agent/tasks.json': `[${count++}]` }),
    () => repo.write({ [`.agent/tasks/${count++}.json`]: '{}' }),
    () => rmSync(join(repo.dir, 'dir'), { recursive: true, force: true }),
    () => rmSync(join(repo.dir, 'mine'), { force: true }),
    () => chmodSync(join(repo.dir, 'a'), statSync(join(repo.dir, 'a')).mode ^ 0o111),
    () => repo.git('add', '-A'),
    () => repo.git('update-index', '--assume-unchanged', 'a'),
    () => repo.git('update-ref', 'HEAD', repo.git('commit-tree', '-p', 'HEAD', '-m', 'More', 'HEAD^{tree}')),
    () => (repo.git('branch', `b${++count}`), repo.git('symbolic-ref', 'HEAD', `refs/heads/b${count}`)),
  ]
  const sequence = fc.sample(fc.shuffledSubarray(changes, { minLength: changes.length }), { seed: 8, numRuns: 3 })
  let before = await repo.snapshot('.agent')
  for (const change of sequence.flat()) {
    repo.write({ 'build/ignored': `${count++}` })
    const noneDeleted = repo.git('ls-files', '--deleted') === ''
    expect(await repo.workspace.isUnchangedSince(before, ['.agent'])).toBe(noneDeleted)
    change()
    const unchanged = await repo.workspace.isUnchangedSince(before, ['.agent'])
    const after = await repo.snapshot('.agent')
    if (unchanged) expect({ ...after, commit: null }, String(change)).toEqual({ ...before, commit: null })
    expect(await repo.workspace.isUnchangedSince(before, ['.agent'])).toBe(false)
    before = after
  }
})

test('a tracked and ignored file that comes back is a change', async () => {
  const repo = await gitRepo({ 'dist/a.js': 'built' })
  repo.commit({ '.gitignore': 'dist/\n' })
  repo.remove('dist')
  const before = await repo.snapshot()
  repo.write({ 'dist/a.js': 'built again' })
  expect(await repo.workspace.isUnchangedSince(before, [])).toBe(false)
})
