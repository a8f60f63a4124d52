import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { delimiter, dirname, join } from 'node:path'
import { expect, onTestFinished } from 'vitest'
import { openEngine } from '@main/api/open-engine'
import type { Notice } from '@shared/model/inbox'
import type { Iteration } from '@shared/model/iteration'
import type { RunEvent } from '@shared/model/run'
import type { RepoSettings } from '@shared/model/settings'
import { CHECK, installScriptedClaude, sampleRepo, type SampleOptions } from './sample-repo'

type Overrides = Partial<RepoSettings>

/** A real engine in this process, with a scratch data folder and home. It is closed when the test ends. */
export async function testEngine() {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'nl-')))
  const home = join(scratch, 'data')
  for (const dir of [home, join(scratch, 'home')]) mkdirSync(dir)
  const path = [installScriptedClaude(join(scratch, 'bin')), dirname(process.execPath), process.env.PATH].join(
    delimiter,
  )
  const env = { PATH: path, HOME: join(scratch, 'home'), LANG: 'C.UTF-8' }
  const { engine, client, ...opened } = await openEngine({ home, resumeRuns: true })
  let closed: Promise<void> | undefined
  const close = () => (closed ??= opened.close())
  onTestFinished(async () => {
    await close()
    rmSync(scratch, { recursive: true, force: true })
  })
  const notices: Notice[] = []
  client.subscribe('notices', {}, (notice) => notices.push(notice))
  const overview = () => client.call('overview.get', {})

  /** Registers a sample repository, set to its scripted agent, no sandbox and one check. `agent: 'claude'` is scripted too. */
  async function addRepo(options: SampleOptions & { name?: string; settings?: Overrides } = {}) {
    const sample = sampleRepo(join(scratch, options.name ?? `repo-${engine.checkouts.all().length + 1}`), options)
    const { id } = await client.call('repos.add', { path: sample.dir })
    const custom = !options.settings?.agent || options.settings.fallbacks?.some(({ agent }) => agent === 'custom')
    const settings = { agent: 'custom', agentArgs: custom ? sample.agentArgs : [], sandbox: 'none', checks: [CHECK] }
    await client.call('settings.set', { repoId: id, settings: { ...settings, ...options.settings } as Overrides })

    const events: RunEvent[] = []
    engine.checkouts.get(id).events.listen((event) => events.push(event))
    const state = async () => (await overview()).repos.find((repo) => repo.id === id)!
    const history = () => {
      const rows = engine.store.iterations.since('').filter(({ repoId }) => repoId === id)
      return rows.map(({ iteration }) => engine.store.iterations.get(id, iteration) as Iteration)
    }
    return {
      ...sample,
      id,
      events,
      state,
      history,
      verdicts: () => history().map(({ verdict }) => verdict),
      inbox: () => engine.inbox.items.filter(({ repoId }) => repoId === id),
      /** Runs as a foreground command does, to its end. */
      run: (overrides: Overrides = {}) => attend(sample.dir, overrides),
      /** Starts as `run --detach` does: like the app, it waits where a foreground command would exit. */
      start: (overrides: Overrides = {}) => client.call('runs.startDetached', { path: sample.dir, overrides, env }),
      /** Waits until no run is going, and returns how the last one ended. */
      async ended() {
        await expect.poll(async () => (await state()).run).toBeNull()
        return (await state()).lastEnding!
      },
    }
  }

  function attend(dir: string, overrides: Overrides = {}) {
    return new Promise<Extract<RunEvent, { type: 'run-ended' }>>((resolve, reject) => {
      const hear = (event: RunEvent) => event.type === 'run-ended' && resolve(event)
      client.subscribe('runs.attend', { path: dir, overrides, env }, hear, ({ message }) => reject(new Error(message)))
    })
  }

  return { scratch, home, env, engine, client, notices, overview, addRepo, attend, close }
}

/** For a test that needs one repository and its engine. */
export async function testRepo(options?: Parameters<Awaited<ReturnType<typeof testEngine>>['addRepo']>[0]) {
  const setup = await testEngine()
  return { ...setup, repo: await setup.addRepo(options) }
}
