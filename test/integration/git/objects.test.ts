import { execFileSync } from 'node:child_process'
import { chmodSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { objectsOf } from '@main/adapters/git/objects'
import { differences } from '@main/adapters/git/trees'
import { gitRepo, type GitRepo } from '../../support/git-repo'

// The names sort differently as files and as folders.
const name = fc.constantFrom('a', 'a.b', 'a b', 'a0', 'é', 'new\nline', '*')
const path = fc.array(name, { minLength: 1, maxLength: 3 }).map((parts) => parts.join('/'))
const file = fc.record({ path, mode: fc.constantFrom('100644', '100755', '120000', '160000'), blob: fc.nat(1) })

function plumbing({ dir, env, root }: GitRepo) {
  const run = (args: string[], input = '') =>
    execFileSync('git', args, {
      cwd: dir,
      input,
      encoding: 'utf8',
      env: { ...env, GIT_INDEX_FILE: join(root, 'index') },
    })
  const blobs = ['one\n', 'another\n'].map((text) => run(['hash-object', '-w', '--stdin'], text).trim())
  return {
    fields: (...args: string[]) => run(args).split('\0').slice(0, -1),
    treeOf(files: { path: string; mode: string; blob: number }[]) {
      rmSync(join(root, 'index'), { force: true })
      const lines = files.map(({ path, mode, blob }) => `${mode} ${blobs[blob]}\t${path}\0`)
      run(['update-index', '-z', '--index-info'], lines.join(''))
      return run(['write-tree']).trim()
    },
  }
}

test.each(['sha1', 'sha256'])('trees are read and compared as git does it, with %s ids', async (hash) => {
  const repo = await gitRepo(null, `--object-format=${hash}`)
  const { fields, treeOf } = plumbing(repo)
  const files = fc.array(file, { maxLength: 12 })
  const property = fc.asyncProperty(files, files, files, async (shared, old, now) => {
    const [from, to] = [treeOf([...shared, ...old]), treeOf([...shared, ...now])]
    const side = (entry: string | null) => entry?.split(' ') ?? ['000000', '0'.repeat(to.length)]
    const ours = [...(await differences(objectsOf(repo.location), from, to))].map(([raw, difference]) => {
      const [[fromMode, fromId], [toMode, toId]] = [side(difference.from), side(difference.to)]
      return `:${fromMode} ${toMode} ${fromId} ${toId} ${Buffer.from(raw, 'latin1').toString()}`
    })
    const theirs = fields('diff-tree', '-r', '-z', '--no-renames', from, to)
    expect(ours).toEqual(theirs.flatMap((line, at) => (at % 2 ? [] : `${line.slice(0, -2)} ${theirs[at + 1]}`)))

    const asked = [...old, ...now].map(({ path }) => path)
    const entries = await repo.reader.entries(to, asked)
    expect(entries.map(({ mode, id, path }) => `${mode} ${id}\t${path}`)).toEqual(
      fields('ls-tree', '-r', '-z', to)
        .map((line) => line.replace(/ (blob|commit)/, ''))
        .filter((line) => asked.includes(line.slice(line.indexOf('\t') + 1))),
    )
    expect((await repo.reader.listFolders(to)).sort()).toEqual(
      fields('ls-tree', '-r', '-d', '-z', '--name-only', to).sort(),
    )
  })
  await fc.assert(property, { seed: 1, numRuns: 25 })
})

test('one process sees objects and refs that are made, moved and packed while it lives', async () => {
  const { reader, commit, git } = await gitRepo()
  const first = (await reader.head()).head
  const large = 'x'.repeat(1_000_000)
  const second = commit({ 'large.txt': large, 'empty.txt': '' })
  git('gc', '--quiet', '--prune=now')
  expect(await reader.branchTip('main')).toBe(second)
  expect(Object.fromEntries(await reader.readFiles(second, ['large.txt', 'empty.txt', 'a.txt', 'no.txt']))).toEqual({
    'a.txt': 'a\n',
    'empty.txt': '',
    'large.txt': large,
  })
  git('switch', '--quiet', '--detach', first!)
  expect(await reader.head()).toEqual({ head: first, branch: null })
  expect(await reader.branchTip('main\nHEAD')).toBeNull()
})

test('a damaged object fails its own read, and no other', async () => {
  const { location, git, dir } = await gitRepo({ 'a.txt': 'a\n', 'b.txt': 'b\n'.repeat(50) })
  const [good, bad] = ['a.txt', 'b.txt'].map((file) => git('rev-parse', `HEAD:${file}`))
  const file = join(dir, '.git/objects', bad!.slice(0, 2), bad!.slice(2))
  chmodSync(file, 0o644)
  writeFileSync(file, execFileSync('head', ['-c', '18', file]))
  const objects = objectsOf(location)
  const [failed, read] = await Promise.allSettled([objects.read(bad!), objects.read(good!)])
  expect(failed).toMatchObject({ status: 'rejected', reason: { message: expect.stringContaining('cat-file failed') } })
  expect(read).toMatchObject({ value: { content: Buffer.from('a\n') } })
})

test('a missing tree is an error, never an empty difference', async () => {
  const { reader, git } = await gitRepo()
  await expect(reader.changedPaths('1'.repeat(40), git('rev-parse', 'HEAD'))).rejects.toThrow('has no tree')
})

test('commits are listed as git lists them, across a merge and a long line', async () => {
  const { reader, commit, git } = await gitRepo()
  const start = git('rev-parse', 'HEAD')
  git('switch', '-qc', 'side')
  const side = commit({ 'side.txt': '' })
  git('switch', '-q', 'main')
  const own = commit({ 'main.txt': '' })
  git('merge', '-q', '--no-edit', 'side')
  const merge = git('rev-parse', 'HEAD')
  for (let n = 0; n < 21; n++) git('commit', '-q', '--allow-empty', '-m', `${n}`)
  const ids = [start, side, own, merge, git('rev-parse', 'HEAD~19'), git('rev-parse', 'HEAD')]
  for (const [from, to] of ids.flatMap((one) => ids.map((other) => [one, other] as const))) {
    const listed = git('rev-list', '--reverse', '--topo-order', `${from}..${to}`)
    expect((await reader.commitsBetween(from, to)).join('\n')).toBe(listed)
    expect(await reader.isAncestor(to, from)).toBe(listed === '')
  }
})
