import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import type { PreflightFinding } from '@shared/contract/setup'
import type { RepoSettings } from '@shared/model/settings'
import { testRepo } from './engine'

/** A repository in the built-in sandbox. `write` is relative to the scratch folder, and `env` can be added to. */
export async function preflightProject(settings: Partial<RepoSettings>, files: Record<string, string> = {}) {
  const setup = await testRepo({ files, settings: { sandbox: 'builtin', ...settings } })
  const { client, repo, scratch } = setup
  const env: Record<string, string> = { ...setup.env, DATABASE_URL: 'dummy', DEPLOY_TOKEN: 'dummy' }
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
  return { ...setup, env, findings, save, write }
}
