import { closeSync, constants, fstatSync, openSync } from 'node:fs'
import { connect, createServer, type ListenOptions, type Server, type Socket } from 'node:net'

/** Linux's flag for a handle on a file that is not opened, which Node does not name. */
const O_PATH = 0o10000000

/** Carries connections across the sandbox's edge. */
export class Relays {
  private readonly servers: Server[] = []
  private readonly sockets = new Set<Socket>()

  add(address: ListenOptions, dial: () => Socket): Promise<void> {
    const server = createServer({ allowHalfOpen: true }, (near) => {
      this.sockets.add(near.on('close', () => this.sockets.delete(near)))
      try {
        const far = dial().on('error', () => near.destroy())
        near.on('error', () => undefined).on('close', () => far.destroy())
        near.pipe(far).pipe(near)
      } catch {
        near.destroy()
      }
    })
    this.servers.push(server)
    return new Promise((resolve, reject) => server.on('error', reject).listen(address, resolve))
  }

  close(): void {
    for (const server of this.servers) server.close()
    for (const socket of this.sockets) socket.destroy()
  }
}

export function dialPort(host: string, port: number): Socket {
  return connect({ host, port, allowHalfOpen: true, autoSelectFamily: true })
}

/** For a socket in a folder that the agent writes, where a link could stand in for it and lead to one of the host's. */
export function dialSandboxSocket(path: string): Socket {
  const fd = openSync(path, O_PATH | constants.O_NOFOLLOW)
  if (fstatSync(fd).isSocket()) {
    return connect({ path: `/proc/self/fd/${fd}`, allowHalfOpen: true }).on('close', () => closeSync(fd))
  }
  closeSync(fd)
  throw new Error(`${path} is not a socket`)
}
