import { NightloopError } from '@shared/errors'

const MAX_PORT = 65_535

export interface PortPair {
  host: number
  sandbox: number
}

/** From the setting's PORT or HOST:SANDBOX. */
export function parsePorts(settings: string[]): PortPair[] {
  return [...new Set(settings)].map((text) => {
    const [host = NaN, sandbox = host] = text.split(':').map(Number)
    if ([host, sandbox].every((port) => port >= 1 && port <= MAX_PORT)) return { host, sandbox }
    throw new NightloopError('usage', `"${text}" is not a port. Use numbers from 1 to ${MAX_PORT}, such as 3000:3000.`)
  })
}
