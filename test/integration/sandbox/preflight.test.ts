import { execFileSync } from 'node:child_process'
import { mkdirSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, it } from 'vitest'
import { selfTest } from '@main/features/setup/self-test'
import type { PreflightFinding } from '@shared/contract/setup'
import type { RepoSettings } from '@shared/model/settings'
import { testRepo } from '../../support/engine'
import { hostServer, scratchUser } from '../../support/sandbox'

async function project(settings: Partial<RepoSettings>, files: Record<string, string> = {}) {
  const setup = await testRepo({ files, settings: { sandbox: 'builtin', ...settings } })
  const { client, repo, scratch } = setup
  const env = { ...setup.env, DATABASE_URL: 'dummy', DEPLOY_TOKEN: 'dummy' }
  const findings = (topic: string, quick = false) =>
    new Promise<PreflightFinding[]>((resolve, reject) => {
      const hear = (event) => event.doing === null && resolve(event.findings.filter((each) => each.topic === topic))
      client.subscribe('preflight', { repoId: repo.id, env, quick }, hear, reject)
    })
  const save = (changes: Partial<RepoSettings>) => client.call('settings.set', { repoId: repo.id, settings: changes })
  const write = (path: string, text: string | Buffer) => {
    mkdirSync(dirname(join(scratch, path)), { recursive: true })
    writeFileSync(join(scratch, path), text, { mode: 0o755 })
  }
  return { ...setup, findings, save, write }
}

it('names what the sandbox keeps from each check, and its fix makes the check pass', async () => {
  const { port } = await hostServer()
  const checks = [
    `node -e "require('../common/sum.js')"`,
    `node -e "require('net').connect(${port}, '127.0.0.1').end().resume()"`,
    ': "${DATABASE_URL:?}"',
  ]
  const { findings, save, write, scratch } = await project({ checks })
  write('common/sum.js', '')
  const found = await findings('Checks')
  expect(found).toMatchObject([
    { message: expect.stringContaining(`It needs ${scratch}/common, which`), remedy: { label: 'Show common' } },
    { message: expect.stringContaining(`It needs localhost:${port}`), remedy: { label: `Allow port ${port}` } },
    { fix: expect.stringContaining('--env DATABASE_URL') },
  ])
  for (const { remedy } of found) await save(remedy!.settings)
  expect((await findings('Checks')).map(({ level }) => level)).toEqual(['ok', 'ok', 'ok'])
})

it('offers no button for a secret, and blames the sandbox for no ordinary failure', async () => {
  const { findings, write, scratch, save } = await project({})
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
  const { findings, repo, write, scratch } = await project({ allowRead: ['~', '../data', '../gone', 'link', '~/docs'] })
  write('home/docs/a', '')
  symlinkSync(join(scratch, 'home/docs'), join(repo.dir, 'link'))
  expect((await findings('Folders', true)).map(({ message }) => message.split('it ').at(-1))).toEqual([
    'holds your whole home.',
    "is in Nightloop's data folder.",
    'does not exist.',
    `leads through the link ${repo.dir}/link, which an agent could redirect.`,
  ])
})

it("finds a registry's second host with a real download", async () => {
  const { findings, save, write, scratch } = await project({ checks: [] }, { 'package-lock.json': '{}' })
  write('package/package.json', '{"name":"is-number","version":"7.0.0"}')
  const tarball = execFileSync('tar', ['-cz', 'package'], { cwd: scratch })
  const files = await hostServer(undefined, (_, response) => response.end(tarball))
  const registry = await hostServer(undefined, (_, response) => {
    const version = { name: 'is-number', version: '7.0.0', dist: { tarball: `http://127.0.0.1:${files.port}/n.tgz` } }
    response.end(JSON.stringify({ name: 'is-number', 'dist-tags': {}, versions: { '7.0.0': version } }))
  })
  write('home/.npmrc', `registry=http://127.0.0.1:${registry.port}/\n`)
  // Sends loopback through the proxy, as any other host goes.
  write('bin/npm', `#!/bin/sh\nNO_PROXY= no_proxy= exec ${join(dirname(process.execPath), 'npm')} "$@"\n`)

  const [refusal] = await findings('Packages')
  expect(refusal!.message).toBe(`npm cannot download packages: the sandbox refused 127.0.0.1:${files.port}.`)
  expect(files.requests).toEqual([])
  await save(refusal!.remedy!.settings)
  expect(await findings('Packages')).toMatchObject([{ level: 'ok' }])
  expect(files.requests).toEqual(['/n.tgz'])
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
