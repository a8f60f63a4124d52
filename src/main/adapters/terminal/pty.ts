import { readSync } from 'node:fs'
import type { Socket } from 'node:net'
import { constants } from 'node:os'
import { StringDecoder } from 'node:string_decoder'
import { spawn, type IPty } from 'node-pty'
import type { Exit, Launch } from '../process/command'
import { recordDescendants } from '../process/descendants'

const DEFAULT_COLS = 120
const DEFAULT_ROWS = 40
const READ_BYTES = 64 * 1024
/** Far more than a kernel buffers for a terminal, so only a surviving grandchild's flood is cut off. */
const MAX_DRAIN_BYTES = 1024 * 1024

export interface TerminalOptions {
  cols?: number
  rows?: number
  onData: (text: string) => void
}

export interface TerminalProcess {
  readonly pid: number
  /** These two do nothing once the program has exited. */
  write(text: string): void
  resize(cols: number, rows: number): void
  /** Ends the program and all that it started. After it has exited, ends what it left behind. */
  end(graceMs: number): Promise<void>
  /** Resolves after the last `onData`. */
  exited: Promise<Exit>
}

export function runInTerminal(launch: Launch, options: TerminalOptions): TerminalProcess {
  const pty = spawn(launch.file, launch.args, {
    name: launch.env.TERM ?? 'xterm-256color',
    cwd: launch.cwd,
    env: launch.env,
    cols: options.cols ?? DEFAULT_COLS,
    rows: options.rows ?? DEFAULT_ROWS,
    // Bytes, so that one decoder sees both what node-pty reads and what is drained after it.
    encoding: null,
  })
  recordDescendants(pty.pid, launch)
  const decoder = new StringDecoder('utf8')
  const deliver = (text: string): void => {
    if (text) options.onData(text)
  }
  const receive = (data: Buffer | string): void => deliver(decoder.write(data))
  let open = true

  pty.onData(receive)
  if (process.platform !== 'win32') {
    beforeClose(pty, (fd) => {
      open = false
      drain(fd, receive)
    })
  }

  const exited = new Promise<Exit>((resolve) => {
    pty.onExit(({ exitCode, signal }) => {
      open = false
      deliver(decoder.end())
      // ConPTY keeps its console and a worker thread until it is told to let go.
      if (process.platform === 'win32') pty.kill()
      resolve(signal ? { code: null, signal: signalName(signal) } : { code: exitCode, signal: null })
    })
  })

  return {
    // On Windows the id is known only once the console has connected.
    get pid() {
      return pty.pid
    },
    write(text) {
      if (open) pty.write(text)
    },
    resize(cols, rows) {
      if (open) pty.resize(cols, rows)
    },
    async end(graceMs) {
      if (pty.pid > 0) await launch.end(pty.pid, graceMs)
      else pty.kill()
      await exited
    },
    exited,
  }
}

/**
 * node-pty closes the terminal with output still unread: libuv takes a hang-up after a short read for the end, and a
 * timer closes a terminal that a grandchild holds. Both go through its private socket, hence the pinned version.
 */
function beforeClose(pty: IPty, action: (fd: number) => void): void {
  const { _socket: socket, fd } = pty as IPty & { _socket: Socket; fd: number }
  const destroy = socket.destroy.bind(socket)
  socket.destroy = (error) => {
    if (!socket.destroyed) action(fd)
    return destroy(error)
  }
}

function drain(fd: number, receive: (data: Buffer) => void): void {
  const buffer = Buffer.allocUnsafe(READ_BYTES)
  for (let total = 0; total < MAX_DRAIN_BYTES;) {
    const length = readAvailable(fd, buffer)
    if (length === 0) return
    receive(buffer.subarray(0, length))
    total += length
  }
}

function readAvailable(fd: number, buffer: Buffer): number {
  try {
    return readSync(fd, buffer)
  } catch {
    // An empty terminal answers EIO once its other side is closed, and EAGAIN until then.
    return 0
  }
}

function signalName(signal: number): string {
  return Object.entries(constants.signals).find(([, number]) => number === signal)?.[0] ?? String(signal)
}
