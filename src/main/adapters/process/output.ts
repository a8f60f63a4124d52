import { StringDecoder } from 'node:string_decoder'
import { NightloopError } from '@shared/errors'
import type { ExecOptions, ExecResult } from './command'

const MAX_COLLECTED_MB = 256

export type StreamName = 'stdout' | 'stderr'

/** Gathers a command's output, or passes it on as text. */
export class Output {
  private readonly chunks: Record<StreamName, Buffer[]> = { stdout: [], stderr: [] }
  private readonly decoders = { stdout: new StringDecoder(), stderr: new StringDecoder() }
  private bytes = 0

  constructor(private readonly onOutput: ExecOptions['onOutput']) {}

  get overflowed(): boolean {
    return this.bytes > MAX_COLLECTED_MB * 1024 * 1024
  }

  add(stream: StreamName, chunk: Buffer): void {
    if (this.onOutput) return this.onOutput(this.decoders[stream].write(chunk))
    this.bytes += chunk.length
    if (!this.overflowed) this.chunks[stream].push(chunk)
  }

  result(program: string, code: number | null, timedOut: boolean): ExecResult {
    if (this.overflowed) {
      throw new NightloopError('usage', `${program} printed more than ${MAX_COLLECTED_MB} MB and was stopped.`)
    }
    const stderr = Buffer.concat(this.chunks.stderr).toString()
    return { code, stdout: Buffer.concat(this.chunks.stdout), stderr, timedOut }
  }
}
