import type { Client } from '@shared/contract'
import type { EngineProcess } from '@shared/contract/wire'
import { failureOf, NightloopError } from '@shared/errors'
import { connectOverStreams } from '@main/adapters/process/json-lines'
import { openSocket } from '../transport/socket-client'

const GREETING_TIMEOUT_MS = 30_000

/** An engine in another process. */
export interface AttachedEngine {
  hosted: false
  client: Client
  process: EngineProcess
  /** Settles when the connection ends, from either side. */
  disconnected: Promise<void>
  /** Leaves that engine running. */
  close(): Promise<void>
}

/**
 * Connects to the engine that owns the data folder; null when there is none. Rejects if its version is too different.
 * A caller that could be the engine itself says so with `self`, and an idle background engine then makes way.
 */
export async function attachEngine(home: string, self?: EngineProcess): Promise<AttachedEngine | null> {
  const socket = await openSocket(home)
  if (!socket) return null
  const connection = connectOverStreams(socket, socket)
  const disconnected = new Promise<void>((resolve) => socket.once('close', () => resolve()))
  let silent = false
  const timer = setTimeout(() => {
    silent = true
    socket.destroy()
  }, GREETING_TIMEOUT_MS)

  try {
    const { engine } = await connection.greet(self)
    if (!engine) throw notAnswering(home)
    return {
      hosted: false,
      client: connection.client,
      process: engine,
      disconnected,
      close() {
        socket.destroy()
        return disconnected
      },
    }
  } catch (error) {
    socket.destroy()
    if (silent) throw notAnswering(home)
    if (failureOf(error).code === 'disconnected') return null
    throw error
  } finally {
    clearTimeout(timer)
  }
}

export function notAnswering(home: string): NightloopError {
  return new NightloopError(
    'internal',
    `The Nightloop engine that owns ${home} does not answer. If it is suspended, continue it; otherwise end it and try again.`,
  )
}
