import { expect, test } from 'vitest'
import { testRepo } from '../../support/engine'
import { shellAgent } from '../../support/shell-agent'

async function asked(questions: Record<string, string>, settings = {}, tasks = 3) {
  const setup = await testRepo({ tasks, settings: { ...shellAgent(questions), ...settings } })
  const { repo, client } = setup
  const start = async () => (await client.call('runs.start', { repoId: repo.id, overrides: {} }), repo.ended())
  await start()
  const answer = (text = 'Granted', id = repo.inbox()[0]!.id) => client.call('inbox.answer', { id, text })
  return { ...setup, start, answer }
}

test('the proposed cap is not spent on questions', async () => {
  const { repo, answer } = await asked({ 'TASK-1': 'BLOCKED:No key', 'TASK-2': 'DECIDE:Red?' })
  await answer()
  expect(await repo.ended()).toMatchObject({ outcome: 'decide' })
  await answer()
  expect(await repo.ended()).toMatchObject({ outcome: 'complete', iterations: 5 })
})

test('of two answers at once the second is refused; the user’s own cap stops the resume, and one call extends it', async () => {
  const { repo, client, answer } = await asked({ 'TASK-1': 'DECIDE:Red?' }, { maxIterations: 1 }, 1)
  const { id } = repo.inbox()[0]!
  const [first, second] = await Promise.allSettled([answer('Granted', id), answer('Blue', id)])
  const label = 'Allow 2 more iterations'
  expect(first).toMatchObject({ value: { resumed: false, remedy: { call: 'runs.extend', label } } })
  expect(second).toMatchObject({ reason: { code: 'conflict', message: expect.stringContaining('“Granted”') } })
  expect(await repo.state()).toMatchObject({ extension: label, lastEnding: { outcome: 'max-iterations' } })
  expect(await client.call('runs.previewPrompt', { repoId: repo.id })).not.toContain('Blue')
  await client.call('runs.extend', { repoId: repo.id })
  expect(await repo.ended()).toMatchObject({ outcome: 'complete', iterations: 2 })
})

test('a question outlasts a start, a dismissal with Undo and a skip with Undo, and no iteration asks it again', async () => {
  const { repo, client, overview, start, answer } = await asked({ 'TASK-1': 'DECIDE:Red?' }, {}, 2)
  const question = repo.inbox()
  const { id } = question[0]!
  await start()
  expect([repo.inbox(), repo.ticked()]).toEqual([question, ['TASK-2']])
  expect((await overview()).inbox).toMatchObject([{ parked: true }])

  await client.call('inbox.dismiss', { id })
  await expect(answer('Late', id)).rejects.toThrow('That question is closed')
  await client.call('inbox.reopen', { id })
  await client.call('inbox.skip', { id })
  await repo.ended()
  expect(await repo.state()).toMatchObject({ held: 1, waiting: 0 })
  await client.call('inbox.reopen', { id, unhold: true })
  expect([repo.inbox(), await repo.state()]).toMatchObject([question, { held: 0, waiting: 1 }])

  await answer()
  expect(await repo.ended()).toMatchObject({ outcome: 'complete' })
  expect(repo.verdicts()).toEqual(['blocked', 'verified', 'verified'])
  await expect(client.call('inbox.reopen', { id })).rejects.toThrow('moved on')
})

test('an answer to a paused loop says so, and a steering note waits until it is withdrawn', async () => {
  const { repo, client, answer } = await asked({ 'TASK-1': 'DECIDE:Red?' })
  const repoId = repo.id
  await client.call('runs.start', { repoId, overrides: {} })
  await client.call('runs.pause', { repoId })
  await expect.poll(async () => (await repo.state()).state).toBe('paused')
  expect(await answer()).toMatchObject({ resumed: false, problem: 'It is paused.', remedy: { call: 'runs.resume' } })

  await client.call('runs.steer', { repoId, text: 'Use tabs' })
  const { steering } = await repo.state()
  expect(steering).toMatchObject([{ text: 'Use tabs', sent: false }])
  await client.call('runs.withdrawSteering', { repoId, noteId: steering![0]!.id })
  expect(await client.call('runs.previewPrompt', { repoId })).not.toContain('Use tabs')
})
