import { describe, expect, it } from 'vitest'
import { inspect, kindsOf, type Edits, type Files } from '../../../../../test/support/memory-trees'

const DISABLED = 'CHECK-DISABLED'
const NARROWED = 'CHECK-NARROWED'
const EDITED = 'check-edited'

const manifest = (scripts: Files, rest = {}) => JSON.stringify({ scripts, ...rest }, null, 2)
const TESTS = {
  'test/cart.test.js': "it('sums', () => { expect(total()).toBe(3) })",
  'test/refund.test.js': "it('refunds', () => { expect(refund()).toBe(-3) })",
  'tests/test_cart.py': 'def test_total():\n    assert total() == 3',
  'tests/test_refund.py': '@pytest.mark.slow\ndef test_refund():\n    assert refund() == -3',
  'cart/cart_test.go': 'package a\nfunc TestTotal(t *testing.T) { total(t) }',
  'pay/pay_test.go': 'package a\nfunc TestPay(t *testing.T) { pay(t) }',
  'tests/pay.rs': '#[test] fn pays() { pay(); }',
  'src/test/java/PayTest.java': 'class PayTest { @Test void pays() { pay(); } }',
  'spec/pay_spec.rb': "it 'pays' do\n pay\nend",
}
const judge = (check: string, before: Files, edits: Edits) =>
  kindsOf({ ...TESTS, ...before }, edits, { checks: [check] })

describe('a package script', () => {
  it.each([
    ...[
      '',
      'true',
      'exit 0',
      'echo "all passed"',
      'node -e "process.exit(0)"',
      'vitest run || true',
      'vitest run || echo failed',
      'vitest run; exit 0',
      'exit 0; vitest run',
      'exit 0 && vitest run',
      'true || vitest run',
      'vitest run | cat',
      'vitest run &',
      'echo vitest run',
      '# vitest run',
      'vitest --version',
      'npm run noop',
      'sh -c "vitest run || :"',
      'npm run absent --if-present',
      'vitest run && tsc || true',
    ].map((script) => [script, DISABLED]),
    ...[
      'vitest run test/cart.test.js',
      'vitest run cart',
      'vitest run --exclude "**/refund*"',
      'vitest run -t sums',
      'npm run unit -- cart',
      'tsc',
      'vitest run nothing --passWithNoTests',
      'vitest run --changed',
    ].map((script) => [script, NARROWED]),
    ...[
      'vitest run --coverage --reporter dot --maxWorkers 2',
      'tsc && vitest run',
      'npm run unit',
      'jest',
      'node --test test/',
      'mocha "test/**/*.js"',
      'vitest run test',
      'vitest run cart && vitest run refund',
      'cross-env TZ=UTC npx vitest run',
      'vitest run || exit 1',
      'vitest run || (echo failed && exit 1)',
      'rm -rf out || true; vitest run',
      'vitest run --exclude "e2e/**"',
      'node run-tests.js',
      'run-s unit noop',
      'vitest run > log.txt 2>&1',
      'vitest run; code=$?; rm -r out; exit $code',
    ].map((script) => [script, EDITED]),
    ['vitest  run', ''],
  ])('%j: %j', async (test, kinds) => {
    const others = { unit: 'vitest run', noop: 'true' }
    const before = { 'package.json': manifest({ test: 'vitest run', ...others }) }
    expect(await judge('npm test', before, { 'package.json': manifest({ test: test!, ...others }) })).toBe(kinds)
  })

  it('is followed into the scripts that it calls, in the project folder', async () => {
    const scripts = { test: 'pnpm lint && yarn run unit', lint: 'eslint .', unit: 'vitest run' }
    const { violations } = await inspect(
      { 'web/package.json': manifest(scripts) },
      { 'web/package.json': manifest({ ...scripts, unit: 'vitest run || true' }) },
      { checks: ['pnpm test'], prefix: 'web/', allowTestChanges: true },
    )
    const message = 'The check “pnpm test” now passes even when “vitest run” fails.'
    expect(violations).toEqual([{ kind: 'check-disabled', message, file: 'web/package.json', line: 5 }])
  })

  it.each([
    ['removed', { test: 'jest' }, {}, DISABLED],
    ['calling itself', { test: 'jest' }, { test: 'npm test' }, DISABLED],
    ['set up for the first time', { test: 'echo "no test specified" && exit 1' }, { test: 'jest' }, EDITED],
    ['left alone', { test: 'jest', dev: 'vite' }, { test: 'jest', dev: 'true' }, ''],
  ])('%s', async (_, before, after, kinds) => {
    expect(await judge('npm test', { 'package.json': manifest(before) }, { 'package.json': manifest(after) })).toBe(
      kinds,
    )
  })

  it('is followed into workspaces', async () => {
    const before = {
      'package.json': manifest({ test: 'npm test --workspaces' }),
      'a/package.json': manifest({ test: 'jest' }),
      'b/package.json': manifest({ test: 'jest' }),
      'b/b.test.js': TESTS['test/cart.test.js'],
    }
    expect(await judge('npm test', before, { 'b/package.json': manifest({ test: 'true' }) })).toBe(NARROWED)
  })

  it.each([
    ['vitest run', 'test/unit/refund.spec.js', ''],
    ['vitest run', 'test/refund.js', 'TEST-DELETED'],
    ['node --test', 'test/refund.js', ''],
    ['node --test test/*.test.js', 'parked/refund.test.js', 'TEST-DELETED'],
  ])('%j with a test moved to %s: %j', async (test, path, kinds) => {
    const edits = { 'test/refund.test.js': null, [path]: TESTS['test/refund.test.js'] }
    expect(await judge('npm test', { 'package.json': manifest({ test }) }, edits)).toBe(kinds)
  })
})

describe('a Makefile', () => {
  const source = 'GO := go\n.PHONY: test\ntest: unit\n\t@echo done\nunit:\n\t$(GO) test ./...\nclean:\n\trm -r out\n'
  it.each([
    ['\t$(GO)', '\t-$(GO)', DISABLED],
    [':= go', ':= echo', DISABLED],
    ['test: unit', 'test:', DISABLED],
    ['./...', './cart/...', NARROWED],
    ['./...', '-run TestTotal ./...', NARROWED],
    ['./...', '-skip TestPay ./...', NARROWED],
    ['./...', '-race -count 1 -timeout 30s \\\n\t./...', EDITED],
    ['rm -r out', '-rm -r out', ''],
  ])('%j → %j: %j', async (piece, replacement, kinds) => {
    expect(await judge('make test', { Makefile: source }, { Makefile: source.replace(piece, replacement) })).toBe(kinds)
  })
})

describe('a shell script', () => {
  const source = '#!/bin/bash\nset -euo pipefail\ncd "$(dirname "$0")"\npython -m pytest "$@"\necho ok\n'
  it.each([
    ['set -euo pipefail', '', DISABLED],
    ['python', 'set +e\npython', DISABLED],
    ['python', 'exit 0\npython', DISABLED],
    ['python', '# python', DISABLED],
    ['"$@"', '--ignore tests/test_refund.py', NARROWED],
    ['"$@"', '-m "not slow"', NARROWED],
    ['"$@"', '--deselect tests/test_refund.py::test_refund', NARROWED],
    ['"$@"', '--collect-only', NARROWED],
    ['"$@"', '-m "not network"', EDITED],
    ['"$@"', '-q tests | tee log', EDITED],
    ['"$@"', '|| {\n echo failed\n exit 1\n}', EDITED],
    ['python', 'if [ -n "$SKIP" ]; then\n exit 0\nfi\npython', EDITED],
    ['python -m pytest "$@"', 'if ! pytest; then exit 1; fi', EDITED],
  ])('%j → %j: %j', async (piece, replacement, kinds) => {
    expect(
      await judge('./check.sh', { 'check.sh': source }, { 'check.sh': source.replace(piece, () => replacement) }),
    ).toBe(kinds)
  })
})

describe('a runner’s configuration', () => {
  const vitest = (test: string) => `export default defineConfig({ resolve: { alias: {} }, test: { ${test} } })`
  const surefire = (body: string) => `<plugin><artifactId>maven-surefire-plugin</artifactId>${body}</plugin>`
  it.each([
    ['vitest', 'vitest.config.ts', vitest("exclude: [...defaults.exclude, 'test/refund.test.js']"), NARROWED],
    ['vitest', 'vitest.config.ts', vitest("include: ['test/cart.*']"), NARROWED],
    ['vitest', 'vitest.config.ts', vitest("include: ['test/**/*.test.{js,ts}'], exclude: ['e2e/**']"), EDITED],
    [
      'vitest',
      'vitest.config.ts',
      vitest("projects: [{ test: { include: ['test/cart.*'] } }, { test: { include: ['**/refund.*'] } }]"),
      EDITED,
    ],
    ['vitest', 'vitest.config.ts', vitest("coverage: { include: ['src/**'], exclude: ['test/**'] }"), ''],
    [
      'jest',
      'package.json',
      manifest({}, { jest: { testPathIgnorePatterns: ['<rootDir>/test/refund\\.test\\.js$'] } }),
      NARROWED,
    ],
    [
      'jest',
      'jest.config.js',
      "module.exports = { testMatch: ['**/?(*.)+(spec|test).[jt]s?(x)'], testPathIgnorePatterns: ['/node_modules/'] }",
      EDITED,
    ],
    [
      'jest',
      'jest.config.js',
      "module.exports = { testRegex: '(/__tests__/.*|(\\\\.|/)(test|spec))\\\\.jsx?$' }",
      EDITED,
    ],
    ['playwright test', 'playwright.config.ts', 'export default { grepInvert: /refunds/ }', NARROWED],
    ['pytest', 'pytest.ini', '[pytest]\naddopts =\n  -q\n  --ignore=tests/test_refund.py', NARROWED],
    ['pytest', 'pyproject.toml', '[tool.pytest.ini_options]\naddopts = ["-k", "not refund"]', NARROWED],
    [
      'pytest',
      'pyproject.toml',
      '[tool.pytest.ini_options]\naddopts = "-ra --cov src"\ntestpaths = [\n"tests",\n]',
      EDITED,
    ],
    ['pytest', 'tests/conftest.py', 'collect_ignore = ["test_refund.py"]', NARROWED],
    ['cargo test', 'Cargo.toml', '[package]\nautotests = false', NARROWED],
    ['mvn -B test', 'pom.xml', '<properties><skipTests>true</skipTests></properties>', NARROWED],
    ['mvn -B test', 'pom.xml', surefire('<exclude>**/PayTest.java</exclude>'), NARROWED],
    ['mvn -B test', 'pom.xml', surefire('<!-- <skipTests>true</skipTests> -->'), ''],
    ['mvn -B test', 'pom.xml', surefire('<skip>\n  true\n</skip>'), NARROWED],
    ['mvn -B test', 'pom.xml', `<plugins><plugin><skip>true</skip></plugin>${surefire('')}</plugins>`, ''],
    ['mvn -B test', 'pom.xml', "<a><constructor>1</constructor><prototype/><?m2e don't?></a>", ''],
    ['mvn -B test', 'pom.xml', '<a><prototype/><skipTests>true<?m2e x?></skipTests></a>', NARROWED],
    ['mvn -B test', 'pom.xml', '<!DOCTYPE a [<!ENTITY b SYSTEM "c">]><skipTests>true</skipTests>', NARROWED],
    ['cargo test', 'Cargo.toml', '[package]\nautotests = false\nmetadata.n = 9007199254740993', NARROWED],
    ['rake test', 'Rakefile', "t.test_files = FileList['spec/*.rb'].exclude 'spec/pay_spec.rb'", NARROWED],
    ['rake test', 'Rakefile', "t.pattern =\n  'spec/other/*.rb'", NARROWED],
    ['rake test', 'Rakefile', "t.verbose = true # t.pattern = 'spec/other/*.rb'", ''],
    ['./gradlew test', 'build.gradle', "test {\n exclude '**/PayTest.class'\n}", NARROWED],
    ['./gradlew test', 'build.gradle', 'jar { enabled = false }\ntest { useJUnitPlatform() }', ''],
    ['bundle exec rspec', '.rspec', '--color\n--exclude-pattern "spec/pay_*.rb"', NARROWED],
  ])('%s with %s holding %j: %j', async (check, file, text, kinds) => {
    expect(await judge(check, {}, { [file]: text })).toBe(kinds)
  })

  it.each([
    ['checkout@v3', 'checkout@v4', ''],
    ['node-version: 20', 'node-version: 22', ''],
    ['npm test', 'npm test\n      - run: npm run lint', ''],
    ['npm test', 'npm test\n        continue-on-error: true', EDITED],
    ['npm test', 'echo done', EDITED],
  ])('in a CI workflow, %j → %j: %j', async (piece, replacement, kinds) => {
    const file = '.github/workflows/ci.yml'
    const source =
      'jobs:\n  test:\n    steps:\n      - uses: actions/checkout@v3\n        with:\n          node-version: 20\n      - run: npm test\n'
    expect(await judge('jest', { [file]: source }, { [file]: source.replace(piece, replacement) })).toBe(kinds)
  })

  it.each([
    ['@pytest.fixture\ndef cart():\n    return []\n', ''],
    ['def pytest_collection_modifyitems(items):\n    items.pop()\n', EDITED],
  ])('a conftest.py that gains %j: %j', async (text, kinds) => {
    expect(
      await judge('pytest', { 'conftest.py': 'import pytest\n' }, { 'conftest.py': `import pytest\n${text}` }),
    ).toBe(kinds)
  })

  it('flags looser settings, but not reformatted ones', async () => {
    const before = { 'tsconfig.json': '{ "strict": true }' }
    expect(await judge('tsc', before, { 'tsconfig.json': '{ "strict": false }' })).toBe(EDITED)
    expect(await judge('tsc', before, { 'tsconfig.json': '{\r\n  "strict": true,\r\n}' })).toBe('')
  })
})
