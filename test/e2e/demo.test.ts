import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { seriousAxeFindings, serveApp } from '../support/browser'

test('a new user tries the demo in a narrow window, pauses it, and removes it', async () => {
  const { cli, open } = await serveApp()
  const page = await open('/', { viewport: { width: 900, height: 700 } })
  await page.getByRole('button', { name: 'Try the demo' }).click()
  await page.getByText('The demo’s agent is scripted.').waitFor()
  await page.getByRole('button', { name: 'Pause all' }).click()
  const states = async () => (await cli.json(['status'])).repos.map(({ state }) => state)
  await expect.poll(states, { interval: 500 }).toEqual(['paused', 'paused', 'paused'])
  expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(900)
  expect(await seriousAxeFindings(page)).toEqual([])

  await page.getByRole('button', { name: 'Remove the demo' }).click()
  await page.getByRole('button', { name: 'Try the demo' }).waitFor()
  await expect.poll(() => existsSync(join(cli.dataFolder, 'demo'))).toBe(false)
})
