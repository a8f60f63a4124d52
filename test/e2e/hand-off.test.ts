import { existsSync, writeFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { expect, test } from 'vitest'
import { serveScripted } from '../support/served-repos'

test('a running worktree shows its transcript, and is then merged and removed', async () => {
  const app = await serveScripted()
  const repo = await app.addRepo(
    'shop',
    { tasks: 1, steps: [async (a) => (a.say('Starting'), await a.meet(), a.say('Nearly there'), a.finish())] },
    { worktree: true },
  )
  const { repoId } = await repo.start()
  await repo.reached()
  const page = await app.open(`/repo/${repoId}/history?tab=transcript`)
  const conversation = page.getByRole('list', { name: 'Conversation' })
  await conversation.getByText('Starting').waitFor()
  repo.release()
  await page.getByText('End of the transcript').waitFor()
  expect(await conversation.textContent()).toContain('Nearly there')
  await page.getByRole('link', { name: /^Run of.*Complete/ }).waitFor()

  const { path } = (await app.client.call('overview.get', {})).repos.find(({ id }) => id === repoId)!
  for (const verb of ['Merge', 'Remove']) {
    await page.getByRole('button', { name: 'Hand off' }).click()
    await page.getByRole('menuitem', { name: verb }).click()
    await page.getByRole('button', { name: verb, exact: true }).click()
    await page.getByRole('dialog', { name: verb }).waitFor({ state: 'detached' })
  }
  await page.getByRole('heading', { name: '#1 TASK-1' }).waitFor()
  expect(page.url()).toContain(repo.id)
  expect([repo.ticked(), existsSync(path)]).toEqual([['TASK-1'], false])
})

test('nothing is pushed until the pull request is confirmed', async () => {
  const app = await serveScripted({ GIT_ALLOW_PROTOCOL: 'file' })
  const repo = await app.addRepo('shop', { tasks: 1 })
  const bare = join(app.cli.scratch, 'remote.git')
  const url = `${app.server.origin.replace('http', 'https')}/team/shop.git`
  repo.git('init', '-q', '--bare', bare)
  repo.git('remote', 'add', 'origin', url)
  writeFileSync(join(app.cli.home, '.gitconfig'), `[url "${bare}"]\ninsteadOf = ${url}\n`)
  const bin = app.cli.env.PATH.split(delimiter)[0]!
  writeFileSync(join(bin, 'gh'), '#!/bin/sh\ncat >/dev/null; echo https://forge.invalid/pull/7\n', { mode: 0o755 })
  const pushed = () => repo.git('--git-dir', bare, 'for-each-ref', '--format=%(refname:short)')
  await repo.start()

  const page = await app.open('/review')
  await page.getByRole('region', { name: 'shop' }).getByText('Complete', { exact: true }).waitFor()
  await page.getByRole('button', { name: 'Hand off' }).click()
  await page.getByRole('menuitem', { name: 'draft pull request' }).click()
  await page.getByRole('textbox', { name: 'Branch on the remote' }).fill('night/parts')
  expect(pushed()).toBe('')
  await page.getByRole('button', { name: 'Push and open the draft' }).click()
  const outcome = page.getByRole('dialog').getByRole('link').or(page.getByRole('alert'))
  expect(await outcome.textContent()).toBe('https://forge.invalid/pull/7')
  expect(pushed()).toBe('night/parts')
})
