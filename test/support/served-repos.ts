import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { delimiter, join } from 'node:path'
import { onTestFinished } from 'vitest'
import { attachEngine } from '@main/api/host/attach-engine'
import type { RepoSettings } from '@shared/model/settings'
import { serveApp } from './browser'
import { CHECK, installScriptedClaude, sampleRepo, type SampleOptions } from './sample-repo'

/** The served app with the scripted agent as its `claude`, and a client for setting the scene. */
export async function serveScripted(env?: Record<string, string>, otherBins: string[] = []) {
  const bin = installScriptedClaude(mkdtempSync(join(tmpdir(), 'nl-bin-')))
  onTestFinished(() => rmSync(bin, { recursive: true }))
  const app = await serveApp({ env: { ...env, PATH: [bin, ...otherBins, process.env.PATH].join(delimiter) } })
  const engine = (await attachEngine(app.cli.dataFolder))!
  onTestFinished(() => engine.close())
  const { client } = engine

  /** A registered sample repository that runs with no sandbox and one quick check. */
  async function addRepo(name: string, options?: SampleOptions, settings?: Partial<RepoSettings>) {
    const repo = sampleRepo(join(app.cli.home, name), options)
    const { id } = await client.call('repos.add', { path: repo.dir })
    await client.call('settings.set', { repoId: id, settings: { sandbox: 'none', checks: [CHECK], ...settings } })
    return { ...repo, id, start: () => client.call('runs.start', { repoId: id, overrides: {} }) }
  }
  return { ...app, client, addRepo }
}
