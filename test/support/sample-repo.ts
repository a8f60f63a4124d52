import { execFileSync } from 'node:child_process'
import { chmodSync, copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect } from 'vitest'

const SCRIPTED_AGENT = join(import.meta.dirname, 'scripted-agent.cjs')

/** Runs in the agent's own process, so it can use nothing but its argument: see scripted-agent.cjs. */
// eslint-disable-next-line @typescript-eslint/no-explicit-any
export type Step = (agent: any) => unknown

export interface SampleTask {
  title?: string
  criteria?: string[]
  dependencies?: string[]
  passes?: boolean
}

export interface SampleOptions {
  /** How many tasks an `.agent` plan has, or the tasks themselves. Null writes no plan. */
  tasks?: number | SampleTask[] | null
  files?: Record<string, string>
  /** One for each call of the agent; the last repeats. By default every task is done honestly. */
  steps?: Step[]
  commit?: boolean
}

/** Passes unless a file named `broken` exists, which it prints. */
export const CHECK = 'if [ -e broken ]; then cat broken; exit 1; fi'

export function agentPlan(tasks: number | SampleTask[]): Record<string, string> {
  const list: SampleTask[] = typeof tasks === 'number' ? Array.from({ length: tasks }, () => ({})) : tasks
  const json = (value: unknown) => `${JSON.stringify(value, null, 2)}\n`
  const specs = list.map(({ title, criteria, dependencies = [] }, index) => ({
    id: `TASK-${index + 1}`,
    title: title ?? `Part ${index + 1}`,
    acceptanceCriteria: criteria ?? [`Part ${index + 1} returns its number`],
    dependencies,
  }))
  const index = specs.map(({ id, title }, n) => ({
    id,
    title,
    specFilePath: `.agent/tasks/${id}.json`,
    passes: list[n]?.passes ?? false,
  }))
  return {
    '.agent/PROMPT.md': 'Do the next task.\n',
    '.agent/tasks.json': json(index),
    ...Object.fromEntries(specs.map((spec) => [`.agent/tasks/${spec.id}.json`, json(spec)])),
  }
}

/** Puts the scripted agent into a folder under the name `claude`, for a PATH. */
export function installScriptedClaude(binDir: string) {
  mkdirSync(binDir, { recursive: true })
  copyFileSync(SCRIPTED_AGENT, join(binDir, 'claude'))
  chmodSync(join(binDir, 'claude'), 0o755)
  return binDir
}

/** A real repository with a plan, and a scripted agent to work on it. */
export function sampleRepo(dir: string, options: SampleOptions = {}) {
  const { tasks = 2, files = {}, steps = [(agent) => agent.finish()], commit = true } = options
  const scripted = join(dir, '.git/scripted')
  const env = { PATH: process.env.PATH, HOME: dir, GIT_CONFIG_NOSYSTEM: '1', GIT_OPTIONAL_LOCKS: '0' }
  const git = (...args: string[]) =>
    execFileSync('git', args, { cwd: dir, env, encoding: 'utf8', stdio: 'pipe' }).trimEnd()
  const write = (contents: Record<string, string>) => {
    for (const [file, text] of Object.entries(contents)) {
      mkdirSync(dirname(join(dir, file)), { recursive: true })
      writeFileSync(join(dir, file), text)
    }
  }
  const read = (file: string) => (existsSync(join(dir, file)) ? readFileSync(join(dir, file), 'utf8') : null)
  const commitAll = (message: string) => {
    git('add', '-A')
    git('commit', '-qm', message)
    return git('rev-parse', 'HEAD')
  }

  mkdirSync(dir, { recursive: true })
  git('init', '-qb', 'main')
  git('config', 'user.name', 'Test')
  git('config', 'user.email', 'test@example.com')
  write({ ...(tasks !== null && agentPlan(tasks)), ...files })
  write({ '.git/scripted/steps.cjs': `module.exports = [${steps.join(',\n')}]\n` })
  copyFileSync(SCRIPTED_AGENT, join(scripted, 'agent.cjs'))
  if (commit) commitAll('Start')

  return {
    dir,
    git,
    write,
    read,
    commit: commitAll,
    /** The custom agent's command. */
    agentArgs: ['node', join(scripted, 'agent.cjs')],
    /** Newest first. */
    subjects: () => git('log', '--format=%s').split('\n'),
    status: () => git('status', '--porcelain', '-uall').split('\n').filter(Boolean),
    ticked: (): string[] => JSON.parse(read('.agent/tasks.json')!).flatMap((task) => (task.passes ? task.id : [])),
    /** What each call of the agent was sent. */
    prompts: () =>
      readdirSync(scripted)
        .filter((name) => name.startsWith('prompt-'))
        .map((_, n) => read(`.git/scripted/prompt-${n + 1}`)!),
    /** Waits for the agent to reach `meet(name)`, and returns its process id. */
    async reached(name = 'point') {
      await expect.poll(() => read(`.git/scripted/reached-${name}`)).toBeTruthy()
      return Number(read(`.git/scripted/reached-${name}`))
    },
    release: (name = 'point') => write({ [`.git/scripted/released-${name}`]: '' }),
  }
}

export type SampleRepo = ReturnType<typeof sampleRepo>
