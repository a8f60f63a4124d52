import { parseHost } from '@shared/network'
import type { SandboxSpec } from './sandbox'

export { parseHost }

/** The agents' own hosts and those that the user allowed. */
export function allowedHosts({ agents, settings }: SandboxSpec): string[] {
  return [...new Set([...agents.flatMap((agent) => agent.hosts), ...settings.allowHosts].map(parseHost))]
}

/** As it is shown to the user and then allowed: the web's two ports go without saying. */
export function hostLabel(host: string, port: number | undefined): string {
  const name = host.includes(':') && !host.startsWith('[') ? `[${host}]` : host
  return port === undefined || port === 80 || port === 443 ? name : `${name}:${port}`
}
