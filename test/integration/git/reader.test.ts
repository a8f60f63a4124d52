import { chownSync, mkdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { backUp, currentBranch, initRepository, locateRepository, restoreBackUp } from '@main/adapters/git'
import { gitRepo, numbered } from '../../support/git-repo'
import { needs } from '../../support/needs'

test('locates a project in a subfolder, and names the fix where there is no checkout', async () => {
  const repo = await gitRepo({ 'packages/web/a': 'a' })
  expect(await locateRepository(join(repo.dir, 'packages/web'))).toEqual({ ...repo.location, prefix: 'packages/web/' })
  const plain = join(repo.root, 'plain')
  await expect(locateRepository(plain)).rejects.toMatchObject({
    code: 'usage',
    message: expect.stringContaining('not a folder'),
  })
  mkdirSync(plain)
  await expect(locateRepository(plain)).rejects.toThrow('git init')
  await initRepository(plain)
  expect((await locateRepository(plain)).topDir).toBe(plain)
  repo.git('init', '--bare', '../bare')
  await expect(locateRepository(join(repo.root, 'bare'))).rejects.toThrow('bare repository')
  repo.git('config', 'core.worktree', repo.root)
  await expect(locateRepository(repo.dir)).rejects.toThrow('core.worktree')
})

test.runIf(needs(process.getuid?.() === 0, 'root'))(
  'says how to trust a repository that another user owns',
  async () => {
    const { dir } = await gitRepo()
    chownSync(dir, 12345, 12345)
    await expect(locateRepository(dir)).rejects.toThrow(`safe.directory "${dir}"`)
  },
)

test('reads HEAD with no commits, on a branch and detached', async () => {
  const repo = await gitRepo(null)
  expect(await repo.reader.head()).toEqual({ head: null, branch: 'main' })
  const head = repo.commit({ a: 'a' })
  expect(await repo.reader.head()).toEqual({ head, branch: 'main' })
  repo.git('checkout', '--detach')
  expect(await repo.reader.head()).toEqual({ head, branch: null })
  expect(currentBranch(repo.location)).toBeNull()
})

test('lists changes and reads files with odd names', async () => {
  const odd = ':(a) "b"\t\né*.txt'
  const repo = await gitRepo({ old: numbered(), gone: 'x\n' })
  const from = repo.git('rev-parse', 'HEAD')
  repo.remove('old')
  repo.remove('gone')
  const to = repo.commit({ new: numbered({ 3: 'x' }), [odd]: 'é\n', image: Buffer.from([0, 1]) })
  expect(await repo.reader.changes(from, to)).toMatchObject([
    { status: 'added', path: odd, linesAdded: 1 },
    { status: 'deleted', path: 'gone', linesRemoved: 1 },
    { status: 'added', path: 'image', binary: true },
    { status: 'renamed', oldPath: 'old', path: 'new', linesAdded: 1, linesRemoved: 1 },
  ])
  expect(await repo.reader.changes(null, from)).toHaveLength(2)
  expect(await repo.reader.readFiles(to, [odd, 'image', 'absent', '../out'])).toEqual(new Map([[odd, 'é\n']]))
  expect(await repo.reader.listFiles(to)).toEqual([odd, 'image', 'new'])
})

test('is not fooled by replace refs, grafts or attributes', async () => {
  const repo = await gitRepo()
  const first = repo.git('rev-parse', 'HEAD')
  const second = repo.commit({ 'a.txt': 'changed\n' })
  repo.git('replace', repo.git('rev-parse', 'HEAD:a.txt'), repo.git('rev-parse', 'HEAD~:a.txt'))
  repo.git('config', 'core.useReplaceRefs', 'true')
  repo.write({ '.git/info/grafts': `${second}\n`, '.git/info/attributes': '* -diff\n' })
  expect((await repo.reader.readFiles(second, ['a.txt'])).get('a.txt')).toBe('changed\n')
  expect(await repo.reader.commitsBetween(null, second)).toEqual([first, second])
  expect(await repo.reader.changes(first, second)).toMatchObject([{ path: 'a.txt', binary: false }])
})

test('knows ancestry, what was pushed and what is missing', async () => {
  const repo = await gitRepo()
  const pushed = repo.commit({ b: 'b' })
  repo.git('update-ref', 'refs/remotes/origin/main', pushed)
  const local = repo.commit({ c: 'c' })
  const { reader } = repo
  expect([await reader.anyPushed([local]), await reader.anyPushed([pushed, local])]).toEqual([false, true])
  expect([await reader.isAncestor(pushed, local), await reader.isAncestor(local, pushed)]).toEqual([true, false])
  expect([await reader.hasObject('1'.repeat(40)), await reader.isAncestor('1'.repeat(40), local)]).toEqual([
    false,
    false,
  ])
  expect(await reader.listRefs('refs/remotes/')).toEqual(['refs/remotes/origin/main'])
  rmSync(repo.dir, { recursive: true })
  await expect(reader.head()).rejects.toMatchObject({ code: 'not-found' })
})

test('a back-up brings back uncommitted work whose objects were pruned', async () => {
  const repo = await gitRepo()
  const file = join(repo.root, 'data/1.pack')
  expect(await backUp(repo.location, await repo.snapshot(), file)).toBe(false)
  repo.write({ 'a.txt': 'staged\n' })
  repo.git('add', '.')
  repo.write({ 'a.txt': 'edited\n' })
  const before = await repo.snapshot()
  expect(await backUp(repo.location, before, file)).toBe(true)
  await repo.workspace.deleteRefs(await repo.reader.listRefs('refs/nightloop/'))
  repo.git('reset', '--hard')
  repo.git('gc', '--prune=now')
  expect(await repo.reader.hasObject(before.tree)).toBe(false)
  await restoreBackUp(repo.location, file)
  await repo.workspace.rollBack(await repo.snapshot(), before)
  expect([repo.read('a.txt'), repo.git('show', ':a.txt')]).toEqual(['edited\n', 'staged'])
})
