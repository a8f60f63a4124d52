import { join } from 'node:path'
import { attachEngine } from '@main/api/host/attach-engine'
import { routes } from '@shared/routes'
import { serveApp } from './browser'
import { CHECK, sampleRepo, type SampleOptions } from './sample-repo'

/** A sample repository's board in Chromium, served by the built command, with a client of the same engine. */
export async function openBoard(options: SampleOptions) {
  const { cli, open } = await serveApp()
  const repo = sampleRepo(join(cli.scratch, 'shop'), options)
  const { client } = (await attachEngine(cli.dataFolder))!
  const { id: repoId } = await client.call('repos.add', { path: repo.dir })
  const settings = { agent: 'custom', agentArgs: repo.agentArgs, sandbox: 'none' } as const
  await client.call('settings.set', { repoId, settings: { ...settings, checks: [CHECK] } })
  const page = await open(routes.repo(repoId))
  const column = (name: string) => page.getByRole('grid', { name, exact: true })
  return {
    repo,
    repoId,
    client,
    page,
    column,
    card: (title: string, where = 'Up next') => column(where).getByRole('row', { name: title, exact: true }),
    button: (name: string | RegExp) => page.getByRole('button', { name, exact: true }),
    field: (name: string) => page.getByRole('textbox', { name, exact: true }),
    start: (overrides = {}) => client.call('runs.startDetached', { path: repo.dir, overrides, env: cli.env }),
  }
}
