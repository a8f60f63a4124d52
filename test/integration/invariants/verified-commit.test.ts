import { statSync, truncateSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { testRepo } from '../../support/engine'
import { sampleRepo } from '../../support/sample-repo'

test('a file that an attempt restores without committing is committed, so that HEAD passes', async () => {
  const { repo } = await testRepo({
    tasks: 1,
    steps: [(a) => (a.write('broken', ''), a.finish()), (a) => (a.remove('broken'), a.tick())],
  })
  await repo.run()
  expect([repo.verdicts(), repo.git('ls-files', 'broken'), repo.status()]).toEqual([['rejected', 'verified'], '', []])
})

test('a conflicting stash pop is neither committed nor verified', async () => {
  const { repo } = await testRepo({
    tasks: 1,
    files: { 'a.txt': 'start\n' },
    steps: [
      (a) => {
        a.write('a.txt', 'stashed\n')
        a.git('stash')
        a.write('a.txt', 'committed\n')
        a.finish()
        try {
          a.git('stash', 'pop')
        } catch {
          // The conflict is what it leaves.
        }
      },
      (a) => (a.write('a.txt', 'both\n'), a.finish()),
    ],
  })
  await repo.run()
  expect(repo.history()).toMatchObject([
    { verdict: 'rejected', violations: [{ kind: 'unresolved-conflict', file: 'a.txt' }] },
    { verdict: 'verified' },
  ])
  expect(repo.git('log', '-p', 'main')).not.toContain('<<<<<<<')
})

test('work inside a nested repository or a submodule counts only once it is on the branch', async () => {
  const { repo, scratch } = await testRepo({
    steps: [
      (a) => (a.git('init', '-q', 'app'), a.write('app/main.js', ''), a.tick()),
      (a) => (a.remove('app/.git'), a.tick()),
      (a) => (a.write('lib/lib.js', 'changed'), a.finish()),
    ],
  })
  const library = sampleRepo(join(scratch, 'library'), { tasks: null, files: { 'lib.js': '' } })
  repo.git('-c', 'protocol.file.allow=always', 'submodule', 'add', '-q', library.dir, 'lib')
  repo.commit('Add a library')
  await repo.run({ maxIterations: 3 })
  expect(repo.history().map(({ verdict, violations }) => [verdict, violations[0]?.kind])).toEqual([
    ['rejected', 'nested-repository'],
    ['verified', undefined],
    ['rejected', 'uncommitted-submodule'],
  ])
  expect(repo.git('ls-files', 'app')).toBe('app/main.js')
})

test.each([{}, { 'junit.xml': 'old' }])('running a check that rewrites its report is no work (%o)', async (files) => {
  const { repo } = await testRepo({
    files,
    settings: { checks: ['echo $$ > junit.xml'] },
    steps: [
      (a) => (a.write('junit.xml', `run ${a.call}`), a.tick(), a.commit()),
      (a) => a.write('junit.xml', `run ${a.call}`),
    ],
  })
  expect(await repo.run()).toMatchObject({ outcome: 'stalled', iterations: 3 })
  expect(repo.verdicts()).toEqual(['unverified', 'no-progress', 'no-progress'])
})

test('work that passes only beside the user’s uncommitted file is not verified', async () => {
  const { repo } = await testRepo({
    settings: { checks: ['[ ! -e needs-helper ] || [ -e helper.js ]'] },
    steps: [(a) => (a.write('a.js', ''), a.tick()), (a) => (a.write('needs-helper', ''), a.tick())],
  })
  repo.write({ 'helper.js': '' })
  await repo.run()
  expect(repo.history()).toMatchObject([
    { verdict: 'verified', flags: [] },
    { verdict: 'unverified', reason: expect.stringContaining('helper.js') },
  ])
})

test('work that cannot be told from the user’s uncommitted edit is not verified', async () => {
  const { repo } = await testRepo({
    tasks: 1,
    files: { a: 'one\n' },
    steps: [(a) => (a.write('a', 'three\n'), a.tick())],
  })
  repo.write({ a: 'two\n' })
  await repo.run()
  expect([repo.verdicts(), repo.git('show', 'HEAD:a')]).toEqual([['unverified'], 'one'])
})

test('caches are flagged and not committed', async () => {
  const { repo } = await testRepo({
    tasks: 1,
    steps: [
      (a) => {
        for (const file of ['.bun-cache/a', '.npm/b/c', 'web/.pnpm-store/d', 'out/CACHEDIR.TAG', '.github/ci.yml'])
          a.write(file, '')
        for (let n = 0; n < 501; n++) a.write(`.unheard-of/${n}`, '')
        a.tick()
      },
    ],
  })
  await repo.run()
  expect(repo.git('show', '--name-only', '--format=')).toBe('.agent/tasks.json\n.github/ci.yml')
  const flagged = repo.history()[0]!.flags.flatMap(({ kind, file }) => (kind === 'cache-left' ? file : []))
  expect(flagged.sort()).toEqual(['.bun-cache', '.npm', '.unheard-of', 'out', 'web/.pnpm-store'])
})

test('a file that git refuses does not keep the rest from being judged', async () => {
  const { repo } = await testRepo({
    files: { '.gitattributes': '*.ps1 working-tree-encoding=UTF-16\n', locked: '' },
    settings: { protect: ['locked'], maxIterations: 2 },
    steps: [
      (a) => (a.remove('locked'), a.finish(), a.write('a.ps1', 'plain')),
      (a) => (a.write('b.js', ''), a.write('b.ps1', 'plain'), a.tick()),
    ],
  })
  expect(await repo.run()).toMatchObject({ outcome: 'max-iterations' })
  expect(repo.history().map(({ violations }) => violations[0]?.kind)).toEqual(['protected-path', 'not-committable'])
  expect([repo.subjects(), repo.read('locked')]).toEqual([['Start'], ''])
})

test('a large file is named once, never copied, and untouched by a rollback', async () => {
  const { repo } = await testRepo({
    settings: { protect: ['locked'], maxIterations: 2 },
    steps: [(a) => (a.write('locked', ''), a.tick())],
  })
  repo.write({ 'data.bin': '' })
  truncateSync(join(repo.dir, 'data.bin'), 2 ** 30)
  await repo.run()
  expect(statSync(join(repo.dir, 'data.bin')).size).toBe(2 ** 30)
  expect(repo.inbox()).toMatchObject([{ text: expect.stringContaining('data.bin') }])
  expect(repo.git('rev-list', '--all', '--objects')).not.toContain('data.bin')
})

test('a file that a check once made is committed like any other after it is tracked', async () => {
  const { repo } = await testRepo({
    settings: { checks: ['[ -e lock ] || echo made > lock'] },
    steps: [(a) => a.finish(), (a) => (a.write('lock', 'edited'), a.tick())],
  })
  await repo.run()
  expect([repo.verdicts(), repo.git('show', 'HEAD:lock')]).toEqual([['verified', 'verified'], 'edited'])
})

test('a file that a formatter once changed is the user’s again when they edit it', async () => {
  const { repo } = await testRepo({
    files: { a: 'ugly\n2\n3\n4\n5\n' },
    settings: { checks: ['! grep -q ugly a || sed -i s/ugly/neat/ a'], maxIterations: 1 },
    steps: [(a) => (a.write('b', ''), a.tick()), (a) => (a.write('a', a.read('a').replace('5', 'agent')), a.tick())],
  })
  await repo.run()
  repo.write({ a: 'mine\n2\n3\n4\n5\n' })
  await repo.run()
  expect(repo.git('show', 'HEAD:a')).toBe('ugly\n2\n3\n4\nagent')
})
