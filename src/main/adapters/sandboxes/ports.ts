import { NightloopError } from '@shared/errors'

const MAX_PORT = 65_535

export interface PortPair {
  host: number
  sandbox: number
}

export function isPort(port: number): boolean {
  return port >= 1 && port <= MAX_PORT
}

/** From the setting's PORT or HOST:SANDBOX. A port of the host leads to one place, the last that was named. */
export function parsePorts(settings: string[]): PortPair[] {
  const pairs = settings.map((text) => {
    const [host = NaN, sandbox = host] = text.split(':').map(Number)
    if (isPort(host) && isPort(sandbox)) return { host, sandbox }
    throw new NightloopError('usage', `"${text}" is not a port. Use numbers from 1 to ${MAX_PORT}, such as 3000:3000.`)
  })
  return [...new Map(pairs.map((pair) => [pair.host, pair])).values()]
}
