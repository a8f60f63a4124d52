import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { hostExec } from '../../process/exec'
import { runReported } from './run-reported'

const JUNIT = `\uFEFF<?xml version="1.0"?>\r\n<testsuites><testsuite name="s"><testsuite name="inner">
<testcase name="a &amp; b"/><testcase classname="C" name="12"><failure message="no">x &lt; y</failure></testcase>
<testcase classname="C" name="12"><skipped/></testcase></testsuite></testsuite></testsuites>`

function project() {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), 'nl-reports-')))
  onTestFinished(() => rmSync(dir, { recursive: true }))
  const topDir = join(dir, 'top')
  mkdirSync(topDir)
  writeFileSync(join(dir, 'given.xml'), JUNIT)
  const exec = hostExec({ cwd: topDir, env: { PATH: process.env.PATH! } })
  const run = async (command: string, reports: string[]) =>
    (await runReported(command, { exec, topDir, prefix: '', isCopy: false, tmpDir: dir, reports, timeoutMs: 60_000 }))
      .tests
  return { dir, topDir, run }
}

test.each(['out/junit.xml', './out/', 'out/*.xml', '**/junit.xml'])('reads the report named as %s', async (named) => {
  expect(await project().run('mkdir out; cat ../given.xml > out/junit.xml', [named])).toEqual([
    { file: 'inner', name: 'a & b', status: 'passed', output: '' },
    { file: 'C', name: '12', status: 'failed', output: 'no\nx < y' },
    { file: 'C', name: '12 (2)', status: 'skipped', output: '' },
  ])
})

test('a report that is stale, damaged or outside the project gives no results', async () => {
  const { dir, topDir, run } = project()
  symlinkSync(dir, join(topDir, 'link'))
  expect(await run('cp ../given.xml old.xml; touch -t 202001010000 old.xml', ['old.xml'])).toEqual([])
  expect(await run('echo "<testsuite><testcase" > bad.xml', ['bad.xml'])).toEqual([])
  expect(await run('touch ../given.xml', ['../given.xml', 'link/given.xml', 'link/*.xml'])).toEqual([])
})

test('Gradle’s reports count when its task is up to date, and not when the build fails before it', async () => {
  const { run } = project()
  const folder = 'app/build/test-results/test'
  await run(`mkdir -p ${folder}; cp ../given.xml ${folder}/TEST-C.xml; touch -t 202001010000 ${folder}/*`, [])
  expect(await run('true gradle test', [])).toHaveLength(3)
  expect(await run('false gradle test', [])).toEqual([])
})
