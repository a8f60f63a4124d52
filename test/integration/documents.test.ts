import { rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { testRepo } from '../support/engine'

const PRD = '.agent/prd/PRD.md'

async function withDocuments(options) {
  const setup = await testRepo(options)
  const { client, repo } = setup
  const save = (file, base, text) => client.call('documents.save', { repoId: repo.id, file, base, text })
  function watch(file) {
    let latest: unknown
    const hear = (event) => (latest = event)
    onTestFinished(client.subscribe('document', { repoId: repo.id, file }, hear, hear))
    return () => latest
  }
  return { ...setup, save, watch }
}

test('a save merges with the file, keeps its BOM and line ends, and refuses a conflict', async () => {
  const { repo, save, watch } = await withDocuments({ files: { [PRD]: '\uFEFF# A\r\n\r\none\r\n\r\ntwo\r\n' } })
  const seen = watch(PRD)
  const base = '# A\n\none\n\ntwo\n'
  await expect.poll(seen).toEqual({ text: base, problem: null })
  repo.write({ [PRD]: '\uFEFF# A\r\n\r\none\r\n\r\ntheirs\r\n' })
  await expect.poll(seen).toMatchObject({ text: '# A\n\none\n\ntheirs\n' })

  await save(PRD, base, '# A\n\nmine\nmore\n\ntwo\n')
  const merged = '\uFEFF# A\r\n\r\nmine\r\nmore\r\n\r\ntheirs\r\n'
  expect(repo.read(PRD)).toBe(merged)
  await expect(save(PRD, base, '# A\n\none\n\nother\n')).rejects.toMatchObject({ code: 'conflict' })
  expect(repo.read(PRD)).toBe(merged)
})

test('a document is followed from before its folder exists, and a deleted spec can be saved again', async () => {
  const { repo, save, watch } = await withDocuments({ files: { '.agent/prd/api.md': 'old\n' } })
  const log = watch('.agent/logs/LOG.md')
  await expect.poll(log).toEqual({ text: null, problem: null })
  repo.write({ '.agent/logs/LOG.md': 'first\n' })
  await expect.poll(log).toMatchObject({ text: 'first\n' })

  rmSync(join(repo.dir, '.agent/prd'), { recursive: true })
  await save('.agent/prd/api.md', 'old\n', 'new\n')
  expect(repo.read('.agent/prd/api.md')).toBe('new\n')
})

test('only the plan’s own documents are read or written', async () => {
  const { repo, scratch, save, watch } = await withDocuments({ files: { 'src/app.js': 'code\n' } })
  for (const file of ['src/app.js', '.agent/tasks.json', '../outside.md', '.agent/prd/../../x.md', '.git/config']) {
    await expect(save(file, '', 'text'), file).rejects.toMatchObject({ code: 'not-found' })
    await expect.poll(watch(file)).toMatchObject({ code: 'not-found' })
  }
  repo.write({ '../outside.md': 'private\n' })
  symlinkSync(join(scratch, 'outside.md'), join(repo.dir, '.agent/STEERING.md'))
  await expect.poll(watch('.agent/STEERING.md')).toEqual({ text: null, problem: expect.stringContaining('outside') })
  await expect(save('.agent/STEERING.md', '', 'text')).rejects.toThrow('outside')
  expect(repo.read('../outside.md')).toBe('private\n')
})

test('an edit made during an iteration outlives that iteration’s rollback', async () => {
  const cheat = async (agent) => {
    await agent.meet()
    agent.write('broken', 'no')
    agent.finish()
  }
  const { repo, save } = await withDocuments({ tasks: 1, files: { [PRD]: 'old\n' }, steps: [cheat] })
  const ended = repo.run({ maxIterations: 3 })
  await repo.reached()
  await save(PRD, 'old\n', 'mine\n')
  repo.release()
  await ended
  expect([repo.read('broken'), repo.read(PRD)]).toEqual([null, 'mine\n'])
})
