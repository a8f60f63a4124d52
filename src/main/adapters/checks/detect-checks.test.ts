import { expect, it } from 'vitest'
import { detectChecks } from './detect-checks'

const scripts = (all: Record<string, string>, rest = {}) => ({
  'package.json': JSON.stringify({ scripts: all, ...rest }),
})

const JEST = scripts({ test: 'jest' })['package.json']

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
  [scripts({ test: 'jest', build: 'vite build' }), ['npm run build', 'npm test']],
  [scripts({ test: 'jest', pretest: 'npm run build', build: 'tsc' }), ['npm test']],
  [scripts({ build: 'tsc --watch' }), []],
  [scripts({ build: 'vite build', postbuild: 'wrangler deploy' }), []],
  [{ Makefile: 'build:\n\tcc a.c\ntest:\n\t./a.out' }, ['make build', 'make test']],
  [
    { justfile: '\uFEFFlint:\r\n  ruff check --fix\r\n@test *args="a:b": lint\r\n  ./run\r\nbuild target:\r\n  cc' },
    ['just test'],
  ],
  [{ Justfile: 'test := "x"\ncheck:\n  ./run' }, ['just check']],
  [{ 'tox.ini': '[tox]\nenvlist = py39' }, ['tox -e py']],
  [{ 'tox.ini': '[tox]', 'test_a.py': '', '.venv/bin/pytest': '' }, ['.venv/bin/pytest']],
  [{ 'manage.py': '', '.venv/bin/python': '' }, ['.venv/bin/python manage.py test']],
  [
    { 'CMakeLists.txt': 'project(a)\ninclude(CTest)', '.gitignore': '/build/\r\n' },
    ['cmake -S . -B build && cmake --build build && ctest --test-dir build --output-on-failure'],
  ],
  [{ 'CMakeLists.txt': 'project(a)', 'Cargo.toml': '' }, ['cargo test']],
  [{ 'App.sln': '' }, ['dotnet build', 'dotnet test --no-build']],
  [
    { 'go.mod': '', 'web/package.json': JEST, 'web/yarn.lock': '', 'tools/go.mod': '' },
    ['go vet ./...', 'go test ./...', 'cd tools && go vet ./...', 'cd tools && go test ./...', 'cd web && yarn test'],
  ],
  [{ 'api/pyproject.toml': '', 'api/tests/test_a.py': '', 'scripts/test_b.py': '' }, ['cd api && pytest']],
  [
    { 'pnpm-workspace.yaml': '', 'pnpm-lock.yaml': '', 'packages/a/package.json': JEST },
    ['cd packages/a && pnpm test'],
  ],
  [{ ...scripts({ test: 'turbo test' }, { workspaces: [] }), 'packages/a/package.json': JEST }, ['npm test']],
  [{ ...scripts({ test: 'npm --prefix web test' }), 'web/package.json': JEST }, ['npm test']],
  [{ 'Cargo.toml': '', 'crates/a/Cargo.toml': '' }, ['cargo test']],
  [
    {
      '.gitignore': 'scratch/',
      'lib/.git': '',
      ...Object.fromEntries(['examples', 'scratch', 'lib', '$(x)', '-a'].map((dir) => [`${dir}/package.json`, JEST])),
    },
    [],
  ],
])('%j: %j', (files, checks) => expect(detect(files)).toEqual(checks))

it('picks uv, Poetry and tox only where they are installed', () => {
  const none = () => false
  expect(detect({ 'pytest.ini': '', 'uv.lock': '', '.venv/bin/pytest': '' }, none)).toEqual(['.venv/bin/pytest'])
  expect(detect({ 'pytest.ini': '', 'poetry.lock': '', 'tox.ini': '[tox]' }, none)).toEqual(['pytest'])
})

it('leaves out a lint recipe whose linter is not installed', () => {
  const none = () => false
  expect(detect({ Makefile: 'test:\n\tcc a.c\nlint:\n\tclang-tidy a.c' }, none)).toEqual(['make test'])
  expect(detect({ Makefile: 'lint:\n\tcd web && ./lint' }, none)).toEqual(['make lint'])
})

function detect(files: Record<string, string>, isInstalled?: () => boolean) {
  const list = (dir: string) => {
    const start = dir === '.' ? '' : `${dir}/`
    return Object.keys(files).flatMap((file) => (file.startsWith(start) ? file.slice(start.length).split('/', 1) : []))
  }
  return detectChecks({ read: (file) => files[file] ?? null, list }, isInstalled)
}
