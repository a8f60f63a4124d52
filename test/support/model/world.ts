import { execFileSync, spawnSync } from 'node:child_process'
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { CallInput, CallName, CallOutput } from '@shared/contract'
import { failureOf } from '@shared/errors'
import type { IterationRow } from '@shared/model/iteration'
import type { RepoStatus } from '@shared/model/status'
import type { Host } from './host'

export const PLAN_KINDS = ['committed', 'untracked', 'ignored'] as const
export type PlanKind = (typeof PLAN_KINDS)[number]

export const CHECK = 'test ! -e broken'
const TITLES = ['Parser', 'Printer', 'Router', 'Cache', 'Login', 'Search']
export const NOTE_FILES = ['note-a', 'note-b']

interface Story {
  id: string
  title: string
  passes: boolean
}

/** What the user has made and expects to find again. Each `text` is unique. */
export type Possession =
  | { kind: 'edit'; file: string; text: string }
  | { kind: 'commit'; file: string; text: string; branch: string }
  | { kind: 'stash' | 'task'; text: string }
  | { kind: 'branch'; text: 'keep' }

/** What the test knows from its own actions. Nothing in it comes from the engine. */
export function newModel() {
  return {
    possessions: [{ kind: 'branch', text: 'keep' }, ...TITLES.map((text) => ({ kind: 'task', text }))] as Possession[],
    /** By task: the last iteration that may have begun before the user decided. */
    holds: new Map<string, number>(),
    answers: [] as { taskId: string; text: string; after: number }[],
    rewinds: [] as { repoId: string; id: string }[],
    /** Each branch has its own history, so the checks that span branches end with the first switch. */
    switched: false,
    /** A rewind or an accepted reset may bring an older plan back, and with it a task that was done. */
    wentBack: false,
    checked: new Set<number>(),
    count: 0,
  }
}
export type Model = ReturnType<typeof newModel>

function template({ cli, userEnv }: Host, plan: PlanKind) {
  const dir = join(cli.scratch, `template-${plan}`)
  if (existsSync(dir)) return dir
  mkdirSync(dir)
  const userStories = TITLES.map((title, n) => ({ id: `US-${n + 1}`, title, passes: false }))
  writeFileSync(join(dir, 'prd.json'), `${JSON.stringify({ userStories }, null, 2)}\n`)
  writeFileSync(join(dir, '.gitignore'), plan === 'ignored' ? 'prd.json\nprogress.txt\n' : '')
  for (const file of [...NOTE_FILES, 'shared', 'stashed', 'second']) writeFileSync(join(dir, file), 'start\n')
  const script = `git init -qb main --template= && git add .gitignore note-* shared stashed ${plan === 'committed' ? 'prd.json' : ''} &&
    git commit -qm Start && git branch keep && git add second && git commit -qm Second`
  execFileSync('sh', ['-c', script], { cwd: dir, env: userEnv })
  return dir
}

export type World = Awaited<ReturnType<typeof openWorld>>

/** A fresh repository, registered with the shared engine. */
export async function openWorld(host: Host, plan: PlanKind) {
  await host.revive()
  const control = mkdtempSync(join(host.cli.scratch, 'world-'))
  const dir = join(control, 'repo')
  cpSync(template(host, plan), dir, { recursive: true })
  const { id } = await host.client.call('repos.add', { path: dir })
  const agentArgs = ['sh', join(import.meta.dirname, 'agent.sh'), control]
  const settings = {
    agent: 'custom' as const,
    sandbox: 'none' as const,
    agentArgs,
    checks: [CHECK],
    protect: ['locked/**'],
  }
  await host.client.call('settings.set', { repoId: id, settings: { ...settings, maxAttempts: 2, backoffMs: 1 } })

  const world = {
    host,
    id,
    dir,
    control,
    /** As of the last look. */
    rows: [] as IterationRow[],
    worktree: undefined as RepoStatus | undefined,
    /** Everything that Nightloop has said to the user, and a diary for the report of a failure. */
    told: new Set<string>(),
    diary: [] as string[],
    hear(text: string) {
      if (!world.told.has(text)) world.diary.push(`  ${text}`)
      world.told.add(text)
    },
    /** The user's shell. A command that git refuses is one that the user gives up on. */
    sh(script: string, cwd = dir) {
      const { status, stdout } = spawnSync('sh', ['-c', script], { cwd, env: host.userEnv, encoding: 'utf8' })
      return { ok: status === 0, out: stdout.trimEnd() }
    },
    read: (file: string, from = dir) => (existsSync(join(from, file)) ? readFileSync(join(from, file), 'utf8') : null),
    stories: (from = dir) => (JSON.parse(world.read('prd.json', from) ?? '{}').userStories ?? []) as Story[],
    /** Null where it refuses. An internal error is no refusal. */
    async ask<N extends CallName>(name: N, input: CallInput<N>): Promise<CallOutput<N> | null> {
      try {
        const output = await host.client.call(name, input)
        const said = (output as { message?: string } | null)?.message
        if (said) world.hear(said)
        return output
      } catch (error) {
        const { code, message } = failureOf(error)
        if (code === 'internal') throw error
        world.diary.push(`  ${name} refused: ${message}`)
        return null
      }
    },
    async look() {
      const [{ repos, inbox }, { rows }] = await Promise.all([
        host.client.call('overview.get', {}),
        host.client.call('history.list', { repoId: id, withWorktrees: true }),
      ])
      const family = repos.filter((repo) => repo.id === id || repo.parentId === id)
      const items = inbox.filter(({ repoId }) => family.some((repo) => repo.id === repoId))
      world.rows = rows.reverse()
      world.worktree = family.find(({ parentId }) => parentId === id)
      for (const { text } of items) world.hear(text)
      for (const { iteration, taskId, verdict, reason, flags } of world.rows) {
        if (verdict) world.hear(`#${iteration} ${taskId} ${verdict}: ${reason}`)
        for (const { file, message } of flags) world.hear(`#${iteration} ${file}: ${message}`)
      }
      return { family, inbox: items }
    },
    async close() {
      await host.revive()
      await host.client.call('runs.stop', {})
      await world.ask('repos.remove', { repoId: id })
      rmSync(control, { recursive: true, force: true })
    },
  }
  return world
}
