import { mkdir, realpath, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { messageOf, NightloopError } from '@shared/errors'
import { AgentId } from '@shared/model/agent'
import type { Environment } from '../../process/command'
import { findProgram } from '../../process/find-program'
import { posixPath } from '../../process/shell'
import { trustedEnvironment } from '../environment'
import { ask } from '../guest/client'
import { guestCommands, type GuestCommands } from '../guest/guest'
import { configEntry, gitSettings } from '../home/git-settings'
import { allowedHosts, parseHost } from '../hosts'
import { parsePorts } from '../ports'
import { registrySettings } from '../registries'
import type { SandboxTarget, SandboxBackend, SandboxSession, SandboxSpec } from '../sandbox'
import { makeSessionFolder, removeSessionFolder, removeSessionFolders } from '../session-folder'
import { statusOf } from '../status'
import { Teardown } from '../teardown'
import { listSandboxes, requireSbx, type Sbx } from './cli'
import { enterVm, mounts, vmName, vmNamed, watchRefusals, type Vm } from './vm'

const CONFINES =
  'A virtual machine that sees only this repository, and reaches the hosts that you allow here or in the policy of sbx.'

export const sbx: SandboxBackend = {
  usesHostAgents: false,
  tiedToFolder: true,
  probe: (hostEnv) => statusOf('sbx', CONFINES, requireSbx(hostEnv)),
  open: (spec) => Teardown.guard((teardown) => open(spec, teardown)),
  endSurvivors: (checkout) => forEachVm(checkout, (vm, running) => (running ? vm.halt() : Promise.resolve())),
  remove: (checkout) => forEachVm(checkout, (vm) => ask(vm.client, ['rm', '--force', vm.name])),
}

/** Mounted into every VM that we make, to hold the sessions' temporary folders. */
const exchangeFolder = ({ stateDir }: SandboxTarget): string => join(stateDir, 'exchange')

async function open(spec: SandboxSpec, teardown: Teardown): Promise<SandboxSession> {
  const client = await requireSbx(trustedEnvironment(spec))
  const registries = await registrySettings(spec.hostEnv)
  const hosts = [...allowedHosts(spec), ...registries.hosts]
  const ports = parsePorts(spec.settings.ports)
  await mkdir(exchangeFolder(spec), { recursive: true, mode: 0o700 })
  const exchange = await realpath(exchangeFolder(spec))
  const tmpDir = await makeSessionFolder(spec, await sharedFolder(client, spec, exchange))
  teardown.add(() => removeSessionFolder(tmpDir))
  const env = { ...registries.env, ...(await gitEnvironment(spec, tmpDir)) }

  const choice = spec.agents[0]?.id ?? 'custom'
  const entered = new Map<AgentId, Promise<Vm & GuestCommands>>()
  async function enter(agent: AgentId, undo: Teardown): Promise<Vm & GuestCommands> {
    const vm = await enterVm(client, agent, spec, exchange, undo)
    await vm.openings.allow(hosts)
    await watchRefusals(client, vm.name, spec, undo)
    const commands = guestCommands(vm, spec, env)
    undo.add(() => commands.close())
    return { ...vm, ...commands }
  }
  const undos: Teardown[] = []
  let closed = false
  teardown.add(async () => {
    closed = true
    await Promise.allSettled(entered.values())
    await Promise.all(undos.map((undo) => undo.run()))
  })
  /** Each agent has a VM of its own, which holds its CLI and login. A fallback's is started when it is needed. */
  function vmOf(agent: AgentId): Promise<Vm & GuestCommands> {
    if (closed) return Promise.reject(new NightloopError('sandbox-error', 'The sandbox has been closed.'))
    const start = (undo: Teardown): Promise<Vm & GuestCommands> => {
      undos.push(undo)
      return enter(agent, undo)
    }
    const vm = entered.get(agent)?.catch(() => Teardown.guard(start)) ?? Teardown.guard(start)
    entered.set(agent, vm)
    return vm
  }

  const main = await vmOf(choice)
  for (const { host, sandbox } of ports) {
    await main.openings
      .publish(`${host}:${sandbox}`)
      .catch((error) => spec.onWarning(`Port ${host} is not published: ${messageOf(error)}`))
  }
  return {
    tmpDir,
    homeDir: null,
    launch: async (command, { stdinFile, agent = choice } = {}) => (await vmOf(agent)).launch(command, stdinFile),
    exec: async (command, options) => (await vmOf(choice)).exec(command, options),
    execQuick: async (command, options) => (await vmOf(choice)).execQuick(command, options),
    async allowHost(typed) {
      const host = parseHost(typed)
      hosts.push(host)
      for (const vm of await Promise.allSettled(entered.values())) {
        if (vm.status === 'fulfilled') await vm.value.openings.allow([host])
      }
    },
    close: () => teardown.run(),
  }
}

/** A VM that ralph.sh made holds only the repository, so with one of those git's own folder has to serve. */
async function sharedFolder(client: Sbx, spec: SandboxSpec, exchange: string): Promise<string> {
  const names = spec.agents.map(({ id }) => vmName(id, spec))
  const existing = (await listSandboxes(client)).filter(({ name }) => names.includes(name))
  return existing.every((vm) => mounts(vm, exchange)) ? exchange : realpath(spec.gitDir)
}

/** The VM's home is its own, so the user's settings come in at the system's level, under any made in the VM. */
async function gitEnvironment(spec: SandboxSpec, tmpDir: string): Promise<Environment> {
  const files = await gitSettings(spec)
  const at = (path: string): string => join(tmpDir, 'git', path)
  files['.gitconfig'] = [
    configEntry('include.path', '/etc/gitconfig'),
    configEntry('core.excludesFile', posixPath(at('.config/git/ignore'))),
    configEntry('core.attributesFile', posixPath(at('.config/git/attributes'))),
    files['.gitconfig'],
  ].join('')
  for (const [path, text] of Object.entries(files)) {
    await mkdir(dirname(at(path)), { recursive: true })
    await writeFile(at(path), text)
  }
  return { GIT_CONFIG_SYSTEM: at('.gitconfig') }
}

async function forEachVm(checkout: SandboxTarget, act: (vm: Vm, running: boolean) => Promise<unknown>): Promise<void> {
  if (!(await findProgram('sbx', checkout.hostEnv))) return
  const client = await requireSbx(checkout.hostEnv)
  const names = AgentId.options.flatMap((id) => [false, true].map((readOnly) => vmName(id, { ...checkout, readOnly })))
  for (const { name, status } of await listSandboxes(client)) {
    if (!names.includes(name)) continue
    const vm = vmNamed(client, name, checkout.stateDir)
    await vm.openings.takeBack()
    await act(vm, status !== 'stopped')
  }
  for (const parent of [exchangeFolder(checkout), join(checkout.projectDir, '.git')]) {
    await removeSessionFolders(checkout, parent)
  }
}
