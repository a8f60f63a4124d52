import { expect, test } from 'vitest'
import { routes } from '@shared/routes'
import { seriousAxeFindings } from '../support/browser'
import { serveScripted } from '../support/served-repos'

const tests = `const test = require('node:test'), { equal } = require('node:assert'), m = require('./m')
test('adds tax to the total', () => equal(m.tax, 20))
test('rounds half a cent up', () => equal(m.round, 1))
test('refunds in the original currency', () => equal(m.refund, 'EUR'))
`

test('an iteration shows what it proved, on a desk and on a phone', async () => {
  const { addRepo, client, open } = await serveScripted()
  const repo = await addRepo(
    'billing',
    {
      files: { 'm.js': 'module.exports = { tax: 20 }\n', 'm.test.js': tests },
      steps: [
        (a) => {
          a.write('m.js', 'module.exports = { tax: 19, round: 1 }\n')
          a.write(
            'm.test.js',
            `${a.read('m.test.js').replace('20', '19')}test('has no discount', () => equal(m.off, undefined))\n`,
          )
          a.finish()
        },
      ],
    },
    { checks: ['node --test', 'true'], maxIterations: 1 },
  )
  await repo.start()
  await expect
    .poll(async () => (await client.call('overview.get', {})).repos[0]!.lastEnding, { timeout: 170_000 })
    .toBeTruthy()

  const page = await open(routes.iteration(repo.id, 1))
  for (const text of ['Old version fails', '1 newly passing', '1 added', 'Exit code only'])
    await page.getByText(text, { exact: text !== 'Exit code only' }).waitFor()
  await page.getByText('1 failing from before').click()
  await page.getByRole('listitem').getByText('refunds in the original currency', { exact: true }).click()
  expect(await page.getByRole('group', { name: /^Output of refunds/ }).textContent()).toContain('EUR')
  expect(await seriousAxeFindings(page)).toEqual([])
  await page.screenshot({ path: 'test-results/proof-1400.png' })
  await page.setViewportSize({ width: 390, height: 1400 })
  await page.getByText('Old version fails', { exact: true }).waitFor()
  expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(390)
  await page.screenshot({ path: 'test-results/proof-390.png' })
}, 400_000)
