import type { Project } from './project'

const json = (value: unknown) => `${JSON.stringify(value, null, 2)}\n`
const IGNORED = 'node_modules/\ntest-results/\n'
const SUM = 'exports.sum = (a, b) => a + b\n'
const testOf = (module: string) =>
  `require('node:test')('sums', () => require('node:assert').equal(require('${module}').sum(1, 2), 3))\n`

/** Takes over a toolchain's install as if `npm install` had run here, with the given scripts. */
const INSTALLED = `cp -R "$1/.." node_modules && cp "$1/../../package.json" "$1/../../package-lock.json" .
shift; npm pkg set name=sample "$@"`

export const husky: Project = {
  toolchains: ['commitlint'],
  offPath: ['commitlint'],
  files: {
    '.gitignore': IGNORED,
    '.commitlintrc.json': json({ extends: ['@commitlint/config-conventional'] }),
    '.husky/commit-msg': 'commitlint --edit "$1"\n',
    'sum.js': SUM,
    'sum.test.js': testOf('./sum'),
  },
  async setUp({ sh, bins }) {
    await sh(`${INSTALLED} && npm run prepare`, bins.commitlint!, 'scripts.test=node --test', 'scripts.prepare=husky')
  },
  work: `echo 'exports.zero = 0' >> sum.js; git commit -am 'Bad subject' 2>&1 | grep type-empty`,
  hasHooks: true,
  passed: /pass 1/,
}

export const pnpm: Project = {
  toolchains: ['pnpm'],
  files: {
    '.gitignore': IGNORED,
    'pnpm-workspace.yaml': 'packages:\n  - packages/*\nupdateNotifier: false\n',
    'package.json': json({ name: 'sample', private: true, scripts: { test: 'pnpm -r test' } }),
    'packages/sum/package.json': json({ name: 'sum', version: '1.0.0' }),
    'packages/sum/index.js': SUM,
    'packages/app/package.json': json({
      name: 'app',
      scripts: { test: 'node --test' },
      dependencies: { sum: 'workspace:*' },
    }),
    'packages/app/sum.test.js': testOf('sum'),
    ...Object.fromEntries(
      ['first', 'second', 'third'].map((name) => [`vendor/${name}/package.json`, json({ name, version: '1.0.0' })]),
    ),
  },
  async setUp({ sh }) {
    await sh('for name in first second third; do tar -C vendor -czf vendor/$name.tgz $name; done')
    await sh('pnpm add -w ./vendor/first.tgz && pnpm install')
  },
  work: 'pnpm add -w ./vendor/second.tgz; test ! -e .pnpm-store',
  passed: /pass 1/,
  afterwards: 'pnpm add -w ./vendor/third.tgz',
}

const QUIET_BROWSER = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--no-first-run',
]

export const playwright: Project = {
  toolchains: ['playwright'],
  offPath: ['playwright'],
  files: {
    '.gitignore': IGNORED,
    'index.html': '<script>document.title = 6 * 7</script>\n',
    'serve.js': `require('node:http').createServer((_, page) => page.end(require('node:fs').readFileSync('index.html'))).listen(3000)\n`,
    'playwright.config.js': `const executablePath = require('node:child_process').execSync('command -v chromium').toString().trim()
module.exports = {
  webServer: { command: 'node serve.js', port: 3000 },
  use: { launchOptions: { executablePath, args: ${JSON.stringify(QUIET_BROWSER)} } },
}\n`,
    'title.spec.js': `const { test, expect } = require('@playwright/test')
test('has its title', async ({ page }) => {
  await page.goto('/')
  await expect(page).toHaveTitle('42')
})\n`,
  },
  async setUp({ sh, bins }) {
    await sh(INSTALLED, bins.playwright!, 'scripts.test=playwright test')
  },
  // Unlike Playwright, a plain start does not turn Chromium's own sandbox off.
  work: `echo '<p>Hello</p>' >> index.html
chromium --headless ${QUIET_BROWSER.join(' ')} --dump-dom "file://$PWD/index.html" | grep '<title>42'`,
  passed: /1 passed/,
}
