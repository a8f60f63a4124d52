import { once } from 'node:events'
import { chmodSync } from 'node:fs'
import { createServer, type Socket } from 'node:net'
import type { Client } from '@shared/contract'
import { type EngineProcess, Hello } from '@shared/contract/wire'
import { readJsonLines } from '@main/adapters/process/json-lines'
import { servePeer } from './peer'
import { prepareSocketPath } from './socket-path'

/** How long a client has to take its last messages before it is cut off. */
const FAREWELL_MS = 1000

export interface SocketServer {
  clientCount(): number
  /** Takes no further clients, and leaves the present ones connected. */
  stopListening(): void
  close(): Promise<void>
}

export interface SocketServerOptions {
  home: string
  client: Client
  engine: EngineProcess
  /** A client would rather be the engine itself. If this returns true, it is hung up on so that it tries the lock. */
  makeWay(): boolean
}

/** Listens on the data folder's socket, which only its owner can reach. */
export async function listenOnSocket(options: SocketServerOptions): Promise<SocketServer> {
  const sockets = new Set<Socket>()

  const server = createServer((socket) => {
    sockets.add(socket)
    const endpoint = servePeer(
      options.client,
      {
        send: (text) => socket.write(`${text}\n`),
        backlogBytes: () => socket.writableLength,
        disconnect: () => socket.destroy(),
      },
      options.engine,
    )
    readJsonLines(socket, (message) => {
      if (Hello.safeParse(message).data?.engine && options.makeWay()) socket.destroy()
      else endpoint.receive(message)
    })
    socket.on('error', () => socket.destroy())
    socket.on('close', () => {
      sockets.delete(socket)
      endpoint.close()
    })
  })

  const path = prepareSocketPath(options.home)
  await once(server.listen(path), 'listening')
  if (process.platform !== 'win32') chmodSync(path, 0o600)
  const closed = new Promise((resolve) => server.once('close', resolve))

  function stopListening(): void {
    if (server.listening) server.close()
  }

  return {
    clientCount: () => sockets.size,
    stopListening,
    async close() {
      stopListening()
      for (const socket of sockets) socket.end()
      const cutOff = setTimeout(() => sockets.forEach((socket) => socket.destroy()), FAREWELL_MS)
      await closed
      clearTimeout(cutOff)
    },
  }
}
