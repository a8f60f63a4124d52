import { NightloopError } from './errors'

export const MAX_PORT = 65_535

const HOST = /^(?<wild>\*{1,2}\.)?(?<name>[\p{L}\p{N}_][\p{L}\p{N}_.-]*|\[[\da-f:.]+\])(:(?<port>\d+))?$/u

export function isPort(port: number): boolean {
  return port >= 1 && port <= MAX_PORT
}

/** Null for a name that no address can have. */
function inAscii(name: string): string | null {
  try {
    return new URL(`http://${name}`).hostname
  } catch {
    return null
  }
}

/** `host`, `*.host` or `*`, with an optional port. A pasted URL stands for its host. */
export function parseHost(typed: string): string {
  const text = typed.trim().toLowerCase()
  if (/^\*{1,2}$/.test(text)) return '*'
  const authority = /^[a-z]+:\/\/([^/]*)/.exec(text)?.[1] ?? text.replace(/\/$/, '')
  const { wild, name = '', port } = HOST.exec(authority)?.groups ?? {}
  const ascii = inAscii(name.replace(/\.$/, ''))
  if (ascii && (!port || isPort(Number(port)))) return `${wild ? '*.' : ''}${ascii}${port ? `:${port}` : ''}`
  throw new NightloopError(
    'usage',
    `"${typed}" is not a host. Allow one name at a time, such as example.com, *.example.com or localhost:8080.`,
  )
}

export interface PortPair {
  host: number
  sandbox: number
}

/** From PORT or HOST:SANDBOX. */
export function parsePortPair(text: string): PortPair {
  const [host = NaN, sandbox = host] = text.split(':').map(Number)
  if (isPort(host) && isPort(sandbox)) return { host, sandbox }
  throw new NightloopError('usage', `"${text}" is not a port. Use numbers from 1 to ${MAX_PORT}, such as 3000:3000.`)
}
