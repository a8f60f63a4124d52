import { tmpdir } from 'node:os'
import { z } from 'zod'
import { NightloopError } from '@shared/errors'
import { connectForge, findTokens, type Forge } from '@main/adapters/forges'
import { remoteAddresses, webAddress, type Remote } from '@main/adapters/git'
import type { Environment, Exec } from '@main/adapters/process/command'
import { hostExec } from '@main/adapters/process/exec'
import { forHost } from '@main/adapters/process/host-path'
import type { Slot } from '@main/adapters/storage/documents'
import type { Checkout } from '../checkout/checkout'

export const PinnedRemotes = z.array(z.string())
export const pinnedRemotesKey = (projectId: string): string => `remotes:${projectId}`

const slotOf = ({ services, project }: Checkout): Slot<string[]> =>
  services.store.documents.slot(pinnedRemotesKey(project.id), PinnedRemotes)

/** The remotes as they were before any agent ran here; null until one has. */
export const pinnedRemotes = (checkout: Checkout): string[] | null => slotOf(checkout).load()

/** Not every sandbox can keep an agent from rewriting .git/config, so the addresses are noted before the first runs. */
export async function pinRemotes(checkout: Checkout): Promise<void> {
  if (pinnedRemotes(checkout) === null) slotOf(checkout).save(await remoteAddresses(checkout.location))
}

export interface ForgeRequest {
  remote: Remote
  pinned: string[] | null
  /** The `forge` setting, which is about origin. */
  chosen: string | null
  /** The user's own, with their credentials. */
  env: Environment
  /** Names of the variables that an agent is given. */
  passed?: string[]
  signal?: AbortSignal
}

/** Runs the user's own git, ssh and gh, and none of them in the repository. */
export function userExec(env: Environment): Exec {
  return hostExec({ cwd: tmpdir(), env: { ...forHost(env), GH_PROMPT_DISABLED: '1' }, keepLeftovers: true })
}

export async function openForge(request: ForgeRequest): Promise<Forge> {
  const { env, passed = [], signal } = request
  const exec = userExec(env)
  const access = { address: await trustedAddress(request, exec), env, exec, signal }
  const tokens = await findTokens(access)
  const shared = passed.find((name) => Object.values(tokens).some((token) => token && env[name]?.includes(token.value)))
  if (shared) {
    throw new NightloopError(
      'usage',
      `--env ${shared} would give the forge’s token to the agent. Leave it out, or give the agent a token of its own.`,
    )
  }
  return connectForge(access, tokens)
}

/** Where a token may go, and whose writers are believed: only to a repository that the user chose. */
export async function trustedAddress(
  { remote, pinned, chosen }: Pick<ForgeRequest, 'remote' | 'pinned' | 'chosen'>,
  exec: Exec,
): Promise<string> {
  const own = await webAddress(remote, exec)
  const named = remote.name === 'origin' ? chosen?.replace(/(?:\.git)?\/*$/, '') : undefined
  if (pinned === null || pinned.includes(remote.shown) || (named && placeOf(named) === placeOf(own)))
    return named ?? own
  throw new NightloopError(
    'usage',
    `${remote.name} has become ${remote.shown} since an agent first ran here, so nothing is sent there. If that was you, confirm it with: nightloop config forge ${own}`,
  )
}

/** The same for a repository's ssh address and its page, whose ports and leading folders may differ. */
function placeOf(address: string): string {
  const { hostname, pathname } = new URL(address)
  return [hostname, ...pathname.split('/').slice(-2)].join('/').toLowerCase()
}
