import type { Environment } from '../process/command'
import { gitFailure } from './failures'

export interface GitOptions {
  input?: string | Buffer
  env?: Environment
  /** In the sandbox only. */
  timeoutMs?: number
}

export interface GitResult {
  /** Null when it was ended. */
  code: number | null
  stdout: Buffer
  stderr: string
}

/** The exit codes with which git says no, gives up, rejects its arguments, or is ended at its time limit. */
export const NO = 1
export const FATAL = 128
export const BAD_USAGE = 129
export const TIMED_OUT = null

/** A way to run git, on the host or in the sandbox. Every call rejects on an exit code that it does not expect. */
export interface Git {
  /** `expected` lists the exit codes, besides 0, that the caller handles. */
  attempt(args: string[], expected: GitResult['code'][], options?: GitOptions): Promise<GitResult>
  bytes(args: string[], options?: GitOptions): Promise<Buffer>
  /** Without the last line break. */
  text(args: string[], options?: GitOptions): Promise<string>
  lines(args: string[], options?: GitOptions): Promise<string[]>
  /** NUL-separated output. */
  fields(args: string[], options?: GitOptions): Promise<string[]>
  /** Like `fields`, a character to a byte: a name that is not UTF-8 survives the trip back through `asInput`. */
  rawFields(args: string[], options?: GitOptions): Promise<string[]>
}

export function gitOver(run: (args: string[], options: GitOptions) => Promise<GitResult>): Git {
  const attempt: Git['attempt'] = async (args, expected, options = {}) => {
    const result = await run(args, options)
    if (result.code !== 0 && !expected.includes(result.code)) throw gitFailure(args, result.stderr)
    return result
  }
  const bytes: Git['bytes'] = async (args, options) => (await attempt(args, [], options)).stdout
  return {
    attempt,
    bytes,
    text: async (args, options) => (await bytes(args, options)).toString().replace(/\n$/, ''),
    lines: async (args, options) => (await bytes(args, options)).toString().split('\n').slice(0, -1),
    fields: async (args, options) => (await bytes(args, options)).toString().split('\0').slice(0, -1),
    rawFields: async (args, options) => (await bytes(args, options)).toString('latin1').split('\0').slice(0, -1),
  }
}

export function asInput(rawFields: string[]): Buffer {
  return Buffer.from(rawFields.map((field) => `${field}\0`).join(''), 'latin1')
}

export const toRaw = (path: string): string => Buffer.from(path).toString('latin1')
export const fromRaw = (raw: string): string => Buffer.from(raw, 'latin1').toString()

/** The tree or commit itself, or for null the empty tree, whose id depends on the repository's hash. */
export async function treeOrEmpty(git: Git, tree: string | null): Promise<string> {
  return tree ?? git.text(['hash-object', '-t', 'tree', '--stdin'], { input: Buffer.alloc(0) })
}
