import { once } from 'node:events'
import { connect, type Socket } from 'node:net'
import { socketPath } from './socket-path'

/** No data folder, no socket, or the socket of an engine that has died or is just leaving. */
const NOBODY_LISTENS = ['ENOENT', 'ENOTDIR', 'ECONNREFUSED', 'ECONNRESET']

/** Null when no engine listens for this data folder. */
export async function openSocket(home: string): Promise<Socket | null> {
  try {
    const socket = connect(socketPath(home))
    await once(socket, 'connect')
    return socket
  } catch (error) {
    if (NOBODY_LISTENS.includes((error as NodeJS.ErrnoException).code ?? '')) return null
    throw error
  }
}
