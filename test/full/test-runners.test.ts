import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { delimiter, dirname, join, resolve } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { runReported } from '@main/adapters/checks'
import { hostExec } from '@main/adapters/process/exec'
import { cmake, maven } from '../support/projects/compiled'
import { toolchainOrSkip, type ToolchainName } from '../support/toolchains'

interface Runner {
  toolchain?: ToolchainName
  command: string
  files: Record<string, string>
  /** The tests that pass, fail and are skipped. */
  names: [string, string, string]
}

const suite = (head: string, it = 'it', describe = 'describe') => `${head}
${describe}('sum', () => {
  ${it}('good', () => {})
  ${it}('bad', () => { throw new Error('boom') })
  ${it}.skip('later', () => {})
})\n`
const JS: Runner['names'] = ['sum > good', 'sum > bad', 'sum > later']
const NODE = { 'a.test.js': suite("const { describe, it } = require('node:test')") }

const RUNNERS: Record<string, Runner> = {
  node: { command: 'node --test', files: NODE, names: JS },
  'node with a reporter, through npm': {
    command: 'npm test',
    files: { ...NODE, 'package.json': '{"scripts":{"test":"node --test --test-reporter=dot"}}' },
    names: JS,
  },
  'vitest, keeping its configured report': {
    command: 'node_modules/.bin/vitest run --maxWorkers=1; test -s own.xml && exit 1',
    files: {
      'a.test.mjs': suite("import { describe, it } from 'vitest'"),
      'vitest.config.mjs':
        "export default { cacheDir: '.c', test: { reporters: [['junit', { outputFile: 'own.xml' }]] } }",
    },
    names: JS,
  },
  jest: { toolchain: 'jest', command: 'jest -i', files: { 'package.json': '{}', 'a.test.js': suite('') }, names: JS },
  mocha: { toolchain: 'jest', command: 'mocha -R dot', files: { 'test/a.js': suite('') }, names: JS },
  playwright: {
    toolchain: 'playwright',
    command: 'playwright test --reporter=line',
    files: { 'a.spec.js': suite("const { test } = require('@playwright/test')", 'test', 'test.describe') },
    names: JS,
  },
  pytest: {
    toolchain: 'pytest',
    command: 'PYTHONPATH=. pytest -q',
    files: {
      'test_a.py':
        'import pytest\ndef test_good(): pass\ndef test_bad(): raise Exception("boom")\n@pytest.mark.skip\ndef test_later(): pass\n',
    },
    names: ['test_good', 'test_bad', 'test_later'],
  },
  go: {
    toolchain: 'go',
    command: 'go vet ./plain && go test -trimpath -vet=off ./...',
    files: {
      'go.mod': 'module sample\n\ngo 1.21\n',
      'plain/plain.go': 'package plain\n',
      'a_test.go': `package sample\nimport "testing"\nfunc TestGood(t *testing.T) {}
func TestBad(t *testing.T) { t.Run("row", func(t *testing.T) { t.Error("boom") }) }\nfunc TestLater(t *testing.T) { t.Skip() }\n`,
    },
    names: ['TestGood', 'TestBad/row', 'TestLater'],
  },
  cargo: {
    toolchain: 'cargo',
    command: 'cargo test --offline',
    files: {
      'Cargo.toml': '[package]\nname = "sample"\nversion = "1.0.0"\nedition = "2021"\n',
      'src/lib.rs': '#[test] fn good() {}\n#[test] fn bad() { panic!("boom") }\n#[test] #[ignore] fn later() {}\n',
    },
    names: ['good', 'bad', 'later'],
  },
  maven: {
    toolchain: 'maven',
    command: 'mvn -B -q -Dmaven.repo.local=../m2 test',
    files: {
      ...maven.files,
      'src/test/java/SumTest.java': `import org.junit.*; public class SumTest { @Test public void good() {}
@Test public void bad() { Assert.fail("boom"); } @Ignore @Test public void later() {} }`,
    },
    names: ['good', 'bad', 'later'],
  },
  rspec: {
    toolchain: 'rspec',
    command: 'rspec',
    files: { 'spec/a_spec.rb': "describe('sum') { it('good') {}; it('bad') { raise 'boom' }; xit('later') {} }\n" },
    names: JS,
  },
  ctest: {
    toolchain: 'cmake',
    command: 'cmake -B build && ctest --test-dir build --output-on-failure',
    files: {
      ...cmake.files,
      'CMakeLists.txt': `cmake_minimum_required(VERSION 3.20)\nproject(sample NONE)\nenable_testing()\nadd_test(good true)
add_test(bad sh -c "echo boom && false")\nadd_test(later true)\nset_tests_properties(later PROPERTIES DISABLED ON)\n`,
    },
    names: ['good', 'bad', 'later'],
  },
}

async function run(command: string, files: Record<string, string>, bin = resolve('node_modules/.bin')) {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), 'nl-runner-')))
  onTestFinished(() => rmSync(dir, { recursive: true }))
  const topDir = join(dir, 'top')
  for (const [file, text] of Object.entries(files)) {
    mkdirSync(dirname(join(topDir, file)), { recursive: true })
    writeFileSync(join(topDir, file), text)
  }
  if (bin.endsWith('.bin')) symlinkSync(dirname(bin), join(topDir, 'node_modules'))
  const PATH = [bin, dirname(process.execPath), process.env.PATH].join(delimiter)
  const exec = hostExec({
    cwd: topDir,
    env: { PATH, HOME: dir, MAVEN_OPTS: '-XX:TieredStopAtLevel=1', GOCACHE: join(tmpdir(), 'nightloop-go-cache') },
  })
  return runReported(command, { exec, topDir, prefix: '', isCopy: false, tmpDir: dir, reports: [], timeoutMs: 170_000 })
}

test.for(Object.entries(RUNNERS))('%s reports each test', async ([, runner], context) => {
  const bin = runner.toolchain && (await toolchainOrSkip(context, runner.toolchain))
  const { result, tests } = await run(runner.command, runner.files, bin)
  const [good, bad, later] = runner.names
  expect(Object.fromEntries(tests.map(({ name, status }) => [name, status])), result.output).toEqual({
    [good]: 'passed',
    [bad]: 'failed',
    [later]: 'skipped',
  })
  expect(tests.find(({ name }) => name === bad)?.output).toContain('boom')
  expect(tests.filter(({ file }) => !file || file.startsWith('/'))).toEqual([])
  expect(result.status).toBe('failed')
})

test('a runner that a test starts is not counted, and sees no reporter', async () => {
  const { result, tests } = await run('node --test a.test.js', {
    'inner.js': NODE['a.test.js'],
    'a.test.js': `require('node:test')('outer', () => {
      require('node:assert').equal(process.env.NODE_OPTIONS, undefined)
      require('node:child_process').spawnSync('node', ['inner.js'])
    })`,
  })
  expect([result.status, tests.map(({ name }) => name)]).toEqual(['passed', ['outer']])
})

test('a pytest that has no JUnit plugin passes all the same', async (context) => {
  const files = { 'test_a.py': 'def test_good(): pass\n' }
  const ran = await run('pytest -p no:junitxml', files, await toolchainOrSkip(context, 'pytest'))
  expect(ran).toMatchObject({ result: { status: 'passed' }, tests: [] })
})
