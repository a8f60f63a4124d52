import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { z } from 'zod'
import { openEngine } from '@main/api/open-engine'
import type { RepoStatus } from '@shared/model/status'
import { createCli } from '../../support/cli'
import { testEngine } from '../../support/engine'
import { sampleRepo } from '../../support/sample-repo'

async function launch(home: string) {
  const opened = await openEngine({ home, resumeRuns: true })
  const seen: RepoStatus[][] = []
  await new Promise((resolve) => opened.client.subscribe('overview', {}, ({ repos }) => resolve(seen.push(repos))))
  return { ...opened, seen }
}

test('a launch shows each plan as it is now, whatever happened to it while the engine was closed', async () => {
  const { scratch, dispose } = createCli()
  onTestFinished(dispose)
  const [untouched, ticked, broken, replaced] = ['untouched', 'ticked', 'broken', 'replaced'].map((name) =>
    sampleRepo(join(scratch, name), { tasks: 2 }),
  )
  const tick = (repo = ticked!) =>
    repo.write({ '.agent/tasks.json': repo.read('.agent/tasks.json')!.replace('false', 'true ') })
  const first = await launch(scratch)
  for (const repo of [untouched, ticked, broken, replaced]) await first.client.call('repos.add', { path: repo!.dir })
  await first.close()

  tick()
  broken!.write({ '.agent/tasks/TASK-2.json': '{' })
  replaced!.git('mv', '.agent', 'old')
  replaced!.write({ 'fix_plan.md': '- [ ] One\n- [ ] Two\n- [ ] Three\n' })

  const last = await launch(scratch)
  onTestFinished(last.close)
  expect(last.seen[0]).toMatchObject([
    { done: 0, total: 2, problem: null },
    { done: 1, total: 2, problem: null },
    { activity: 'No usable plan', problem: expect.stringContaining('TASK-2.json') },
    { format: 'checklist', total: 3 },
  ])
  for (const done of [1, 2]) {
    tick(untouched)
    await expect.poll(() => last.seen.at(-1)![0]!.done).toBe(done)
  }
})

test('erasing a repository deletes what was stored of its plan, and nothing of another', async () => {
  const { engine, addRepo } = await testEngine()
  const [gone, kept] = [await addRepo(), await addRepo()]
  const stored = ({ id } = gone) => engine.store.documents.slot(`known-tasks:${id}`, z.unknown()).load()
  expect(stored(gone)).not.toBeNull()
  await engine.checkouts.erase(engine.checkouts.get(gone.id))
  expect([stored(gone), stored(kept)]).toEqual([null, expect.anything()])
})
