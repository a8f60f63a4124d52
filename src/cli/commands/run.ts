import { type Command, Option } from 'commander'
import type { Client, TopicInput } from '@shared/contract'
import type { AgentId } from '@shared/model/agent'
import type { RunEvent } from '@shared/model/run'
import { DEFAULT_REPO_SETTINGS } from '@shared/model/settings'
import { cleanEnvironment } from '@main/adapters/process/environment'
import { sandboxName } from '@main/adapters/sandboxes/name'
import { follow, withEngine } from '../engine'
import { EXIT_CODES } from '../exit-codes'
import { watchInterrupts } from '../interrupts'
import { logIn } from '../log-in'
import { print, printJson, shortPath } from '../output/print'
import { showProgress } from '../output/run-progress'
import { paint } from '../output/text'
import { addSettingFlags, overridesFrom } from '../settings/flags'
import { folderAndAgentArgs } from '../trailing-arguments'

type RunRequest = TopicInput<'runs.attend'>

interface RunFlags {
  detach?: boolean
  json?: boolean
  verbose?: boolean
  login?: boolean
  ports?: boolean
  printName?: boolean
}

export function addRunCommand(program: Command): void {
  const command = program
    .command('run')
    .usage('[options] [DIR] [-- ARGS]')
    .argument('[DIR]')
    .allowExcessArguments()
    .description('Run the loop, and exit with its outcome')
    .option('--detach', 'Return once the run is started or queued')
    .option('--json', 'Print one event a line')
    .addOption(new Option('-v, --verbose', 'Show what the agent says and does').conflicts(['json', 'detach']))
    .addOption(instead('--login', 'Log in to the agent inside the sandbox', ['ports', 'printName']))
    .addOption(instead('--ports', 'Publish the dev port', ['printName']))
    .addOption(instead('--print-name', "Print the sandbox's name", []))
  addSettingFlags(command).action(async (_dir, flags: RunFlags) => {
    const [path, agentArgs] = folderAndAgentArgs(command.args)
    const request = { path, overrides: overridesFrom(command, path, agentArgs), env: cleanEnvironment(process.env) }
    if (flags.printName) print(sandboxName(await agentOf(request), path))
    else if (flags.login) await logIn(request, await agentOf(request))
    else if (flags.ports) await publishPorts(request)
    else if (flags.detach) await withEngine((client) => detach(client, request, flags))
    else await attend(request, flags)
  })
}

function instead(flag: string, help: string, others: string[]): Option {
  return new Option(flag, `${help}; starts no loop`).conflicts([...others, 'json', 'detach'])
}

async function agentOf({ path, overrides }: RunRequest): Promise<AgentId> {
  if (overrides.agent) return overrides.agent
  const saved = await withEngine((client) => client.call('repos.find', { path }))
  return saved?.agent ?? DEFAULT_REPO_SETTINGS.agent
}

async function publishPorts(request: RunRequest): Promise<void> {
  for (const address of await withEngine((client) => client.call('setup.publishPorts', request))) print(address)
}

async function detach(client: Client, request: RunRequest, { json }: RunFlags): Promise<void> {
  const { repoId } = await client.call('runs.startDetached', request)
  const repo = (await client.call('overview.get', {})).repos.find(({ id }) => id === repoId)
  const path = repo?.path ?? request.path
  if (json) return printJson({ type: 'run-started', repoId, path, maxIterations: repo?.run?.maxIterations })
  print(repo?.state === 'queued' ? 'Queued ' : 'Started ', paint('bold', shortPath(path)), '.')
  print(paint('dim', 'See it with "nightloop status", and end it with "nightloop stop".'))
}

/** The run lasts as long as the subscription, so the engine stops it even if this process is killed. */
async function attend(request: RunRequest, { json, verbose }: RunFlags): Promise<void> {
  const interrupted = watchInterrupts()
  await withEngine(async (client) => {
    const progress = json ? { show: printJson, stop() {} } : showProgress(client, verbose ?? false)
    const onEvent = (event: RunEvent): number | undefined => {
      progress.show(event)
      if (event.type === 'run-started') {
        // If the engine is gone, the subscription reports it.
        void interrupted.then(() => client.call('runs.stop', { repoId: event.repoId })).catch(() => {})
      }
      return event.type === 'run-ended' ? EXIT_CODES[event.outcome] : undefined
    }
    process.exitCode = await follow(client, 'runs.attend', request, onEvent).finally(() => progress.stop())
  })
}
