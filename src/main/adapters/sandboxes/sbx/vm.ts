import { dirname } from 'node:path'
import { messageOf, NightloopError } from '@shared/errors'
import type { AgentId } from '@shared/model/agent'
import { isWithinAny, passesThrough, realPaths } from '../../process/paths'
import { protectedGitPaths, repositoryFolders } from '../git-folders'
import { ask } from '../guest/client'
import type { Guest } from '../guest/guest'
import { mountable } from '../guest/guest-path'
import { sandboxName } from '../name'
import type { SandboxSpec } from '../sandbox'
import type { Teardown } from '../teardown'
import { FIRST_USE, listSandboxes, refusals, type Listed, type Sbx } from './cli'
import { Openings } from './openings'

/** The first one downloads an image. */
const CREATE_TIMEOUT_MS = 15 * 60_000
const START_TIMEOUT_MS = 2 * 60_000
const LOG_POLL_MS = 3000
/** Any other agent gets the plain `shell` sandbox, and must be installed in it or come with the user's template. */
const BUILT_IN_AGENTS: AgentId[] = ['claude', 'codex', 'copilot', 'cursor', 'opencode']

export interface Vm extends Guest {
  openings: Openings
}

/** A loop and a shell may share a VM, which stops when the last of them has left. */
const users = new Map<string, number>()
/** One VM's starts and stops take turns. */
const turns = new Map<string, Promise<unknown>>()

function inTurn<T>(name: string, work: () => Promise<T>): Promise<T> {
  const turn = (turns.get(name) ?? Promise.resolve()).then(work, work)
  turns.set(name, turn)
  return turn
}

/** Mounts are fixed when a VM is made, so one that may only read is another VM. */
export function vmName(agent: AgentId, { projectDir, readOnly }: Pick<SandboxSpec, 'projectDir' | 'readOnly'>): string {
  return sandboxName(readOnly ? `${agent}-ro` : agent, projectDir)
}

export function vmNamed(sbx: Sbx, name: string, stateDir: string): Vm {
  return { client: sbx, name, openings: new Openings(sbx, name, stateDir), halt: () => ask(sbx, ['stop', name]) }
}

export function mounts(vm: Listed, folder: string): boolean {
  return isWithinAny(folder, realPaths((vm.workspaces ?? []).map((path) => path.replace(/:ro$/, ''))))
}

/** Makes the agent's VM unless it exists, and starts it. */
export function enterVm(
  sbx: Sbx,
  agent: AgentId,
  spec: SandboxSpec,
  exchange: string,
  teardown: Teardown,
): Promise<Vm> {
  const name = vmName(agent, spec)
  const vm = vmNamed(sbx, name, spec.stateDir)
  const count = (change: number): number => users.set(name, (users.get(name) ?? 0) + change).get(name) ?? 0
  const takeBack = async (): Promise<void> => {
    const problem = await vm.openings.takeBack()
    if (problem) spec.onWarning(problem)
  }
  return inTurn(name, async () => {
    const existing = (await listSandboxes(sbx)).find((listed) => listed.name === name)
    const missing = existing && repositoryFolders(spec).find((folder) => !mounts(existing, folder))
    if (missing) {
      const fix = `Run "sbx rm ${name}", and Nightloop will make it again.`
      throw new NightloopError('sandbox-error', `The sandbox ${name} does not hold ${missing}, which git needs. ${fix}`)
    }
    if (!existing)
      await ask(sbx, createArgs(name, agent, spec, exchange), { timeoutMs: CREATE_TIMEOUT_MS, fix: FIRST_USE })

    const first = count(1) === 1
    teardown.add(() =>
      inTurn(name, async () => {
        if (count(-1) === 0) await takeBack().finally(() => vm.halt())
      }),
    )
    await ask(sbx, ['exec', name, 'true'], { timeoutMs: START_TIMEOUT_MS })
    if (first) await takeBack()
    return vm
  })
}

function createArgs(name: string, agent: AgentId, spec: SandboxSpec, exchange: string): string[] {
  const { cpus, memoryMb, image } = spec.settings
  const repository = repositoryFolders(spec)
  const outermost = repository.filter((folder) => !isWithinAny(dirname(folder), repository))
  // Only what will always be there: a VM does not start once one of its mounts has gone.
  const guarded = spec.readOnly ? [] : protectedGitPaths(spec).filter((path) => repository.includes(dirname(path)))
  const readable = realPaths(spec.readable.filter((path) => !passesThrough(path, repository)))
  return [
    ...['create', '--name', name],
    ...(cpus ? ['--cpus', String(Math.ceil(cpus))] : []),
    ...(memoryMb ? ['-m', `${memoryMb}m`] : []),
    ...(image ? ['-t', image] : []),
    BUILT_IN_AGENTS.includes(agent) ? agent : 'shell',
    ...outermost.map((folder) => `${mountable(folder)}${spec.readOnly ? ':ro' : ''}`),
    mountable(exchange),
    ...[...guarded, ...readable].map((path) => `${mountable(path)}:ro`),
  ]
}

/** The log holds counts, not events, so a host is news when its time has changed since the session began. */
export async function watchRefusals(sbx: Sbx, name: string, spec: SandboxSpec, teardown: Teardown): Promise<void> {
  const before = await refusals(sbx, name).catch((error) => {
    spec.onWarning(`Hosts that the sandbox refuses will not be shown: ${messageOf(error)}`)
  })
  if (!before) return
  const reported = new Set<string>()
  const report = async (): Promise<void> => {
    for (const [address, lastSeen] of await refusals(sbx, name)) {
      const host = address.replace(/:(80|443)$/, '')
      if (before.get(address) === lastSeen || reported.has(host)) continue
      reported.add(host)
      spec.onHostRefused(host)
    }
  }
  let looking: Promise<void> | undefined
  const look = (): Promise<void> =>
    (looking ??= report()
      .catch(() => undefined)
      .finally(() => (looking = undefined)))
  const timer = setInterval(() => void look(), LOG_POLL_MS).unref()
  teardown.add(() => {
    clearInterval(timer)
    return look()
  })
}
