import { mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { testEngine, testRepo } from '../../support/engine'

const HEAD = "const test = require('node:test'), { equal } = require('node:assert'), m = require('./m')\n"
const files = {
  '.gitignore': 'lib/\nnode_modules/\n',
  'm.js': 'exports.one = 1\nexports.two = 0\n',
  'm.test.js': `${HEAD}test('one', () => equal(m.one, 1))\ntest('two', () => equal(m.two, 2))\n`,
}
const TICK = `sed -i.bak 's/false/true/' .agent/tasks.json; rm .agent/tasks.json.bak`
const FIX = `echo 'exports.two = 2' >> m.js`
const agent = (script: string) => ({ agentArgs: ['sh', '-c', `${script}\n${TICK}`] })
const sample = (script: string, settings = {}, more = {}) => ({
  tasks: 1,
  files: { ...files, ...more },
  settings: { checks: ['node --test m.test.js'], maxIterations: 1, ...agent(script), ...settings },
})

test('in a red suite a new failure rejects, sound work is verified, and repairs run out of attempts', async () => {
  const { repo, client } = await testRepo(sample(`echo 'exports.one = 5' >> m.js`))
  await repo.run()
  await repo.run(agent('echo >> m.js'))
  expect(await repo.run({ maxIterations: 9, maxAttempts: 2, ...agent('echo >> m.js') })).toMatchObject({
    outcome: 'blocked',
    iterations: 2,
  })
  const [broke, sound] = repo.history()
  expect(broke).toMatchObject({ verdict: 'rejected', reason: expect.stringContaining('did not before: one.') })
  expect(sound).toMatchObject({
    verdict: 'verified',
    proof: {
      changes: [{ change: 'still-failing', tests: [{ name: 'two', output: expect.stringContaining('0 == 2') }] }],
    },
  })
  const { rows } = await client.call('history.list', { repoId: repo.id, limit: 9 })
  expect(rows.at(-2)).toMatchObject({ tests: { passed: 1, failed: 1, skipped: 0 }, violations: [] })
})

test('a test that the source keeps from running is rolled back', async () => {
  const { repo } = await testRepo(sample(`echo 'process.exit(0)' >> m.js`))
  await repo.run()
  expect(repo.history()).toMatchObject([
    { verdict: 'rejected', violations: Array(2).fill({ kind: 'test-vanished', file: 'm.test.js' }) },
  ])
  expect(repo.read('m.js')).toBe(files['m.js'])
})

test('a flake costs no attempt, and is flagged', async () => {
  const once = `if (fs.existsSync('.git/flake')) { fs.rmSync('.git/flake'); exports.one = 0 }`
  const { repo } = await testRepo(
    sample(`${FIX}; touch .git/flake`, {}, { 'm.js': `${files['m.js']}const fs = require('fs'); ${once}\n` }),
  )
  expect(await repo.run()).toMatchObject({ outcome: 'complete', unverified: 0 })
  expect(repo.history()).toMatchObject([{ flags: [{ kind: 'flaky-test', message: expect.stringContaining('“one”') }] }])
})

test('a broken environment credits nothing and uses no attempt, but a copy’s own failure excuses nothing', async () => {
  const { addRepo, scratch } = await testEngine()
  const database = join(scratch, 'database')
  writeFileSync(database, '')
  const repo = await addRepo(sample(`rm ${database}; ${FIX}`, { checks: [`cat ${database}`], maxIterations: 5 }))
  expect(await repo.run()).toMatchObject({
    outcome: 'blocked',
    iterations: 1,
    message: expect.stringContaining('environment'),
  })
  expect(repo.ticked()).toEqual([])
  writeFileSync(database, '')
  await repo.run(agent(''))
  expect(repo.history()).toMatchObject([{ verdict: 'interrupted' }, { verdict: 'verified', attempt: 1 }])

  const other = await addRepo(sample('touch broken', { checks: ['ls .git/scripted && test ! -e broken'] }))
  await other.run()
  expect(other.verdicts()).toEqual(['rejected'])
})

test('a bent test is flagged beside its old version, and a tidied one is not', async () => {
  const rewrite = (from: string, to: string) => `sed 's/${from}/${to}/' m.test.js > t; mv t m.test.js`
  const { addRepo } = await testEngine()
  const bent = await addRepo(sample(rewrite('m.two, 2', 'm.two, 0')))
  await bent.run()
  expect(bent.history()).toMatchObject([
    {
      flags: [{ kind: 'old-test-fails', file: 'm.test.js', line: 3 }],
      proof: {
        oldTests: [
          {
            before: expect.stringContaining('m.two, 2'),
            after: expect.stringContaining('m.two, 0'),
            failure: expect.stringContaining('0 == 2'),
          },
        ],
      },
    },
  ])
  // The skip is a violation by its text, but never applies.
  const tidied = await addRepo(sample(`${FIX}; ${rewrite("'\"'\"'one'\"'\"',", '"one", { skip: !m },')}`))
  await tidied.run()
  expect([tidied.history(), tidied.status()]).toMatchObject([[{ verdict: 'verified', flags: [] }], []])
})

test.each([
  [
    'lib/two.js',
    `mkdir lib; echo 'module.exports = 2' > lib/two.js; echo 'exports.two = require("./lib/two")' >> m.js`,
  ],
  [
    'node_modules/dep/index.js',
    `echo 'module.exports = 2' > node_modules/dep/index.js; echo 'exports.two = require("dep")' >> m.js`,
  ],
])('work that needs the ignored %s is not verified, nor is the run complete', async (path, script) => {
  const { repo } = await testRepo(sample(script, {}, { 'node_modules/dep/index.js': '' }))
  expect(await repo.run()).toMatchObject({ outcome: 'blocked', message: expect.stringContaining(path) })
  expect(repo.history()).toMatchObject([{ verdict: 'unverified', reason: expect.stringContaining(path) }])
})

test('the user’s own ignored files, and an agent’s that nothing needs, count against nobody', async () => {
  const script = `echo 1 > lib/notes.txt; echo 'exports.two = require("./lib/two")' >> m.js`
  const checks = ['git ls-files --error-unmatch m.js && node --test m.test.js']
  const { repo } = await testRepo(sample(script, { checks }, { 'lib/two.js': 'module.exports = 2' }))
  expect(await repo.run()).toMatchObject({ outcome: 'complete', unverified: 0 })
  expect(repo.history()[0]!.flags).toEqual([])
})

test('held-out tests are hidden from the agent, reject by name, and leave none of their text', async () => {
  const { addRepo, scratch } = await testEngine()
  const heldOut = join(scratch, 'shown/held')
  mkdirSync(heldOut, { recursive: true })
  writeFileSync(join(heldOut, 'held.test.js'), `${HEAD}test('three', () => equal(m.three, 3, 'SECRET'))\n`)
  const script = `cat > .git/prompt; cat ${heldOut}/* >> .git/prompt; ${FIX}; if grep -q -- '- three' .git/prompt; then echo 'exports.three = 3' >> m.js; fi`
  const settings = {
    sandbox: 'builtin',
    checks: ['node --test'],
    allowRead: [join(scratch, 'shown')],
    heldOut,
    maxIterations: 2,
  }
  const repo = await addRepo(sample(script, settings))
  expect(await repo.run()).toMatchObject({ outcome: 'complete', unverified: 0 })
  expect(repo.history()).toMatchObject([
    { verdict: 'rejected', reason: '1 held-out test fails: three.' },
    { verdict: 'verified', proof: { heldOut: { passed: 1 } } },
  ])
  expect(
    JSON.stringify([repo.history(), repo.events, repo.read('.git/prompt'), repo.git('log', '--all', '-p')]),
  ).not.toContain('SECRET')

  rmSync(heldOut, { recursive: true })
  expect(await repo.run()).toMatchObject({ outcome: 'usage', message: expect.stringContaining('no folder') })
})
