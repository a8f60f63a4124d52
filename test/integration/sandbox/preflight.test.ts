import { readdirSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { selfTest } from '@main/features/setup/self-test'
import { preflightProject } from '../../support/preflight-project'
import { hostServer, scratchUser } from '../../support/sandbox'

it('names what the sandbox keeps from each check, and its fix makes the check pass', async () => {
  const { port } = await hostServer()
  const checks = [
    `node -e "require('../common/sum.js')"`,
    `node -e "require('net').connect(${port}, '127.0.0.1').end().resume()"`,
    ': "${DATABASE_URL:?}"',
  ]
  const { findings, save, write, scratch } = await preflightProject({ checks })
  write('common/sum.js', '')
  const found = await findings('Checks')
  expect(found).toMatchObject([
    {
      message: expect.stringContaining(`It needs ${scratch}/common, which`),
      remedy: { label: 'Allow reading common' },
    },
    { message: expect.stringContaining(`It needs localhost:${port}`), remedy: { label: `Allow port ${port}` } },
    { fix: expect.stringContaining('--env DATABASE_URL') },
  ])
  for (const { remedy } of found) await save(remedy!.settings)
  expect((await findings('Checks')).map(({ level }) => level)).toEqual(['ok', 'ok', 'ok'])
})

it('offers no button for a secret, and blames the sandbox for no ordinary failure', async () => {
  const { findings, write, scratch, save } = await preflightProject({})
  write('home/.keys/deploy', 'decoy')
  await save({ checks: [`cat ${scratch}/home/.keys/deploy`, ': "${DEPLOY_TOKEN:?}"', 'cat /etc/hosts absent'] })
  const found = await findings('Checks')
  expect(found.map(({ message }) => message.split('\n')[0])).toEqual([
    expect.stringContaining('.keys/deploy, which the sandbox hides'),
    expect.stringContaining('It names DEPLOY_TOKEN'),
    'cat /etc/hosts absent already fails.',
  ])
  expect(found.filter(({ remedy }) => remedy)).toEqual([])
})

it('says which entries of allow-read are never shown', async () => {
  const { findings, repo, write, scratch } = await preflightProject({
    allowRead: ['~', '../data', '../gone', 'link', '~/docs'],
  })
  write('home/docs/a', '')
  symlinkSync(join(scratch, 'home/docs'), join(repo.dir, 'link'))
  expect((await findings('Folders', true)).map(({ message }) => message.split('it ').at(-1))).toEqual([
    'holds your whole home.',
    "is in Nightloop's data folder.",
    'does not exist.',
    `leads through the link ${repo.dir}/link, which an agent could redirect.`,
  ])
})

it('passes the self-test in the sandbox, and fails it outside one', async () => {
  const tested = async (kind: 'builtin' | 'none') => {
    const user = scratchUser(kind)
    const before = readdirSync(user.home)
    const findings = await selfTest(await user.open(), user.hostEnv, new AbortController().signal)
    expect(readdirSync(user.home)).toEqual(before)
    return findings.map(({ level, message }) => `${level}: ${message}`)
  }
  expect(await tested('builtin')).toEqual([expect.stringMatching(/^ok: .*Stop work\. Your home is hidden/)])
  expect(await tested('none')).toContain('error: A command in the sandbox can read your home.')
})
