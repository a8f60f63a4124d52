import { z } from 'zod'
import { NightloopError } from '@shared/errors'
import type { Environment } from '../../process/command'
import { ask, findClient, type Client } from '../guest/client'

/** The first with `--no-input`, without which a prompt would hang the night. */
const OLDEST_MINOR = 51
/** The first with `sbx port`, which replaces `sbx ports`. */
const PORT_COMMAND_MINOR = 54

const INSTALL: Partial<Record<NodeJS.Platform, string>> = {
  darwin: 'Run: brew install docker/tap/sbx',
  win32: 'Run: winget install Docker.sbx',
}
const HOW_TO_INSTALL = INSTALL[process.platform] ?? "Install the package docker-sbx from Docker's repository."
export const FIRST_USE = 'If sbx is new on this machine, run "sbx login" and "sbx policy init deny-all".'

const Listed = z.object({ name: z.string(), status: z.string().nullish(), workspaces: z.array(z.string()).nullish() })
const Listing = z.union([z.array(Listed), z.object({ sandboxes: z.array(Listed).nullable() })])
const PolicyLog = z.object({
  blocked_hosts: z.array(z.object({ host: z.string(), vm_name: z.string(), last_seen: z.string() })).nullish(),
})
export type Listed = z.infer<typeof Listed>

export interface Sbx extends Client {
  hasPortCommand: boolean
}

/** Starts no daemon. */
export async function requireSbx(hostEnv: Environment): Promise<Sbx> {
  const client = await findClient('sbx', ['--no-input'], hostEnv)
  if (!client) throw new NightloopError('sandbox-error', `Docker Sandboxes (sbx) is not installed. ${HOW_TO_INSTALL}`)
  const tooOld = `Nightloop needs sbx 0.${OLDEST_MINOR} or newer. ${HOW_TO_INSTALL}`
  const version = await ask({ ...client, flags: [] }, ['--version'], { fix: tooOld })
  const [, major, minor] = /(\d+)\.(\d+)/.exec(version) ?? []
  const atLeast = (wanted: number): boolean => Number(major) > 0 || Number(minor) >= wanted
  if (!atLeast(OLDEST_MINOR)) throw new NightloopError('sandbox-error', tooOld)
  return { ...client, hasPortCommand: atLeast(PORT_COMMAND_MINOR) }
}

export async function listSandboxes(sbx: Sbx): Promise<Listed[]> {
  const listing = Listing.parse(JSON.parse(await ask(sbx, ['ls', '--json'], { fix: FIRST_USE })))
  return Array.isArray(listing) ? listing : (listing.sandboxes ?? [])
}

/** When each `host:port` was last refused. */
export async function refusals(sbx: Sbx, name: string): Promise<Map<string, string>> {
  const log = PolicyLog.parse(JSON.parse(await ask(sbx, ['policy', 'log', name, '--json'])))
  const rows = (log.blocked_hosts ?? []).filter((row) => row.vm_name === name)
  return new Map(rows.sort((a, b) => a.last_seen.localeCompare(b.last_seen)).map((row) => [row.host, row.last_seen]))
}

export function portArgs(sbx: Sbx, verb: 'publish' | 'unpublish', name: string, pair: string): string[] {
  return sbx.hasPortCommand ? ['port', verb, name, pair] : ['ports', name, `--${verb}`, pair]
}
