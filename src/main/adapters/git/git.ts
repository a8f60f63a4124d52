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

/** A way to run git, on the host or in the sandbox. All but `attempt` reject when git fails. */
export interface Git {
  attempt(args: string[], options?: GitOptions): Promise<GitResult>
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
  const bytes: Git['bytes'] = async (args, options = {}) => {
    const result = await run(args, options)
    if (result.code !== 0) throw gitFailure(args, result.stderr)
    return result.stdout
  }
  return {
    attempt: (args, options = {}) => run(args, options),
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
