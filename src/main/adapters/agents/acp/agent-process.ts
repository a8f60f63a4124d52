import { createInterface } from 'node:readline'
import { PassThrough, Readable, Writable } from 'node:stream'
import { setTimeout as delay } from 'node:timers/promises'
import { ndJsonStream, type Stream } from '@agentclientprotocol/sdk/unstable'
import spawn from 'cross-spawn'
import stripAnsi from 'strip-ansi'
import { cleanEnvironment } from '../../process/environment'
import { parseFields } from '../output/fields'
import { report } from './bridge-events'

const LINE_CHARS = 4000
const QUOTED_CHARS = 500
/** A process that the agent left behind can hold its pipes open. */
const DRAIN_MS = 1000
const EXIT_MS = 2000

export interface AgentProcess {
  stream: Stream
  /** Says how it ended, once its output has been read. */
  ended: Promise<string>
  /** Settles at the first line of standard output that is not ACP. */
  strayed: Promise<void>
  /** The end of what it printed outside the protocol. */
  lastOutput(): string
  stop(): Promise<void>
}

export function startAgent([program = '', ...args]: string[]): AgentProcess {
  const child = spawn(program, args, { env: cleanEnvironment(process.env), stdio: 'pipe', windowsHide: true })
  const { stdin, stdout, stderr } = child as typeof child & { stdin: Writable; stdout: Readable; stderr: Readable }
  const messages = new PassThrough()
  let lastOutput = ''

  function show(line: string): void {
    const text = stripAnsi(line.slice(0, LINE_CHARS))
    lastOutput = `${lastOutput}\n${text}`.slice(-QUOTED_CHARS)
    report({ type: 'output', text })
  }
  createInterface({ input: stderr, crlfDelay: Infinity }).on('line', show)
  // The SDK would answer a banner with a parse error and drop it, and the user needs to see it.
  const strayed = new Promise<void>((resolve) => {
    createInterface({ input: stdout, crlfDelay: Infinity }).on('line', (line) => {
      if (parseFields(line.trim())?.jsonrpc === '2.0') messages.write(`${line}\n`)
      else if (line.trim()) resolve(show(line))
    })
  })
  const ended = new Promise<string>((resolve) => {
    child.on('error', (error) => resolve(`could not be started (${error.message})`))
    child.on('exit', (code, signal) => {
      const done = (): void => resolve(signal ? `was ended by ${signal}` : `exited with code ${code}`)
      child.on('close', done)
      setTimeout(done, DRAIN_MS)
    })
  })
  // Its exit says more than the broken pipe does, so the SDK writes to a stream that cannot break.
  const requests = new PassThrough()
  requests.pipe(stdin.on('error', () => {}))

  return {
    stream: ndJsonStream(Writable.toWeb(requests), Readable.toWeb(messages) as ReadableStream<Uint8Array>),
    ended,
    strayed,
    lastOutput: () => lastOutput.trim(),
    async stop() {
      requests.end()
      child.kill()
      await Promise.race([ended, delay(EXIT_MS)])
    },
  }
}
