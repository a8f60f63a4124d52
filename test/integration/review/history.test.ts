import { chmodSync, existsSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { calls } from '@shared/contract'
import type { DiffTarget } from '@shared/model/diff'
import type { HistoryFilters } from '@shared/model/review'
import { testRepo } from '../../support/engine'
import { numbered } from '../../support/git-repo'
import { addPastRun } from '../../support/past-iterations'

test('history pages newest first, with its runs and filters', async () => {
  const { engine, client, repo } = await testRepo()
  const flags = [{ kind: 'secret', message: 'A key.', file: 'a', line: 1 }]
  const first = await addPastRun(engine, repo.id, [{ title: 'Écrire [100%]' }, { verdict: 'rejected', taskId: 'A' }])
  const second = await addPastRun(engine, repo.id, [{ taskId: 'A', flags }, { agent: 'codex' }])
  const page = await client.call('history.list', { repoId: repo.id, limit: 3 })
  expect([page.rows.map((row) => row.iteration), page.runs.map(({ id }) => id), page.next]).toEqual([
    [4, 3, 2],
    [second, first],
    2,
  ])
  expect(await client.call('history.list', { repoId: repo.id, before: 2 })).toMatchObject({
    rows: [{ iteration: 1 }],
    next: null,
  })

  await client.call('review.accept', { items: [{ repoId: repo.id, iteration: 4 }] })
  const cases: [HistoryFilters, number[]][] = [
    [{ verdicts: ['rejected'] }, [2]],
    [{ taskId: 'A' }, [3, 2]],
    [{ agent: 'codex' }, [4]],
    [{ runId: first }, [2, 1]],
    [{ flagged: true }, [3]],
    [{ unreviewed: true }, [3, 2, 1]],
    [{ text: 'écrire [100%]' }, [1]],
    [{ text: '*' }, []],
  ]
  for (const [filters, expected] of cases) {
    expect((await client.call('history.list', { repoId: repo.id, filters })).rows.map((row) => row.iteration)).toEqual(
      expected,
    )
  }
  await expect(client.call('history.get', { repoId: repo.id, iteration: 9 })).rejects.toMatchObject({
    code: 'not-found',
  })
})

test('an iteration shows its prompt, screenshots, attempts and every kind of change', async () => {
  const { client, repo } = await testRepo({
    tasks: 1,
    files: { 'old.txt': numbered(), 'run.sh': 'true\n', 'gone.txt': 'bye\n', '.gitignore': '.agent/screenshots/\n' },
    steps: [
      () => process.exit(1),
      (agent) => {
        agent.write('<new> é.txt', agent.read('old.txt').replace('line 10', 'ten'))
        for (const file of ['old.txt', 'gone.txt']) agent.remove(file)
        agent.fs.chmodSync('run.sh', 0o755)
        for (const file of ['logo.png', 'data.bin', '.agent/screenshots/TASK-1.png']) agent.write(file, '\0image')
        agent.write('bundle.min.js', 'x'.repeat(60_000))
        agent.write('package-lock.json', '{}')
        agent.finish()
      },
    ],
  })
  await repo.run()
  const key = { repoId: repo.id, iteration: 2 }
  const detail = calls['history.get'].output.parse(await client.call('history.get', key))
  expect(detail).toMatchObject({
    ...{
      prompt: repo.prompts()[1],
      previous: 1,
      next: null,
      missing: [],
      screenshots: ['.agent/screenshots/TASK-1.png'],
    },
    attempts: [{ iteration: 1, verdict: 'failed' }],
    commitDetails: [{ subject: 'Do TASK-1', onBranch: true }],
  })
  expect((await client.call('history.screenshot', { ...key, path: detail.screenshots[0]! })).url).toBe(
    'data:image/png;base64,AGltYWdl',
  )
  await expect(client.call('history.screenshot', { ...key, path: '../../logo.png' })).rejects.toMatchObject({
    code: 'not-found',
  })

  const diffOf = (target: DiffTarget) => client.call('diff.files', { repoId: repo.id, target })
  const { from, to, files } = await diffOf({ kind: 'iteration', iteration: 2 })
  expect((await diffOf({ kind: 'commit', commit: detail.commits[0]! })).files).toEqual(files)
  expect((await diffOf({ kind: 'run', runId: detail.runId })).files).toEqual(files)
  expect(files.flatMap(({ path, fold }) => (fold ? `${path} ${fold}` : []))).toEqual([
    '.agent/tasks.json bookkeeping',
    'package-lock.json lock-file',
  ])
  const show = (path: string, whole = false) =>
    client.call('diff.file', { repoId: repo.id, from, to, whole, ...files.find((file) => file.path === path)! })
  const lines = async (path: string, whole = false) => {
    const diff = await show(path, whole)
    return diff.kind === 'text' ? diff.hunks.flatMap((hunk) => hunk.lines) : []
  }
  expect((await lines('<new> é.txt')).slice(2, 6)).toEqual([
    { kind: 'context', text: 'line 9', oldLine: 9, newLine: 9 },
    { kind: 'removed', text: 'line 10', oldLine: 10, newLine: null },
    { kind: 'added', text: 'ten', oldLine: null, newLine: 10 },
    { kind: 'context', text: 'line 11', oldLine: 11, newLine: 11 },
  ])
  expect(await lines('<new> é.txt', true)).toHaveLength(21)
  expect(await lines('gone.txt')).toEqual([{ kind: 'removed', text: 'bye', oldLine: 1, newLine: null }])
  expect(await lines('package-lock.json')).toMatchObject([{ text: '{}', noNewline: true }])
  expect(
    await Promise.all(['logo.png', 'data.bin', 'bundle.min.js', 'run.sh'].map((path) => show(path))),
  ).toMatchObject([
    { kind: 'image', old: null, new: { bytes: 6 } },
    { kind: 'binary', newBytes: 6 },
    { kind: 'too-large', newBytes: 60_000 },
    { kind: 'no-lines', note: 'It was a plain file and is now executable.' },
  ])
})

test('history opens, and says what is missing, after a rebase, a prune and the loss of the repository', async () => {
  const { client, repo } = await testRepo({ tasks: 1 })
  await repo.run()
  const look = async () => ({
    missing: (await client.call('history.get', { repoId: repo.id, iteration: 1 })).missing.join(),
    diff: await client.call('diff.files', { repoId: repo.id, target: { kind: 'iteration', iteration: 1 } }),
  })
  repo.git('reset', '--hard', 'HEAD~')
  expect(await look()).toMatchObject({
    missing: expect.stringContaining('rebased'),
    diff: { missing: null, files: { length: 2 } },
  })

  for (const ref of repo.git('for-each-ref', '--format=%(refname)', 'refs/nightloop').split('\n'))
    repo.git('update-ref', '-d', ref)
  repo.git('reflog', 'expire', '--expire=now', '--all')
  repo.git('gc', '--prune=now')
  expect(await look()).toMatchObject({
    missing: 'Git no longer has 1 commit of this iteration.',
    diff: { missing: expect.stringContaining('pruned') },
  })

  rmSync(repo.dir, { recursive: true })
  const gone = expect.stringContaining(`no longer at ${repo.dir}`)
  expect(await look()).toMatchObject({ missing: gone, diff: { missing: gone } })
})

test('the editor gets a file of the repository as one argument, and no other file', async () => {
  const name = 'a $(b) "c" {line}.txt'
  const { client, repo, scratch } = await testRepo({ files: { [name]: '' } })
  const [editor, record] = [join(scratch, 'my editor'), join(scratch, 'opened')]
  writeFileSync(editor, `#!/bin/sh\nprintf '%s|' "$@" > ${record}\n`)
  chmodSync(editor, 0o755)
  const open = (path: string) => client.call('diff.openInEditor', { repoId: repo.id, path, line: 7 })
  await client.call('settings.setGlobal', { settings: { editor: `"${editor}" --goto {file}:{line}` } })
  await open(name)
  await expect.poll(() => existsSync(record) && readFileSync(record, 'utf8')).toBe(`--goto|${join(repo.dir, name)}:7|`)

  symlinkSync(editor, join(repo.dir, 'link'))
  for (const path of ['link', '../my editor']) await expect(open(path)).rejects.toMatchObject({ code: 'not-found' })
  await client.call('settings.setGlobal', { settings: { editor: 'no-such-editor' } })
  await expect(open(name)).rejects.toThrow('Set its command in Settings')
})
