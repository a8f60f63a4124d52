import { execFileSync } from 'node:child_process'
import { mkdirSync, writeFileSync } from 'node:fs'
import { delimiter, dirname, join } from 'node:path'
import { expect, onTestFinished } from 'vitest'
import { createCli, jsonLines } from './cli'
import { type ModelRequest, type Reply, startMockModel } from './mock-model'
import { type RealAgent, realAgent } from './real-agents'

/** Does the task in hand as an agent would: writes its file, ticks it and commits. */
const DO_TASK = String.raw`echo "$(id -u) $HOME $NIGHTLOOP_ITERATION" > "src/$NIGHTLOOP_TASK_ID.txt"
sed "/\"$NIGHTLOOP_TASK_ID\"/s/false/true/" .agent/tasks.json > .git/ticked && mv .git/ticked .agent/tasks.json
git add -A && git commit -qm "Do $NIGHTLOOP_TASK_ID"
`
const CHECK = `if [ -e src/broken ]; then echo 'src/broken must go'; exit 1; fi\n`

export const isPrompt = ({ latest }: ModelRequest) => latest.includes('PROJECT_ROOT=')

export function doTheTask(request: ModelRequest): Reply {
  return isPrompt(request) ? { run: 'sh do-task.sh' } : { say: 'The task is done.' }
}

function writeFiles(dir: string, files: Record<string, string>) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, path)), { recursive: true })
    writeFileSync(join(dir, path), text)
  }
}

export interface ProjectOptions {
  /** Real CLIs, all pointed at one scripted model. The first does the work. */
  agents?: RealAgent[]
  script?: (request: ModelRequest) => Reply | Promise<Reply>
  tasks?: number
  files?: Record<string, string>
}

/** A repository with a plan and a check, and the built command to run it as an unprivileged user. */
export async function agentProject({ agents = [], script = doTheTask, tasks = 1, files }: ProjectOptions) {
  const model = await startMockModel(script)
  const cli = createCli({ unprivileged: true })
  onTestFinished(async () => {
    await cli.dispose()
    await model.stop()
  })

  const setups = agents.map((name) => realAgent(name, model.url))
  const passed: Record<string, string> = Object.assign({}, ...setups.map((setup) => setup.env))
  const bin = join(cli.home, '.local/bin')
  // The sandbox allows each agent's own hosts. With the mock as its proxy, nothing can leave this machine.
  const env = {
    ...passed,
    HTTPS_PROXY: model.url,
    NO_PROXY: '127.0.0.1',
    PATH: [bin, ...setups.map((setup) => setup.bin), cli.env.PATH].join(delimiter),
  }
  for (const { homeFiles } of setups) writeFiles(cli.home, homeFiles)

  const dir = join(cli.scratch, 'project')
  const git = (...args: string[]) =>
    execFileSync('git', ['-c', 'safe.directory=*', ...args], { cwd: dir, env: cli.env, encoding: 'utf8' }).trim()
  const plan = Array.from({ length: tasks }, (_, index) =>
    JSON.stringify({ id: `TASK-${index + 1}`, title: `Write file ${index + 1}`, passes: false }),
  )
  writeFiles(dir, {
    '.agent/tasks.json': `[\n${plan.join(',\n')}\n]\n`,
    'do-task.sh': DO_TASK,
    'check.sh': CHECK,
    'src/README.md': 'One file a task.\n',
    ...files,
  })
  git('init', '-qb', 'main')
  git('add', '-A')
  git('commit', '-qm', 'Start')

  return {
    cli,
    dir,
    bin,
    git,
    model,
    /** The model name that reaches the mock through each agent. */
    models: setups.map((setup) => setup.model),

    /** For the app, what `run` gives as flags. */
    settings: {
      agent: agents[0],
      model: setups[0]?.model,
      checks: ['sh check.sh'],
      allowHosts: [model.host],
      env: Object.keys(passed),
    },

    serve() {
      // The app asks a login shell for its PATH.
      writeFiles(cli.home, { '.profile': `export PATH='${env.PATH}'\n` })
      cli.own(cli.scratch)
      return cli.serve([], { env })
    },

    async run(...flags: string[]) {
      cli.own(cli.scratch)
      const { code, stdout, stderr } = await cli.run(
        [
          ...['run', dir, '--json', '--check', 'sh check.sh', '--allow-host', model.host],
          ...Object.keys(passed).flatMap((name) => ['--env', name]),
          ...(setups[0] ? ['--agent', agents[0], '--model', setups[0].model] : []),
          ...(agents.includes('codex') ? ['--share-agent-config'] : []),
          ...flags,
        ],
        { env },
      )
      expect(model.tunnels, 'hosts that an agent tried to reach').toEqual([])
      const history = await cli.json(['history', dir])
      const log = history.length ? (await cli.run(['log', dir])).stdout : ''
      return {
        code,
        end: jsonLines(stdout).at(-1),
        history,
        verdicts: history.map((row) => row.verdict),
        /** For the message of a failed assertion. */
        output: [stdout, stderr, log].join('\n'),
      }
    },
  }
}
