import { expect, it } from 'vitest'
import { detectChecks } from './detect-checks'

const scripts = (all: Record<string, string>, rest = {}) => ({
  'package.json': JSON.stringify({ scripts: all, ...rest }),
})

it.each<[Record<string, string>, string[]]>([
  [{}, []],
  [{ 'package.json': '{ broken' }, []],
  [{ 'package.json': '\uFEFF{"scripts":{"test":"jest"}}' }, ['npm test']],
  [scripts({ test: 'echo "Error: no test specified" && exit 1' }), []],
  [
    scripts({
      e2e: 'playwright test',
      test: 'vitest',
      'format:check': 'prettier -c .',
      lint: 'eslint',
      typecheck: 'tsc',
    }),
    ['npm run typecheck', 'npm run lint', 'npm run format:check', 'npm test', 'npm run e2e'],
  ],
  [
    scripts({
      format: 'prettier --write .',
      fmt: 'biome format',
      lint: 'npm run es',
      es: 'eslint --fix',
      types: 'tsc -w',
    }),
    [],
  ],
  [
    scripts({ test: 'jest --watch', 'test:ci': 'jest --watchAll=false', e2e: 'playwright test --ui' }),
    ['npm run test:ci'],
  ],
  [scripts({ test: 'npm run e2e', e2e: 'playwright test' }), ['npm test']],
  [{ ...scripts({ test: 'jest' }), 'pnpm-lock.yaml': '' }, ['pnpm test']],
  [{ ...scripts({ test: 'jest' }), 'bun.lock': '' }, ['bun run test']],
  [scripts({ lint: 'eslint' }, { packageManager: 'yarn@4.0.0' }), ['yarn run lint']],
  [{ 'Cargo.toml': '', Makefile: 'test:\n\tcargo test\nlint:\n\tcargo clippy' }, ['cargo test', 'make lint']],
  [{ 'go.mod': '' }, ['go vet ./...', 'go test ./...']],
  [{ 'pyproject.toml': '[project]' }, []],
  [{ 'tests/test_a.py': '' }, ['pytest']],
  [{ 'tests/unit/test_a.py': '' }, ['pytest']],
  [{ 'pyproject.toml': '[tool.pytest.ini_options]', 'uv.lock': '' }, ['uv run pytest']],
  [{ 'pytest.ini': '', '.venv/bin/pytest': '' }, ['.venv/bin/pytest']],
  [{ Makefile: 'check: all\r\n\t./run\r\n' }, ['make check']],
  [{ 'pom.xml': '' }, ['mvn -B test']],
  [{ 'build.gradle.kts': '' }, ['gradle test']],
  [{ Gemfile: '', '.rspec': '' }, ['bundle exec rspec']],
  [{ Rakefile: '', 'test/a_test.rb': '' }, ['rake test']],
])('%j: %j', (files, checks) => {
  const list = (dir: string) => {
    const start = dir === '.' ? '' : `${dir}/`
    return Object.keys(files).flatMap((file) => (file.startsWith(start) ? file.slice(start.length).split('/', 1) : []))
  }
  expect(detectChecks({ read: (file) => files[file] ?? null, list })).toEqual(checks)
})
