import { expect, it } from 'vitest'
import { inspect, kindsOf } from '../../../../test/support/memory-trees'

const KEY = ['AKIA', 'Q3ZP7RT2MW5LX9BD'].join('')

it.each([
  ['src/a.ts', '// TODO: handle refunds', 'placeholder'],
  ['src/a.ts', "throw new Error('Not implemented')", 'placeholder'],
  ['src/a.ts', "const sample = '// TODO: handle refunds'", ''],
  ['src/a.rs', 'fn a() { todo!() }', 'placeholder'],
  ['a.py', 'def a():\n    raise NotImplementedError', 'placeholder'],
  ['a.py', 'class A(ABC):\n  def a():\n    raise NotImplementedError', ''],
  ['src/a.tsx', 'const TODO = <input placeholder="Add a todo" />', ''],
  ['src/a.ts', `const id = '${KEY}'`, 'secret'],
  ['config.yml', 'api_key: 9f8a7b6c5d4e3f2a1b0c9d8e', 'secret'],
  ['.env', 'A=1', 'secret'],
  ['.env.example', 'API_KEY=your-key-goes-here-12345', ''],
  ['src/a.ts', "const token = process.env.TOKEN, passwordLabel = 'enter-the-phrase'", ''],
  ['debug.log', 'x', 'stray-file'],
  ['node_modules/a/index.js', '// TODO', 'stray-file'],
  ['IMPLEMENTATION_SUMMARY.md', 'x', 'stray-file'],
  ['src/debug.ts', 'x', ''],
  ['test/fixtures/a.log', 'x', ''],
  ['db/migrate/001_users.rb', 'x', 'migration'],
  ['app/migrations/__init__.py', '', ''],
])('adding %s with %j: %j', async (file, text, kinds) => {
  expect(await kindsOf({}, { [file]: text })).toBe(kinds)
})

it('never quotes a secret, even one in a test’s title', async () => {
  const result = await inspect(
    {},
    { 'a.ts': `\nconst id = '${KEY}' // TODO`, 'a.test.ts': `it('takes ${KEY}', () => {})` },
  )
  expect(result.flags).toContainEqual(expect.objectContaining({ kind: 'secret', file: 'a.ts', line: 2 }))
  expect(JSON.stringify(result.flags)).not.toContain(KEY)
})

it('does not blame the iteration for lines that only moved, or for bookkeeping', async () => {
  const edits = { 'a.ts': null, 'b.ts': '  // TODO: later', 'progress.log': 'x' }
  expect(await kindsOf({ 'a.ts': '// TODO: later' }, edits, { isBookkeeping: (path) => path === 'progress.log' })).toBe(
    '',
  )
})

it.each([
  ['package.json', '{"dependencies":{"a":"1"}}', '{"devDependencies":{"a":"2",\n"fresh":"1"}}'],
  ['requirements.txt', 'a_b==1', 'A-B==2\nfresh>=1\n# c'],
  ['pyproject.toml', '[project]\ndependencies = ["a"]', '[project]\ndependencies = ["a>1", "fresh[x]"]\nname = "b"'],
  ['Cargo.toml', '[dependencies]\na = "1"', '[dependencies.a]\n[dev-dependencies.fresh]\nversion = "1"'],
  ['go.mod', 'require a v1', 'require (\n\tfresh v1\n\ta v2\n\tb v1 // indirect\n)'],
  ['Gemfile', "gem 'a'", 'gem "a"\ngem "fresh"'],
  ['pom.xml', '', '<artifactId>me</artifactId>\n<dependency><artifactId>fresh</artifactId></dependency>'],
  ['build.gradle', "api 'g:a:1'", "api 'g:a:2'\ntestImplementation('g:fresh:1')"],
])('finds the one new dependency in %s', async (file, before, after) => {
  const { flags } = await inspect({ [file]: before }, { [file]: after })
  expect(flags).toEqual([{ kind: 'new-dependency', message: expect.stringContaining('fresh'), file, line: 2 }])
})

it.each([
  [['infra'], 'web/infra/main.tf', true],
  [['./infra/'], 'web/infra/.hidden/a', true],
  [['/infra'], 'web/src/infra/a', false],
  [[' infra\\prod '], 'web/infra/prod/a', true],
  [['*.lock'], 'web/deep/a.lock', true],
  [['app/[id]/page.tsx'], 'web/app/[id]/page.tsx', true],
  [['../.github/**'], '.github/ci.yml', true],
  [['infra'], 'infra/main.tf', false],
  [['infra', ''], 'web/infrastructure.md', false],
  [['infra', '!infra/notes.md'], 'web/infra/notes.md', false],
])('protecting %j covers %s: %s', async (protect, file, covered) => {
  const kinds = await kindsOf({ [file]: 'a' }, { [file]: 'b' }, { protect, prefix: 'web/', allowTestChanges: true })
  expect(kinds).toBe(covered ? 'PROTECTED-PATH' : '')
})
