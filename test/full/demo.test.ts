import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { createCli } from '../support/cli'

test('the demo catches a cheat and a failing check, raises one question, and finishes once it is answered', async () => {
  const cli = createCli()
  onTestFinished(() => cli.dispose())
  const demo = await cli.run(['demo', '--headless'])
  expect(demo).toMatchObject({ code: 0, stdout: expect.stringContaining('scripted agent') })
  expect((await cli.json(['report'])).repos).toMatchObject([
    { verified: 3, rejected: 1, questions: [expect.stringContaining('legacyEmail')] },
    { verified: 3, rejected: 1, questions: [] },
    { verified: 3, rejected: 0, questions: [] },
  ])

  const notes = await cli.json(['history', join(cli.dataFolder, 'demo/notes-cli')])
  expect(new Set(notes.map(({ lane }) => lane))).toEqual(new Set([1, 2, 3]))
  // One test at the start, and one more with each task that had landed.
  expect(notes.map(({ tests }) => tests.passed).sort()).toEqual([2, 3, 4])

  const orders = join(cli.dataFolder, 'demo/orders-api')
  expect(await cli.run(['answer', orders, 'Drop it'])).toMatchObject({ code: 0 })
  await expect
    .poll(async () => (await cli.json(['status'])).repos[0], { interval: 1000 })
    .toMatchObject({ state: 'idle', done: 5 })
  expect(
    execFileSync('git', ['log', '--format=%s'], { cwd: orders, encoding: 'utf8' }).match(/^feat: /gm),
  ).toHaveLength(5)
})
