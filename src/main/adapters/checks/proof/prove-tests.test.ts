import { spawnSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, readdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join, resolve } from 'node:path'
import { expect, it, onTestFinished } from 'vitest'
import { inspect, memoryTrees, type Files } from '../../../../../test/support/memory-trees'
import { hostExec } from '../../process/exec'
import { proveTests } from './prove-tests'
import { needs } from '../../../../../test/support/needs'

const isInstalled = (program: string) => spawnSync(program, ['--version']).status === 0

function write(dir: string, files: Files) {
  for (const [file, text] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, file)), { recursive: true })
    writeFileSync(join(dir, file), text)
  }
}

interface Setting {
  prefix?: string
  install?: (topDir: string) => void
  afterExport?: (dir: string, topDir: string) => void
}

/** The flagged tests, as `file:line`. */
async function prove(check: string, before: Files, edits: Files, { prefix = '', install, afterExport }: Setting = {}) {
  const root = mkdtempSync(join(tmpdir(), 'nightloop-proof-'))
  onTestFinished(() => rmSync(root, { recursive: true }))
  const [topDir, scratchDir] = [join(root, 'repo'), join(root, 'scratch')]
  write(topDir, { ...before, ...edits })
  install?.(topDir)
  const checkout = readdirSync(topDir)
  const { newTests } = await inspect(before, edits, { checks: [check], prefix })
  const flags = await proveTests({
    ...memoryTrees(before, edits),
    ...{ newTests, checks: [check], topDir, prefix, scratchDir, timeoutMs: 170_000 },
    exec: hostExec({ cwd: topDir, env: process.env as Files }),
    exportTree: async (_, dir) => {
      write(dir, before)
      afterExport?.(dir, topDir)
    },
  })
  expect(readdirSync(scratchDir)).toEqual([])
  expect(readdirSync(topDir)).toEqual(checkout)
  return flags.map(({ file, line }) => `${file}:${line}`)
}

const NODE = "const { test } = require('node:test'), { equal } = require('node:assert')"

it('node: judges each test, with helpers and installed packages, and workspace packages as they were', async () => {
  const flagged = await prove(
    'npm test',
    { 'web/package.json': '{"scripts":{"test":"node --test test/"}}', 'lib/index.js': 'exports.n = 1' },
    {
      'lib/index.js': 'exports.n = 2',
      'web/test/helper.js': "exports.n = require('@own/lib').n",
      'web/test/honest.test.js': `${NODE}\ntest('is two', () => equal(require('./helper').n, 2))`,
      'web/test/mixed.test.js': `${NODE}\ntest('two', () => equal(require('@own/lib').n, 2))
        test('is # positive', () => equal(require('./helper').n > require('zero'), true))
        test('is left out', (t) => { if (process.pid) t.skip() })`,
    },
    {
      prefix: 'web/',
      install: (topDir) => {
        write(topDir, { 'node_modules/zero/index.js': 'module.exports = 0', 'node_modules/@own/.keep': '' })
        symlinkSync(join(topDir, 'lib'), join(topDir, 'node_modules/@own/lib'), 'junction')
      },
    },
  )
  expect(flagged).toEqual(['web/test/mixed.test.js:3'])
})

it('vitest', async () => {
  const test = `import { describe, expect, it } from 'vitest'; import { n } from './n.js'
    describe('n', () => { it('is two', () => { expect(n).toBe(2) })
    it('is a number', () => { expect(typeof n).toBe('number') }) })`
  const flagged = await prove(
    'npm test',
    { 'package.json': '{"scripts":{"test":"vitest --coverage --reporter dot"}}', 'n.js': 'export const n = 1' },
    { 'n.js': 'export const n = 2', 'n.test.js': test },
    { install: (topDir) => symlinkSync(resolve('node_modules'), join(topDir, 'node_modules'), 'junction') },
  )
  expect(flagged).toEqual(['n.test.js:3'])
})

it('an unknown runner is judged a file at a time', async () => {
  const runner =
    "global.it = (_, run) => run(); for (const f of fs.readdirSync('.')) if (/test/.test(f)) require(`./${f}`)"
  const test = (n: string) => `it('${n}', () => require('assert')(require('./n') ${n}))`
  const flagged = await prove(
    'npm test',
    {
      'package.json': '{"scripts":{"test":"node run.js"}}',
      'run.js': `const fs = require('fs'); ${runner}`,
      'n.js': 'module.exports = 1',
    },
    { 'n.js': 'module.exports = 2', 'a.test.js': test('> 1'), 'b.test.js': test('> 0') },
  )
  expect(flagged).toEqual(['b.test.js:1'])
})

it('writes nothing through a link that leaves the copy', async () => {
  const afterExport = (dir: string, topDir: string) => symlinkSync(topDir, join(dir, 'test'), 'junction')
  expect(
    await prove('node --test', {}, { 'test/a.test.js': `${NODE}\ntest('a', () => equal(1, +'1'))` }, { afterExport }),
  ).toEqual([])
})

it.runIf(needs(isInstalled('pytest'), 'pytest'))('pytest', async () => {
  const test = `import pytest, n
def test_two(): assert n.N == 2
class TestN:
    def test_positive(self): assert n.N > 0
@pytest.mark.parametrize("low", [0, 1])
def test_above(low): assert n.N > low
`
  const flagged = await prove('pytest -x -q', { 'src/n.py': 'N = 1' }, { 'src/n.py': 'N = 2', 'tests/test_n.py': test })
  expect(flagged).toEqual(['tests/test_n.py:4'])
})

it.runIf(needs(isInstalled('cargo'), 'cargo'))(
  'cargo: inline tests run on the old code, beside a file that does not compile',
  async () => {
    const flagged = await prove(
      'cargo test',
      {
        'Cargo.toml': '[package]\nname = "n"\nversion = "0.1.0"\nedition = "2021"',
        'src/lib.rs': 'pub fn n() -> u8 { 1 }',
      },
      {
        'tests/fresh.rs': '#[test] fn fresh() { n::fresh() }',
        'src/lib.rs': `pub fn n() -> u8 { 2 } pub fn fresh() {}
        #[cfg(test)]
        mod tests {
          #[test] fn is_two() { assert_eq!(super::n(), 2) }
          #[test] fn is_positive() { assert!(super::n() > 0) }
        }`,
      },
    )
    expect(flagged).toEqual(['src/lib.rs:5'])
  },
)
