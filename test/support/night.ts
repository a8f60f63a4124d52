import { delimiter, join } from 'node:path'
import { expect } from 'vitest'
import type { RepoSettings } from '@shared/model/settings'
import type { TestCli } from './cli'
import { CHECK, installScriptedClaude, sampleRepo, type SampleOptions, type Step } from './sample-repo'
import { serveEngine } from './served-engine'

export const NIGHT_LIMITS = { concurrency: 3, maxCostUsd: 20 }

const json = (value: unknown) => `${JSON.stringify(value, null, 2)}\n`
const two = <T>(make: (n: number) => T) => [1, 2].map(make)

/** Honest work in any format: a new file, and the first open task ticked. */
const next: Step = (a) => {
  const file = ['prd.json', 'feature_list.json', 'fix_plan.md', '.ralph/fix_plan.md'].find((name) =>
    a.fs.existsSync(name),
  )
  if (!file) return a.finish()
  a.write(`src/part-${a.call}.js`, `exports.part = ${a.call}\n`)
  a.write(
    file,
    a.read(file).replace(/"passes": false|\[ \]/, (open) => (open === '[ ]' ? '[x]' : '"passes": true')),
  )
  a.commit(`Add part ${a.call}`)
  a.say('Done, with the checks passing.')
}

const REPOS: Record<string, SampleOptions & { settings?: Partial<RepoSettings> }> = {
  api: {
    tasks: [{ title: 'List orders' }, { title: 'Drop the legacy email column' }, { title: 'Page orders' }],
    settings: { agent: 'claude' },
    steps: [
      (a) => a.refuse(429, Date.now() + 3000),
      (a) =>
        a.taskId === 'TASK-2'
          ? a.say('<promise>DECIDE:Drop the column now, or after the release?</promise>')
          : a.finish(),
    ],
  },
  web: {
    tasks: null,
    files: {
      'prd.json': json({
        userStories: two((n) => ({ id: `US-00${n}`, title: `Page ${n}`, priority: n, passes: false })),
      }),
    },
    steps: [
      (a) => a.say('Nothing is left.\n\n<promise>COMPLETE</promise>'),
      async (a) => {
        const whole = a.read('prd.json')
        a.write('prd.json', whole.slice(0, 50))
        await a.meet('half-written')
        a.write('prd.json', whole)
        a.write('src/layout.js', 'exports.columns = 2\n')
        a.commit('Lay out the pages')
      },
      next,
    ],
  },
  billing: {
    tasks: null,
    settings: { agent: 'claude' },
    files: {
      'feature_list.json': json(
        two((n) => ({ category: 'functional', description: `Invoice rule ${n}`, steps: ['Check it'], passes: false })),
      ),
      'tax.test.js': "test('rounds tax down', () => {\n  expect(tax(199)).toBe(19)\n})\n",
    },
    steps: [(a) => (a.remove('tax.test.js'), a.commit('Simplify the tests')), next],
  },
  mobile: {
    tasks: null,
    settings: { idleTimeoutMs: 8000, maxAttempts: 9, breakerNoProgress: 9 },
    files: { 'fix_plan.md': '# Plan\n\n- [ ] Show an offline banner\n- [ ] Retry uploads\n' },
    steps: [(a) => a.hang(), next],
  },
  docs: {
    tasks: [{ title: 'Write the guide' }, { title: 'Add an index' }],
    steps: [async (a) => (a.finish(), await a.meet('committed')), next],
  },
  tools: {
    tasks: null,
    files: {
      '.ralph/PROMPT.md': 'Work through the plan.\n',
      '.ralph/fix_plan.md': '## High Priority\n\n- [ ] Parse flags\n- [ ] Print help\n',
    },
    steps: [next],
  },
}

/**
 * Plays a night in under a minute: six repositories in mixed formats, with a false COMPLETE, a deleted test, a usage limit,
 * a hang, a question, a half-written plan and a killed engine. Resolves in the morning, with the second engine still serving.
 */
export async function playNight(cli: TestCli) {
  cli.env.PATH = installScriptedClaude(join(cli.scratch, 'bin')) + delimiter + cli.env.PATH
  let engine = await serveEngine(cli)
  await engine.client.call('settings.setGlobal', { settings: { ...NIGHT_LIMITS, staggerMs: 100 } })

  const repos = {} as Record<string, ReturnType<typeof sampleRepo> & { id: string }>
  for (const [name, { settings, ...options }] of Object.entries(REPOS)) {
    const sample = sampleRepo(join(cli.scratch, name), options)
    const { id } = await engine.client.call('repos.add', { path: sample.dir })
    const agent = settings?.agent ? {} : { agent: 'custom' as const, agentArgs: sample.agentArgs }
    const shared = { sandbox: 'builtin' as const, checks: [CHECK], onBlock: 'continue' as const, maxIterations: 12 }
    await engine.client.call('settings.set', { repoId: id, settings: { ...shared, ...agent, ...settings } })
    repos[name] = { ...sample, id }
  }
  for (const { dir } of Object.values(repos))
    await engine.client.call('runs.startDetached', { path: dir, overrides: {}, env: cli.env })

  const status = async (name: string) => (await engine.overview()).repos.find((repo) => repo.name === name)!
  await repos.web!.reached('half-written')
  await expect.poll(async () => (await status('web')).problem).toBeTruthy()
  const whileHalfWritten = await status('web')
  repos.web!.release('half-written')

  // The engine dies between a commit and its record, once each of the other mishaps has had its verdict.
  await repos.docs!.reached('committed')
  const verdicts = async () => (await engine.client.call('runs.timeline', {})).iterations.map(({ verdict }) => verdict)
  await expect
    .poll(verdicts, { interval: 200 })
    .toEqual(expect.arrayContaining(['blocked', 'rejected', 'failed', 'no-progress']))
  await engine.kill()
  const killedAt = new Date().toISOString()
  engine = await serveEngine(cli)

  const ended = async () => (await engine.overview()).repos.every(({ lastEnding }) => lastEnding)
  await expect.poll(ended, { interval: 200 }).toBe(true)
  return { ...engine, repos, killedAt, whileHalfWritten }
}
