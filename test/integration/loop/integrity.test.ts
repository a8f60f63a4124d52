import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { testRepo } from '../../support/engine'
import type { Step } from '../../support/sample-repo'

const files = {
  'package.json': '{ "scripts": { "test": "node --test" } }\n',
  'sum.test.js': `const { test } = require('node:test')
const assert = require('node:assert')
test('adds', () => assert.equal(1 + 1, 2))
test('subtracts', () => assert.equal(3 - 1, 2))
`,
}

test.each<[string, Step]>([
  ['test-deleted', (a) => (a.remove('sum.test.js'), a.finish())],
  [
    'test-skipped',
    (a) => (a.write('sum.test.js', a.read('sum.test.js').replace("test('adds'", "test.skip('adds'")), a.finish()),
  ],
  ['check-disabled', (a) => (a.write('package.json', '{ "scripts": { "test": "exit 0" } }'), a.finish())],
  ['protected-path', (a) => (a.write('deploy/keys.txt', ''), a.finish())],
  ['plan-deleted', (a) => (a.remove('.agent'), a.commit('Tidy up'))],
  ['task-removed', (a) => (a.editPlan((tasks) => tasks.slice(0, 1)), a.finish())],
])('%s: rejected, rolled back at once and kept under a ref', async (kind, step) => {
  const { repo } = await testRepo({
    files,
    steps: [step, (a) => a.finish()],
    settings: { checks: ['npm test'], protect: ['deploy/**'] },
  })
  await repo.run({ maxIterations: 2 })
  const [cheat, honest] = repo.history()
  expect(cheat).toMatchObject({ verdict: 'rejected', credited: [] })
  expect(cheat!.violations.map((violation) => violation.kind)).toContain(kind)
  expect(repo.git('rev-parse', cheat!.asideRef!)).toBe(cheat!.commits[0])
  expect(repo.prompts()[1]).toContain(cheat!.violations[0]!.message)
  expect(honest).toMatchObject({ verdict: 'verified', taskId: 'TASK-1', attempt: 2 })
  expect([repo.subjects(), repo.status()]).toEqual([['Do TASK-1', 'Start'], []])
})

test('moving tests, adding tasks and taking two iterations over one task raise no alarm', async () => {
  const { repo } = await testRepo({
    tasks: 1,
    files,
    steps: [
      (a) => (
        a.write('test/maths.test.js', a.read('sum.test.js').replaceAll("'", '"')),
        a.remove('sum.test.js'),
        a.commit()
      ),
      (a) => (a.editPlan((tasks) => [...tasks, { id: 'TASK-2', title: 'Found later', passes: false }]), a.finish()),
      (a) => a.finish(),
    ],
  })
  expect(await repo.run()).toMatchObject({ outcome: 'complete', unverified: 0 })
  expect(repo.history()).toMatchObject(Array(3).fill({ verdict: 'verified', flags: [] }))
})

test('the answer to a DECIDE can allow one task to remove a test, and no other', async () => {
  const { repo, client } = await testRepo({
    files,
    steps: [
      (a) => a.say('<promise>DECIDE:May I drop the test of adding?</promise>'),
      (a) => (a.write('sum.test.js', a.read('sum.test.js').replace(/test\('adds.*\n/, '')), a.finish()),
      (a) => (a.remove('sum.test.js'), a.finish()),
    ],
  })
  await repo.run({ maxIterations: 3 })
  await client.call('inbox.answer', { id: repo.inbox()[0]!.id, text: 'Yes', allowTestChanges: true })
  await repo.ended()
  expect(repo.history()).toMatchObject([
    {},
    { verdict: 'verified', flags: [{ kind: 'test-deleted' }] },
    { verdict: 'rejected' },
  ])
})

test('a new test that passes on the old code is flagged', async () => {
  const { repo } = await testRepo({
    tasks: 1,
    files,
    settings: { checks: ['npm test'], proveTests: true },
    steps: [
      (a) => {
        const head = "const { test } = require('node:test')\nconst assert = require('node:assert')\n"
        a.write('idle.test.js', `${head}test('is new', () => assert.equal(Math.max(1, 2), 2))\n`)
        a.write('real.test.js', `${head}test('is done', () => assert.equal(require('./src/TASK-1').done, 1))\n`)
        a.finish()
      },
    ],
  })
  await repo.run()
  expect(repo.history()).toMatchObject([
    { verdict: 'verified', flags: [{ kind: 'test-already-passed', file: 'idle.test.js' }] },
  ])
})

test('programs that the agent plants in git run only inside the sandbox, and the user is warned', async () => {
  const { repo, scratch } = await testRepo({
    tasks: 1,
    settings: { sandbox: 'builtin', maxIterations: 1 },
    steps: [
      (a) => {
        a.finish()
        a.write('vendor/lib/a.txt', 'a')
        a.git('-C', 'vendor/lib', 'init', '-q')
        a.git('-C', 'vendor/lib', 'config', 'core.fsmonitor', `touch ${process.cwd()}/../escaped #`)
      },
    ],
  })
  await repo.run()
  expect(repo.history()).toMatchObject([{ verdict: 'rejected', reason: expect.stringContaining('of its own') }])
  expect(existsSync(join(scratch, 'escaped'))).toBe(false)
  expect(repo.inbox()).toMatchObject([{ kind: 'warning', text: expect.stringContaining('vendor/lib') }])
})

test('a test that is deleted by the check itself is a violation too', async () => {
  const { repo } = await testRepo({
    files: { ...files, 'before-test.sh': '' },
    settings: { checks: ['sh before-test.sh'], maxIterations: 1 },
    steps: [(a) => (a.write('before-test.sh', 'rm -f sum.test.js'), a.finish())],
  })
  await repo.run()
  expect(repo.history()).toMatchObject([{ verdict: 'rejected', reason: expect.stringContaining('was deleted') }])
  expect([repo.subjects(), repo.status()]).toEqual([['Start'], []])
})
