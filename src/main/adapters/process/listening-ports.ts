import { readFile } from 'node:fs/promises'
import { systemOutput } from './system-program'

/** The TCP ports on which something listens on this machine. Read from the system's table: nothing is dialled. */
export async function listeningPorts(): Promise<number[]> {
  if (process.platform === 'linux') {
    const tables = await Promise.all(
      ['tcp', 'tcp6'].map((name) => readFile(`/proc/net/${name}`, 'utf8').catch(() => '')),
    )
    return [...tables.join('').matchAll(/:(\w{4}) 0+:0000 0A /g)].map(([, port = '']) => parseInt(port, 16))
  }
  if (process.platform !== 'darwin') return []
  const table = await systemOutput('/usr/sbin/netstat', ['-an', '-p', 'tcp']).catch(() => '')
  return [...table.matchAll(/\.(\d+) +\*\.\* +LISTEN/g)].map(([, port]) => Number(port))
}
