import { existsSync, mkdirSync, truncateSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { MAX_SNAPSHOT_FILE_BYTES } from '@shared/model/iteration'
import { testRepo } from '../../support/engine'
import { numbered } from '../../support/git-repo'
import { sampleRepo } from '../../support/sample-repo'

test('a rewind keeps each edit that fits and names the rest, and undoing it keeps the edits made since', async () => {
  const { client, repo } = await testRepo({
    tasks: 1,
    files: { 'a.txt': numbered(), 'notes.txt': 'old\n' },
    steps: [
      (a) => (a.write('a.txt', a.read('a.txt').replace('line 15', 'agent')), a.write('new.js', 'agent'), a.tick()),
    ],
  })
  repo.write({ 'notes.txt': 'evening\n', 'draft.txt': 'evening\n' })
  await repo.run()
  repo.write({ 'mine.js': 'mine' })
  repo.git('add', 'mine.js')
  repo.git('commit', '-qm', 'Mine')
  const morning = { 'notes.txt': 'morning\n', 'draft.txt': 'morning\n', 'new.js': 'mine' }
  repo.write({ ...morning, 'a.txt': numbered({ 2: 'mine', 15: 'agent' }) })
  const files = () => ['notes.txt', 'draft.txt', 'a.txt', 'new.js', 'mine.js'].map(repo.read)

  const { rewind, message } = await client.call('review.rewind', { repoId: repo.id, iteration: 1, to: 'before' })
  expect(files()).toEqual(['morning\n', 'morning\n', numbered({ 2: 'mine' }), null, null])
  const [, ref, commit] = /do not fit there: new\.js\. .*--source (\S+) .*“Mine”.*cherry-pick (\w+)$/.exec(message)!
  expect([repo.git('show', `${ref}:new.js`), repo.git('show', `${commit}:mine.js`)]).toEqual(['mine', 'mine'])
  expect(repo.inbox()).toMatchObject([{ text: expect.stringContaining(ref!) }])

  repo.write({ 'notes.txt': 'noon\n', 'a.txt': numbered({ 2: 'mine', 8: 'noon' }) })
  repo.git('clean', '-fq', 'draft.txt')
  await client.call('review.undoRewind', { repoId: repo.id, id: rewind.id })
  expect(files()).toEqual(['noon\n', null, numbered({ 2: 'mine', 8: 'noon', 15: 'agent' }), 'mine', 'mine'])
})

test.each(['', '.agent/\n'])('a rewind takes back ticks and keeps plan edits, with %j ignored', async (ignored) => {
  const { client, repo } = await testRepo({ files: { '.gitignore': ignored } })
  await repo.run()
  const edit = { type: 'add' as const, tasks: [{ title: 'Added since' }], before: null }
  await client.call('plan.edit', { repoId: repo.id, edit })
  const { rewind } = await client.call('review.rewind', { repoId: repo.id, iteration: 2, to: 'before' })
  expect([await repo.state(), repo.inbox()]).toMatchObject([{ done: 1, verified: 1, total: 3 }, []])
  await client.call('plan.edit', { repoId: repo.id, edit })
  await client.call('review.undoRewind', { repoId: repo.id, id: rewind.id })
  expect(await repo.state()).toMatchObject({ done: 2, verified: 2, total: 4 })
})

test('Remove deletes nothing that only the worktree holds, until the user agrees to each', async () => {
  const { client, repo, overview, scratch } = await testRepo({
    tasks: 1,
    files: { '.gitignore': 'vendor\n', '.gitattributes': '*.ps1 working-tree-encoding=UTF-16\n' },
  })
  await repo.run({ worktree: true })
  const { id: repoId, path } = (await overview()).repos[1]!
  const git = (...args: string[]) => repo.git('-C', path, '-c', 'protocol.file.allow=always', ...args)
  const library = sampleRepo(join(scratch, 'library'))
  for (const name of ['pushed', 'libs/ahead', 'dirty']) git('submodule', 'add', '-q', library.dir, name)
  git(
    '-C',
    'libs/ahead',
    '-c',
    'user.name=Me',
    '-c',
    'user.email=me@example.com',
    'commit',
    '-qm',
    'Mine',
    '--allow-empty',
  )
  for (const name of ['app', 'vendor/tool']) sampleRepo(join(path, name))
  git('add', '-A')
  git('commit', '-qm', 'Nest')
  mkdirSync(join(path, 'data'))
  for (const name of ['dirty/new.js', 'data/big.bin', 'run.ps1']) writeFileSync(join(path, name), 'text')
  truncateSync(join(path, 'data/big.bin'), MAX_SNAPSHOT_FILE_BYTES + 1)

  const discard = (await client.call('worktrees.unsaved', { repoId })).map((each) => each.path).sort()
  expect(discard).toEqual(['app', 'data/big.bin', 'dirty', 'libs/ahead', 'run.ps1', 'vendor/tool'])
  await expect(client.call('worktrees.remove', { repoId })).rejects.toThrow('vendor/tool (a repository of its own)')
  await expect(client.call('worktrees.remove', { repoId, discard: discard.slice(1) })).rejects.toThrow('keeps: app (')
  expect(discard.filter((name) => !existsSync(join(path, name)))).toEqual([])
  await client.call('worktrees.remove', { repoId, discard })
  expect(existsSync(path)).toBe(false)
})
