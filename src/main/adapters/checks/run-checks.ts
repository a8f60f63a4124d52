import { stripVTControlCharacters } from 'node:util'
import type { CheckResult } from '@shared/model/iteration'
import { TextTail } from '@shared/text-tail'
import type { Command, Exec } from '../process/command'
import { typedLine } from '../process/shell'

const OUTPUT_BYTES = 64 * 1024
/** Colour codes are removed last, since one can span two chunks, so several times the output is held until then. */
const HELD_CHARS = 8 * OUTPUT_BYTES

export interface RunOptions {
  exec: Exec
  cwd?: string
  /** For each command. */
  timeoutMs: number
  signal?: AbortSignal
  onStart?(command: string, index: number): void
  onResult?(result: CheckResult): void
}

/** A check that was cut short by the signal has no result: it neither passed nor failed. */
export async function runChecks(commands: string[], options: RunOptions): Promise<CheckResult[]> {
  const results: CheckResult[] = []
  for (const [index, command] of commands.entries()) {
    if (options.signal?.aborted) break
    options.onStart?.(command, index)
    const result = { command, ...(await runCommand({ argv: typedLine(command), cwd: options.cwd }, options)) }
    if (options.signal?.aborted) break
    results.push(result)
    options.onResult?.(result)
  }
  return results
}

export async function runCommand(
  command: Command,
  { exec, timeoutMs, signal }: Pick<RunOptions, 'exec' | 'timeoutMs' | 'signal'>,
  listen?: (text: string) => void,
): Promise<Omit<CheckResult, 'command'>> {
  const startedMs = performance.now()
  const held = new TextTail(HELD_CHARS)
  const onOutput = (text: string): void => {
    held.add(text)
    listen?.(text)
  }
  const exit = await exec({ ...command, env: { ...command.env, CI: 'true' } }, { timeoutMs, signal, onOutput })
  const status = exit.timedOut ? 'timed-out' : exit.code === 0 ? 'passed' : 'failed'
  const tail = Buffer.from(stripVTControlCharacters(held.last())).subarray(-OUTPUT_BYTES).toString()
  return { status, durationMs: Math.round(performance.now() - startedMs), output: tail.replace(/^\uFFFD{1,3}/, '') }
}
