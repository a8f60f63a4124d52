import { domainToASCII } from 'node:url'
import { NightloopError } from '@shared/errors'
import { isPort } from './ports'
import type { SandboxSpec } from './sandbox'

const HOST = /^(?<wild>\*{1,2}\.)?(?<name>[\p{L}\p{N}_][\p{L}\p{N}_.-]*|\[[\da-f:.]+\])(:(?<port>\d+))?$/u

/** `host`, `*.host` or `*`, with an optional port. A pasted URL stands for its host. */
export function parseHost(typed: string): string {
  const text = typed.trim().toLowerCase()
  if (/^\*{1,2}$/.test(text)) return '*'
  const authority = /^[a-z]+:\/\/([^/]*)/.exec(text)?.[1] ?? text.replace(/\/$/, '')
  const { wild, name = '', port } = HOST.exec(authority)?.groups ?? {}
  const ascii = domainToASCII(name.replace(/\.$/, ''))
  if (ascii && (!port || isPort(Number(port)))) return `${wild ? '*.' : ''}${ascii}${port ? `:${port}` : ''}`
  throw new NightloopError(
    'usage',
    `"${typed}" is not a host. Allow one name at a time, such as example.com, *.example.com or localhost:8080.`,
  )
}

/** The agents' own hosts and those that the user allowed. */
export function allowedHosts({ agents, settings }: SandboxSpec): string[] {
  return [...new Set([...agents.flatMap((agent) => agent.hosts), ...settings.allowHosts].map(parseHost))]
}

/** As it is shown to the user and then allowed: the web's two ports go without saying. */
export function hostLabel(host: string, port: number | undefined): string {
  const name = host.includes(':') && !host.startsWith('[') ? `[${host}]` : host
  return port === undefined || port === 80 || port === 443 ? name : `${name}:${port}`
}
