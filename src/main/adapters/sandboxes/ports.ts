import { parsePortPair, type PortPair } from '@shared/network'

export type { PortPair }

/** From the setting's PORT or HOST:SANDBOX. A port of the host leads to one place, the last that was named. */
export function parsePorts(settings: string[]): PortPair[] {
  const pairs = settings.map(parsePortPair)
  return [...new Map(pairs.map((pair) => [pair.host, pair])).values()]
}
